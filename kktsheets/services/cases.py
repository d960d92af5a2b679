"""From the records alone: each assignment's case, ready to be marked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain

from generator.exact.rational import ONE, ZERO
from generator.part import AnyPart, Criterion
from generator.render.writer import Writer
from graders.answer_file import Doubt
from graders.continuation import UNREAD
from graders.copies import CopyFinder
from graders.forms import form_of
from graders.marks import Decision, Marked, mark, share_by
from graders.verdict import Basis
from kktsheets.course.variant import Task, Variant, rescaled
from kktsheets.store.facts import Seen
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.standing import Standing, applied
from kktsheets.store.submission import Source, Submission
from kktsheets.system.files import digest

_SHORTEST_TYPED = 200  # characters; less may just point to an attachment


@dataclass(frozen=True)
class Case:
    """A submission with all that bears on its marks. It has today's exercises, each as the student had it."""

    variant: Variant
    answers: Mapping[str, str]
    doubts: Mapping[str, Doubt]
    decisions: Mapping[str, Decision]
    sources: Sequence[Source] = ()
    waiting: Sequence[Basis] = ()  # why further hand-ins do not count yet
    is_simulated: bool = False
    share: Fraction = ONE  # of the marks, after a deduction for lateness
    copy_within: int | None = None  # the issue of whose variants it may be a copy, unless a tutor has settled that
    confirmed: Sequence[str] = ()  # keys
    disputed: Sequence[str] = ()  # the keys of parts whose solution may be wrong, so that no reading settles them

    def marked(self, finders: Callable[[int], CopyFinder] | None = None) -> list[list[Marked]]:
        is_wary = any(source.is_unread for source in self.sources) and not self._expects_attachment
        finder = finders(self.copy_within) if finders and self.copy_within else None
        only_read = {
            key: Doubt("new-key", (each.retyped,))
            for key, each in self.decisions.items()
            if key in self.disputed and each.retyped and each.share is None and not each.outdated
        }
        doubts, decisions = (
            {**self.doubts, **only_read},
            {k: d for k, d in self.decisions.items() if k not in only_read},
        )
        return mark(self.variant.exercises, self.answers, doubts, decisions, finder, is_wary, self.confirmed)

    @property
    def _expects_attachment(self) -> bool:
        """A text that is to be marked by hand has not been typed out, nor is there prose that may be something else."""
        keys = [key for key in self.variant.keys if form_of(self.part(key)).is_by_hand]
        texts = (self.answers.get(key, "") for key in keys)
        has_prose = any(self.doubts[key].reason == "stray" for key in keys if key in self.doubts)
        return not has_prose and any(len(text) < _SHORTEST_TYPED or UNREAD in text for text in texts)

    def part(self, key: str) -> AnyPart:
        return next(part for part in self.task(key).exercise.parts if part.name == key.partition(".")[2])

    def rubric(self, key: str) -> Sequence[Criterion]:
        return self.part(key).rubric(self.task(key).exercise.instance)

    def mark_range(self, key: str) -> tuple[Fraction, Fraction]:
        """Wrong choices can cost marks."""
        part, exercise = self.part(key), self.task(key).exercise
        most = exercise.marks[part.name]
        if not (part.credit and isinstance(right := exercise.key(part), frozenset)):
            return ZERO, most
        wrong = frozenset(n for n in part.members(exercise.instance) if isinstance(n, int) and n not in right)
        return most * min(part.credit(exercise.instance, wrong), ZERO), most

    def by_key(self, finders: Callable[[int], CopyFinder] | None = None) -> dict[str, Marked]:
        return dict(zip(self.variant.keys, chain.from_iterable(self.marked(finders)), strict=True))

    def task(self, key: str) -> Task:
        return self.variant.tasks[int(key.partition(".")[0]) - 1]

    def writer(self, key: str) -> Writer:
        return self.variant.writers()[int(key.partition(".")[0]) - 1]

    def seen(self, key: str) -> Seen:
        doubt = self.doubts.get(key)
        texts = doubt.texts if doubt else (self.answers[key],) if key in self.answers else ()
        is_apart = not (doubt or form_of(self.part(key)).is_by_hand) and self._expects_attachment
        unread = (
            each for each in self.sources if (each.is_unread and not is_apart) or (doubt and doubt.reason == "file")
        )
        files = tuple(each.stored for each in unread if each.may_show(key) or form_of(self.part(key)).is_by_hand)
        return Seen(digest(self.task(key).stored), texts, doubt.reason if doubt else None, files)


