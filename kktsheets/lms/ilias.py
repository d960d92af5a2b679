"""Marks and files for an ILIAS exercise."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from generator.errors import InputError
from kktsheets.lms.destination import Destination, MarksFile
from kktsheets.store.facts import Listed

_HEADER = "update,usr_id,login,lastname,firstname,status,mark,notice,comment,plagiarism,plag_comment"
_TEAM_HEADER = "update,team_id,logins,status,mark,notice,comment,plagiarism,plag_comment"


class Ilias(Destination):
    lms = "ilias"
    lms_file = "the exercise's empty multi-feedback zip"
    where_zip = "under Submissions and Grades: Multi-Feedback"

    def listed(self, path: Path, data: bytes) -> Listed:
        if not zipfile.is_zipfile(io.BytesIO(data)):
            raise InputError(f"{path} is not ILIAS's multi-feedback zip")
        places, folder = {}, None
        for name in zipfile.ZipFile(io.BytesIO(data)).namelist():
            if (account := self.accounts.uploader(name)) and (student := self.accounts.student(account)):
                places[self.view.sheet.issued.alone(student)], folder = account.place, name.split("/")[0]
        return Listed(self.lms, path.name, places=places, folder=folder)

    def prefixes(self) -> dict[str, str]:
        default = "multi_feedback_" + re.sub(r"\W+", "_", self.view.sheet.style.title, flags=re.ASCII)
        root = self.accounts.ilias_folder or default
        return {student: f"{root}/{place}/" for student, place in self.places.items()}

    def marks(self, final: Mapping[str, float]) -> MarksFile:
        where = "within the downloaded zip, if your ILIAS has the status-file add-on; plain ILIAS imports no marks"
        if teams := self._team_numbers():
            return MarksFile("status.csv", self._team_rows(teams, final), where)
        if not (places := self.places):
            raise InputError(f"ILIAS's user ids are unknown: pass {self.lms_file} with --lms-file")
        rows: list[list[object]] = [[*_HEADER.split(",")]]
        for student in (student for student in final if student in places):
            # The folder has `_` for any letter beyond ASCII, so only its last pieces can be told apart.
            *names, login, number = places[student].split("_")
            person, (last, first) = self.view.sheet.directory.students[student], ("", "", *filter(None, names))[-2:]
            login = person.login or login
            rows.append([1, number, login, last, first, "notgraded", final[student], *[""] * 4])
        return MarksFile("status.csv", rows, where)

    def _team_numbers(self) -> dict[str, str]:
        """ILIAS's, for each assignment that one of its teams has handed in."""
        events = (event for assignment in self.view.graded for event in self.view.standing(assignment).counted)
        found = ((e.fact.assignment, self.accounts.uploader(p.source.name)) for e in events for p in e.fact.pieces)
        return {assignment: each.team for assignment, each in found if assignment and each and each.team}

    def _team_rows(self, teams: Mapping[str, str], final: Mapping[str, float]) -> list[list[object]]:
        rows: list[list[object]] = [[*_TEAM_HEADER.split(",")]]
        for assignment, number in teams.items():
            members = self.view.sheet.members(assignment)
            if members[0].id in final and [*teams.values()].count(number) == 1:
                logins = ", ".join(each.login or each.email.partition("@")[0] for each in members)
                rows.append([1, number, logins, "notgraded", final[members[0].id], *[""] * 4])
        return rows
