"""From the records alone: each student's case, ready to be marked, and the tutors' decisions on it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import chain

from generator.errors import InputError
from generator.exercise import Part
from generator.families.svm.kinds import KINDS
from generator.families.svm.problem import Conventions
from generator.stored import Json
from graders.answer_file import Doubt
from graders.copies import CopyFinder
from graders.keys import Slots
from graders.marks import Decision, Marked, mark
from kktsheets.course.directory import Directory
from kktsheets.course.folder import Sheet
from kktsheets.course.records import Issued, Overrides, Submissions
from kktsheets.course.roster import load_roster
from kktsheets.course.submission import Submission
from kktsheets.output.documents import Variant


@dataclass(frozen=True)
class Case:
    """One student's submission with all that bears on its marks."""

    variant: Variant
    answers: Mapping[str, str]
    doubts: Mapping[str, Doubt]
    decisions: Mapping[str, Decision]

    def marked(self, finder: CopyFinder | None = None) -> list[list[Marked]]:
        return mark(self.variant.exercises, self.variant.totals, self.answers, self.doubts, self.decisions, finder)


class Marker:
    """A view of a sheet's records at one moment."""

    def __init__(self, sheet: Sheet, issued: Issued | None = None) -> None:
        self.sheet, self.issued = sheet, issued or sheet.records.load(Issued)
        self.submissions, self.overrides = sheet.records.load(Submissions), sheet.records.load(Overrides)
        self.style = replace(sheet.style, conventions=Conventions(**self.issued.conventions))
        self._earlier = cache(sheet.records.load)
        # New marks in the sheet's file count, as long as they belong to the exercise that was issued.
        current = dict(enumerate(sheet.settings.exercises))
        self.totals = [
            current[i].total if i in current and current[i].as_issued == options else Fraction(marks)
            for i, (options, marks) in enumerate(zip(self.issued.exercises, self.issued.marks, strict=True))
        ]

    @cached_property
    def directory(self) -> Directory:
        """Everyone who was issued a sheet, with today's name and address where the roster can be read."""
        people = {student: self.issued.person(student) for student in self.issued.students}
        with suppress(InputError):
            people |= {student.id: student for student in load_roster(self.sheet.course.root) if student.id in people}
        return Directory(people.values())

    @cached_property
    def slots(self) -> Slots:
        return Slots(self.issued.variant(next(iter(self.issued.students))))

    @cached_property
    def finder(self) -> CopyFinder:
        return CopyFinder(list(self.issued.students), lru_cache(maxsize=2000)(self.issued.exercise))

    @property
    def graded(self) -> list[str]:
        return [s for s in self.issued.students if self.submissions.students.get(s) or self.overrides.students.get(s)]

    @property
    def missing(self) -> list[str]:
        graded = set(self.graded)
        return [student for student in self.issued.roster if student not in graded]

    def variant(self, student: str) -> Variant:
        stored = self.issued.students[student]
        return Variant(self.style, self.directory.students[student], stored, self.totals, self.issued.issue)

    def submission(self, student: str) -> Submission:
        history = self.submissions.students.get(student)
        return Submission.from_json(history[-1]) if history else Submission(self.issued.issue)

    def _answered(self, student: str, issue: int) -> Variant:
        """The exercises as the student saw them, as far as an earlier issue asked for the same parts."""
        variant, path = self.variant(student), self.sheet.records.earlier(issue)
        if issue >= self.issued.issue or not path.exists():
            return variant
        earlier = self._earlier(Issued, path)
        seen = (
            dict(enumerate(earlier.students.get(student, ()))) if earlier.conventions == self.issued.conventions else {}
        )
        now = enumerate(variant.stored)
        return replace(variant, stored=[seen[i] if i in seen and _parts(seen[i]) == _parts(e) else e for i, e in now])

    def case(self, student: str) -> Case:
        submission, keys = self.submission(student), self.slots.by_key
        answers = {key: text for key, text in submission.answers.items() if key in keys}
        doubts = {key: doubt for key, doubt in submission.doubts.items() if key in keys}
        for key, slot in keys.items():
            if submission.issue < self.issued.since[slot.number - 1]:
                doubts[key] = Doubt("reissued", submission.texts(key))
        decisions: dict[str, Decision] = {}
        for d in self.overrides.students.get(student, ()):
            if (key := d["part"]) in keys:
                outdated = d["answer"] != self._answer(student, key)
                latest = Decision(d["retyped"], d["share"] and Fraction(d["share"]), d["reason"], outdated)
                decisions[key] = latest.after(decisions.get(key))
        return Case(self._answered(student, submission.issue), answers, doubts, decisions)

    def by_key(self, case: Case) -> dict[str, Marked]:
        """The case marked, with the search for copies."""
        return dict(zip(self.slots.by_key, chain.from_iterable(case.marked(self.finder)), strict=True))

    def _answer(self, student: str, key: str) -> Json:
        """What a decision is made on. If this changes, the decision is raised again."""
        submission = self.submission(student)
        doubt = submission.doubts.get(key)
        return {
            "texts": list(submission.texts(key)),
            "doubt": doubt and doubt.reason,
            "files": [source.stored for source in submission.sources] if doubt and doubt.reason == "file" else [],
            "issue": self.issued.since[self.slots.by_key[key].number - 1],
        }

    def decide(
        self, student: str, key: str, reason: str, share: Fraction | None = None, retyped: str | None = None
    ) -> None:
        """Store a tutor's decision on the answer that this view shows."""
        decision = {
            "part": key,
            "share": None if share is None else str(share),
            "retyped": retyped,
            "reason": reason,
            "answer": self._answer(student, key),
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
        }
        with self.sheet.records.locked():
            self.overrides = self.sheet.records.load(Overrides)
            self.overrides.students.setdefault(student, []).append(decision)
            self.sheet.records.save(self.overrides)


def _parts(stored: Json) -> tuple[Part, ...]:
    return KINDS[stored["kind"]].levels[stored["difficulty"]].parts
