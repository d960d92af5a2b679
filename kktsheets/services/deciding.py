"""A tutor's decisions on single answers. Each is stored at once, whatever else is running."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from generator.errors import InputError
from generator.exact.rational import rational
from graders.forms import form_of
from graders.keys import Slots, read_part
from graders.marks import Decision, Marked
from graders.reading.values import Reading
from kktsheets.services.assessing import assess
from kktsheets.services.cases import Case, case_of
from kktsheets.store.facts import Decided, Event, Fact, HandIn, Ruling
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.standing import Standing
from kktsheets.store.submission import Source
from kktsheets.store.view import View
from kktsheets.system.notices import UNWATCHED, Watcher, some

_BY_INDEX = re.compile(r"\d ?[=:]")  # `w1 = 3`


class CannotRule(InputError):
    """Its text is for the command line. The desk has a `section` for it, in the course's language."""

    def __init__(self, text: str, section: str, **values: object) -> None:
        super().__init__(text)
        self.section, self.values = section, values


class Overtaken(CannotRule):
    """Someone else has decided, or handed in, in the meantime."""


@dataclass(frozen=True)
class Dossier:
    """One assignment as a tutor has it before them."""

    sheet: IssuedSheet
    assignment: str
    standing: Standing
    case: Case
    last: int  # event that it knows of

    @staticmethod
    def of(sheet: IssuedSheet, assignment: str) -> "Dossier":
        view = View(sheet, assignment)
        standing = view.standing(assignment)
        return Dossier(sheet, assignment, standing, case_of(sheet, assignment, standing), view.last)

    def marked(self) -> dict[str, Marked]:
        return self.case.by_key(self.sheet.finder)

    def last_decision(self, key: str) -> Event[Decided] | None:
        part = self.case.task(key).item.id, key.partition(".")[2]
        return next((e for e in reversed(self.standing.decisions) if (e.fact.exercise, e.fact.part) == part), None)

    def written(self, key: str) -> list[tuple[str, list[Source]]]:
        """A part's texts, each with the files that it stands in. A proof in several files is taken apart again."""
        counting, found = {each.content for each in self.case.sources}, defaultdict[str, list[Source]](list)
        pieces = {piece.source.content: piece for event in self.standing.counted for piece in event.fact.pieces}
        for piece in (piece for content, piece in pieces.items() if content in counting):
            if text := piece.file.answers.get(key):
                found[text].append(piece.source)
        texts = self.case.seen(key).texts
        return list(found.items()) if texts == ("\n\n".join(found),) else [(text, found[text]) for text in texts]


def share_of(marks: str, case: Case, key: str) -> Fraction:
    least, most = case.mark_range(key)
    if not least <= (value := rational(marks)) <= most:
        raise InputError(f"the marks must be from {float(least):g} to {float(most):g}")
    return value / most if most else Fraction(1)


def decide(
    dossier: Dossier,
    key: str,
    reason: str,
    share: Fraction | None = None,
    retyped: str | None = None,
    ticks: Collection[str] | None = None,
) -> int:
    """Store a decision on the answer that the dossier shows, and return its number."""
    case, journal = dossier.case, dossier.sheet.records.journal
    exercise, on = case.task(key).item.id, dossier.standing.last_hand_in
    met = None if ticks is None else {each.name: each.name in ticks for each in case.rubric(key)}
    decided = Decided(exercise, key, reason, case.seen(key), retyped, share, on, met, assignment=dossier.assignment)
    return journal.append(decided, check=lambda events: check_not_overtaken(dossier, key, events))


def decide_working(dossier: Dossier, key: str, counts: bool, comment: str = "") -> int:
    """Whether the working for a round number was a real attempt, so that this part earns by following from it."""
    verdict = dossier.marked()[key].verdict
    if verdict.basis != "working":
        raise Overtaken(f"{key} has changed meanwhile; this decision is not stored", "desk.changed")
    why = dossier.case.writer(key).words("working.counts" if counts else "working.does-not-count", verdict=verdict)
    return decide(dossier, key, comment or why, Fraction(counts))


def grounds(marked: Mapping[str, Marked], key: str) -> dict[str, str]:
    """The earlier answers on which a part's review turns, as they are read."""
    verdict, number = marked[key].verdict, key.partition(".")[0]
    keys = (f"{number}.{name}" for name in verdict.follows if verdict.status == "review")
    return {each: text for each in keys if (text := marked[each].retyped or marked[each].verdict.typed)}


