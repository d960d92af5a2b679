"""Answers without a code that do badly here, and solve the same student's variant of another sheet."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from generator.errors import InputError
from generator.exercise import AnyExercise
from graders.judge import judge
from kktsheets.intake.sheet_signs import origins
from kktsheets.store.facts import HandIn
from kktsheets.store.issued import Issued
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import as_issued
from kktsheets.store.records import Records
from kktsheets.store.submission import Origin
from kktsheets.store.view import View

_CLEARLY = 2  # parts; one may be right there by chance
Answers = Sequence[Mapping[str, str]]  # for each exercise, by its parts' names


def with_misplaced_held(view: View, arrived: Sequence[HandIn]) -> list[HandIn]:
    """Where that is so of half a table, its other rows that do badly wait too."""
    search = _Search(view)
    due = {n: each for n, each in enumerate(arrived) if search.is_due(each)}
    bad = {n: each for n, each in due.items() if search.others and search.does_badly(each)}
    found = {n: name for n, each in bad.items() if (name := search.fitting(each))}
    sizes, fits = Counter(map(_table, due.values())), Counter((_table(bad[n]), name) for n, name in found.items())
    tables = {table: name for (table, name), count in fits.items() if table and 2 * count >= max(sizes[table], 3)}
    whys = {n: f"much of its table answers {tables[_table(each)]}" for n, each in bad.items() if _table(each) in tables}
    whys |= {n: f"its answers fit their sheet {name}, and not this one" for n, name in found.items()}
    return [replace(e, objection="other-sheet", why=whys[n]) if n in whys else e for n, e in enumerate(arrived)]


def _table(hand_in: HandIn) -> str:
    source = hand_in.pieces[0].source
    return (source.stored or "") if source.row else ""


@dataclass(frozen=True)
class _Search:
    view: View

    @cached_property
    def others(self) -> list[IssuedSheet]:
        sheet, found = self.view.sheet, []
        for records in (each for each in Records.all(sheet.course) if each.name != sheet.name):
            with suppress(InputError):  # another sheet's damage must not stop this one
                found.append(as_issued(records, Issued.load(records.issued_path())))
        return found

    def is_due(self, hand_in: HandIn) -> bool:
        """What counts already is not questioned again."""
        files = [piece.file for piece in hand_in.pieces if piece.file.answers]
        if not hand_in.assignment or hand_in.objection or all(origins(self.view.sheet, file) for file in files):
            return False
        known = [[e.fact for e, _ in self.view.sources.get(content, ())] for content in hand_in.contents]
        own = [[each for each in facts if each.assignment == hand_in.assignment] for facts in known]
        return not all(facts and not any(each.objection for each in facts) for facts in own)

    def _answers(self, hand_in: HandIn) -> tuple[list[AnyExercise], Answers]:
        sheet = self.view.sheet
        slots, exercises = sheet.slots_of(hand_in.issue), [task.exercise for task in sheet.tasks(hand_in.origin)]
        typed = {key: text for piece in hand_in.pieces for key, text in piece.file.answers.items()}
        by_number = (slots.by_exercise[number] for number in range(1, len(exercises) + 1))
        return exercises, [
            {s.name: typed[s.key] for s in each if s.key in typed and not s.is_by_hand} for each in by_number
        ]

    def does_badly(self, hand_in: HandIn) -> bool:
        exercises, answers = self._answers(hand_in)
        return 3 * _right(exercises, answers) <= 2 * sum(map(len, answers)) != 0

    def fitting(self, hand_in: HandIn) -> str | None:
        exercises, answers = self._answers(hand_in)
        needed = min(_right(exercises, answers) + _CLEARLY, sum(map(len, answers)))
        for other, origin in self._variants(hand_in.assignment or ""):
            theirs = [task.exercise for task in other.tasks(origin)]
            if _right(theirs, list(map(_renamed, answers, exercises, theirs))) >= needed:
                return other.name
        return None

    def _variants(self, assignment: str) -> Iterator[tuple[IssuedSheet, Origin]]:
        for other in self.others:
            students = filter(None, map(other.directory.find, self.view.sheet.issued.members(assignment)))
            for theirs in dict.fromkeys(map(other.issued.assignment_of, students)):
                for issue in other.issues_of(theirs) if theirs in other.issued.codes else ():
                    yield other, Origin(issue, theirs)


def _renamed(answers: Mapping[str, str], exercise: AnyExercise, other: AnyExercise) -> Mapping[str, str]:
    """Keys such as `1b` name a part by its place."""
    pairs = zip(exercise.parts, other.parts, strict=False)
    by_place = {new.name: answers[old.name] for old, new in pairs if old.name in answers}
    return by_place | {part.name: answers[part.name] for part in other.parts if part.name in answers}


def _right(exercises: Sequence[AnyExercise], answers: Answers) -> int:
    verdicts = (judge(exercise, texts) for exercise, texts in zip(exercises, answers, strict=False) if texts)
    return sum(verdict.status == "correct" for each in verdicts for verdict in each)