def case_of(sheet: IssuedSheet, assignment: str, standing: Standing) -> Case:
    case = undecided_case(sheet, assignment, _submission(sheet, assignment, standing))
    numbers, keys = {task.item.id: n for n, task in enumerate(case.variant.tasks, 1)}, case.variant.keys
    hand_ins = {event.number for event in (*standing.counted, *standing.aside)}
    decisions: dict[str, Decision] = {}
    read = _read_in_full(standing)
    for decided in (event.fact for event in standing.decisions):
        if (key := f"{numbers.get(decided.exercise)}.{decided.part}") in keys:
            is_outdated = _without(read, decided.seen) != _without(read, case.seen(key))
            if not is_outdated or decided.on is None or decided.on in hand_ins:  # else it went with its hand-in
                latest = Decision(decided.retyped, decided.share, decided.reason, is_outdated)
                latest = latest if decided.ticks is None else _by_rubric(latest, decided.ticks, case.rubric(key))
                decisions[key] = latest.after(decisions.get(key))
    confirmed = {pair for event in standing.counted[-1:] for pair in event.fact.confirmed}
    is_settled = any(event.fact.is_accepted and event.fact.others for event in standing.counted[-1:])
    waiting = [each.reason for each in standing.held if standing.history or each.reason == "late"]
    return replace(
        case,
        decisions=decisions,
        confirmed=[key for key in keys if (key.partition(".")[2], case.answers.get(key, "")) in confirmed],
        waiting=[*waiting, "identity"] if standing.awaits_page else waiting,
        share=standing.share,
        is_simulated=standing.is_simulated,
        copy_within=None if is_settled else case.copy_within,
    )


def stamp_of(case: Case, standing: Standing, key: str) -> str:
    """It changes just when a decision on the part would be raised again."""
    return digest(_without(_read_in_full(standing), case.seen(key)))


def _read_in_full(standing: Standing) -> set[str | None]:
    """All that these files say of a part is in its texts, so a change elsewhere in them does not touch its decision."""
    pieces = [p for event in (*standing.counted, *standing.aside) if not event.fact.is_whole for p in event.fact.pieces]
    return {each.source.stored for each in pieces} - {each.source.stored for each in pieces if each.unread}


def _without(files: set[str | None], seen: Seen) -> Seen:
    return replace(seen, files=tuple(each for each in seen.files if each not in files))


def _by_rubric(decision: Decision, ticks: Mapping[str, bool], rubric: Sequence[Criterion]) -> Decision:
    """At today's weights."""
    met = tuple(name for name, is_met in ticks.items() if is_met)
    is_incomplete = not rubric or any(each.name not in ticks for each in rubric)
    return replace(decision, share=share_by(rubric, met), ticks=met, is_incomplete=is_incomplete)


def _submission(sheet: IssuedSheet, assignment: str, standing: Standing) -> Submission:
    """That which counts; or else the last that waits, as a rule with all its parts in doubt."""
    if standing.history:
        return standing.history[-1]
    if not standing.held:
        return Submission(sheet.latest(assignment))
    held = standing.held[-1]
    alone = applied(sheet, [], held.event.fact)
    assert alone
    if held.reason == "late":  # nothing is in doubt but what it is worth
        return alone
    doubts = {key: Doubt(held.reason, alone.texts(key)) for key in sheet.slots_of(alone.origin.issue).by_key}
    return replace(alone, answers={}, doubts=doubts)


def undecided_case(sheet: IssuedSheet, assignment: str, submission: Submission) -> Case:
    variant = sheet.variant(assignment)
    if submission.origin == sheet.latest(assignment):
        return Case(variant, submission.answers, submission.doubts, {}, submission.sources, copy_within=variant.issue)
    had = {task.item.id: (number, task) for number, task in enumerate(sheet.tasks(submission.origin), 1)}
    tasks, answers, doubts, disputed = [], {}, {}, list[str]()
    for number, today in enumerate(variant.tasks, 1):
        was, task = had.get(today.item.id, (0, today))
        tasks.append(replace(task, item=rescaled(task.item, today.item)))
        if task.item.request.is_at_odds_with(today.item.request) and was:
            disputed += (f"{number}.{name}" for name in task.item.marks)
        for name in task.item.marks:
            key, old_key = f"{number}.{name}", f"{was}.{name}"
            if old_key in submission.doubts or not was:
                doubts[key] = submission.doubts.get(old_key, Doubt("reissued"))
            elif old_key in submission.answers and key in disputed:
                doubts[key] = Doubt("new-key", (submission.answers[old_key],))
            elif old_key in submission.answers:
                answers[key] = submission.answers[old_key]
    code = sheet.issue(submission.origin.issue).codes[submission.origin.assignment]
    return Case(
        replace(variant, tasks=tasks, code=code),
        answers,
        doubts,
        {},
        submission.sources,
        copy_within=submission.origin.issue if submission.origin.assignment == assignment else None,
        disputed=disputed,
    )