def comment_for(case: Case, key: str, new: Decision) -> str:
    """An unchanged comment does not follow the part to or from full marks, to a blank or to review."""
    if not (old := case.decisions.get(key)) or new.reason != old.comment:
        return new.reason
    before = case.by_key()[key].verdict
    after = replace(case, decisions={**case.decisions, key: new.after(old)}).by_key()[key].verdict
    is_alike = (before.share == 1, before.status == "blank") == (after.share == 1, after.status == "blank")
    return new.reason if before.status == "review" or (is_alike and after.status != "review") else ""


def check_not_overtaken(dossier: Dossier, key: str, events: Sequence[Event[Fact]]) -> None:
    part = dossier.case.task(key).item.id, key.partition(".")[2]
    for event in (event for event in events if event.number > dossier.last and not event.is_withdrawn):
        fact, author = event.fact, event.author
        if isinstance(fact, Decided) and (fact.exercise, fact.part) == part:
            raise Overtaken(f"{author} has just decided {key}; yours is not stored", "desk.decided", author=author)
        if fact.assignment and (isinstance(fact, Ruling) or (isinstance(fact, HandIn) and fact.is_accepted)):
            text = f"{author} has just ruled on a hand-in; this decision is not stored"
            raise Overtaken(text, "desk.ruled", author=author)
        if fact.assignment and isinstance(fact, HandIn):
            raise Overtaken("another hand-in has just come; this decision is not stored", "desk.handed-in")


@dataclass(frozen=True)
class Overridden:
    assignment: str
    key: str
    max_marks: Fraction
    event: int


def override(sheet: IssuedSheet, who: str, part: str, marks: str, reason: str) -> Overridden:
    dossier = Dossier.of(sheet, sheet.assignment_for(who))
    slots = Slots(dossier.case.variant.exercises)
    if not (slot := slots.for_heading(part)):
        raise InputError(f"there is no part {part!r}; the parts are {', '.join(slots.by_key)}")
    if not reason.strip():
        raise InputError("--reason must not be empty")
    most, share = dossier.case.mark_range(slot.key)[1], share_of(marks, dossier.case, slot.key)
    return Overridden(dossier.assignment, slot.key, most, decide(dossier, slot.key, reason, share))


@dataclass(frozen=True)
class OpenWork:
    in_doubt: Sequence[str]  # assignments
    to_mark: Sequence[tuple[str, str]]  # key and assignment, one exercise after the other


def is_of(key: str, exercise: int | None) -> bool:
    """With no exercise named, every key is."""
    return not exercise or key.startswith(f"{exercise}.")


def check_group(sheet: IssuedSheet, group: str | None) -> None:
    people = sheet.directory.students.values()
    if group is not None and not any(student.is_in(group) for student in people):
        known = sorted({student.group for student in people} - {""})
        raise InputError(f"nobody is in the group {group!r}; the groups are: {some(known) or 'none'}")


def open_work(view: View, group: str | None, exercise: int | None = None, watcher: Watcher = UNWATCHED) -> OpenWork:
    people = view.sheet.directory.students
    check_group(view.sheet, group)
    if exercise is not None and exercise > len(view.sheet.items):
        raise InputError(f"the sheet has {len(view.sheet.items)} exercises")
    mine = {s: result for s, result in assess(view, watcher).items() if group is None or people[s].is_in(group)}
    results = view.by_assignment(mine)
    to_mark = [(key, each) for each, result in results.items() for key in result.to_mark if is_of(key, exercise)]
    return OpenWork(
        [
            each
            for each, result in results.items()
            if (result.waiting and exercise is None) or any(is_of(key, exercise) for key in result.in_doubt)
        ],
        sorted(to_mark, key=lambda pair: int(pair[0].partition(".")[0])),
    )


def likely_readings(case: Case, key: str, marked: Marked) -> list[str]:
    """As texts that have exactly one."""
    if key in case.disputed:
        return []
    exercise, part = case.task(key).exercise, marked.verdict.part
    writer = case.variant.writer().about(exercise)

    def readings(text: str, as_typed: str) -> list[str]:
        read = read_part(exercise, part, text)
        if isinstance(read, Reading) and text in as_typed:
            return [text]
        values = [read] if isinstance(read, Reading) else read.readings
        return [form_of(part).spelled(writer, each.value, each.rounded) for each in values]

    found = []
    for text in case.seen(key).texts:
        completed = [f"{text}, otherwise 0"] if part.form == "vector" and _BY_INDEX.search(text) else []
        attempts = (text, *completed, text.partition("=")[2].strip())
        found += next(filter(None, (readings(each, text) for each in attempts)), [])
    return [] if marked.verdict.basis == "working" else list(dict.fromkeys(found))  # which no reading settles


def earlier_reading(marked: Marked) -> str | None:
    """How a tutor read the part before it was raised again."""
    return marked.evidence.earlier.retyped if marked.evidence and marked.evidence.earlier else None
