"""A student may read one issue of their sheet, and type the answers into the file of another."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from generator.exact.rational import ZERO
from graders.answer_file import Doubt
from graders.judge import judge
from kktsheets.course.variant import Task
from kktsheets.store.facts import HandIn
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Origin, Piece


def with_issue_doubted(sheet: IssuedSheet, hand_in: HandIn) -> HandIn:
    """Where an exercise of another issue would earn more with these answers, a tutor says which is meant."""
    if not hand_in.assignment or hand_in.objection or hand_in.variant or hand_in.is_unsure or sheet.issued.issue == 1:
        return hand_in
    typed = {key: text for piece in hand_in.pieces for key, text in piece.file.answers.items()}
    doubts = {key: Doubt("which-issue") for key in _better_elsewhere(sheet, hand_in.origin, typed)}
    if not doubts:
        return hand_in
    return replace(hand_in, pieces=tuple(_doubted(piece, doubts) for piece in hand_in.pieces), is_unsure=True)


def _doubted(piece: Piece, doubts: Mapping[str, Doubt]) -> Piece:
    return replace(piece, file=replace(piece.file, doubts={**piece.file.doubts, **doubts}))


def _better_elsewhere(sheet: IssuedSheet, origin: Origin, typed: Mapping[str, str]) -> Iterator[str]:
    others = [Origin(issue, origin.assignment) for issue in sheet.issues_of(origin.assignment) if issue != origin.issue]
    rivals = [task for each in others for task in sheet.tasks(each)]
    for number, task in enumerate(sheet.tasks(origin), 1):
        keys = {name: f"{number}.{name}" for name in task.item.marks}
        answers = {name: typed[key] for name, key in keys.items() if key in typed}
        changed = [each for each in rivals if each.item.id == task.item.id and each.stored != task.stored]
        if answers and any(_earned(each, answers) > _earned(task, answers) for each in changed):
            yield from keys.values()


def _earned(task: Task, answers: Mapping[str, str]) -> Fraction:
    """By what is right. Anything may follow from a wrong answer, in any issue."""
    verdicts = judge(task.exercise, answers)
    return sum((each.share for each in verdicts if each.status == "correct" or each.basis == "counted"), ZERO)
