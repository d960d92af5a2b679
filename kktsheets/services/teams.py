"""Who works with whom on a sheet. Teams are taken from the roster when the sheet is issued, and then stay."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from generator.errors import InputError
from kktsheets.course.directory import team_key
from kktsheets.course.folder import Sheet
from kktsheets.store.issued import Issued
from kktsheets.system.notices import Notice, some, warning

MAX_MEMBERS = 12
Teams = Mapping[str, Sequence[str]]  # each with its members


def on_roster(sheet: Sheet, issued: Issued) -> Teams:
    teams, names = defaultdict(list), dict[str, str]()
    for student in map(issued.person, issued.roster if sheet.settings.teams else ()):
        if student.team:
            teams[names.setdefault(team_key(student.team), student.team)].append(student.id)
    for name, members in teams.items():
        if len(members) > MAX_MEMBERS:
            raise InputError(f"the roster's team {name} has {len(members)} members; the limit is {MAX_MEMBERS}")
    return teams


def check_names(issued: Issued, teams: Teams) -> None:
    """`Team 1` of each tutorial group would become one large team."""
    groups = (Counter(issued.person(student).group for student in members) for members in teams.values())
    merged = [name for name, sizes in zip(teams, groups, strict=True) if sum(n > 1 for n in sizes.values()) > 1]
    if len(merged) > max(1, len(teams) // 2):
        raise InputError(
            f"The roster's teams {some(merged, 4)} each have members in several groups, as if they were numbered "
            "within each group. Give every team a name of its own, such as A1 and B1, or build with --anyway."
        )


def _titled(name: str) -> str:
    return name if re.search(r"(?i)team|gruppe|group", name) else f"Team {name}"


def new_name(issued: Issued, name: str) -> str:
    """One that no assignment has."""
    name, known = _titled(name), (*issued.codes, *issued.teams.values(), *issued.team_names.values())
    taken = {team_key(each) for each in known if issued.is_team(each)}
    options = (f"{name} ({n})" if n > 1 else name for n in count(1))
    return next(each for each in options if team_key(each) not in taken and each not in issued.people)


def moved(issued: Issued, students: Collection[str], team: str | None) -> Issued:
    former = dict(issued.former)
    for student in students:
        if (old := issued.teams.get(student)) and old != team:
            former[old] = list(dict.fromkeys([*former.get(old, ()), student]))
    teams = {student: each for student, each in issued.teams.items() if student not in students}
    return replace(issued, teams=teams | (dict.fromkeys(students, team) if team else {}), former=former)


def with_newcomers(issued: Issued, teams: Teams, new: Collection[str], handed_in: Collection[str]) -> Issued:
    """A newcomer joins their mates, if those are one team here that has not handed in. Names may have been reused."""
    joining = dict[str, str]()
    for name, members in teams.items():
        theirs = {issued.assignment_of(student) for student in members if student not in new}
        if not theirs or (len(theirs) == 1 and issued.is_team(min(theirs)) and theirs.isdisjoint(handed_in)):
            team = min(theirs, default=None) or new_name(issued, name)
            joining |= {student: team for student in members if student in new}
    return replace(issued, teams={**issued.teams, **joining})


def regrouped(issued: Issued, teams: Teams) -> Issued:
    """As on the roster, so who has left it is in none. A team that keeps its name or its members keeps its sheet."""
    known = (*issued.codes, *issued.assignments)  # of two with one name, that which has members
    by_name = {team_key(issued.called(each)): each for each in known if issued.is_team(each)}
    by_members = {frozenset(members): each for each, members in issued.assignments.items() if issued.is_team(each)}
    kept = {by_members.get(frozenset(members)) for members in teams.values()}
    issued = moved(issued, set(issued.people).difference(*teams.values()), None)
    for name, members in teams.items():
        namesake = None if by_name.get(team_key(name)) in kept else by_name.get(team_key(name))
        team = by_members.get(frozenset(members)) or namesake or new_name(issued, name)
        issued = moved(issued, members, team)
        if team_key(issued.called(team)) != team_key(name):
            issued = replace(issued, team_names={**issued.team_names, team: _titled(name)})
    return issued


def on_differences(sheet: Sheet, issued: Issued, teams: Teams) -> Iterator[Notice]:
    enrolled, mates = set(issued.roster), {student: set(members) for members in teams.values() for student in members}
    if differing := [
        student
        for student in issued.roster
        if mates.get(student, {student}) != enrolled.intersection(issued.members(issued.assignment_of(student)))
    ]:
        yield warning(
            f"This sheet keeps the teams that it was issued to, though {some(differing)} would be grouped otherwise "
            f"today. To change that: kktsheets move {sheet.path} STUDENT TEAM, or build --new-teams for all."
        )
