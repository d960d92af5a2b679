"""What a student may see of their marks, and their queries about them."""

from dataclasses import dataclass, field
from typing import Literal

from generator.marks import hundredths
from graders.marks import total
from kktsheets.course.deadline import Deadline
from kktsheets.services.cases import case_of
from kktsheets.services.handing_in import Refused
from kktsheets.store.facts import Event, HandIn, Query, Ruling, Shown, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.journal import Recorded
from kktsheets.store.view import View

MAX_QUERIES, MAX_LENGTH = 30, 3000
Fate = Literal["counts", "waits", "accepted", "rejected", "replaced"]


def reveal(view: View, assignment: str, student: str) -> None:
    """Before a mark or an answer is sent. The records then know that it was, whatever is undone or extended later."""
    if not view.is_released(assignment):
        raise Refused("not-released")
    if not of_kind(Shown, view.about(assignment)):
        view.sheet.by(student).records.journal.append(Shown(assignment=assignment))


def ask(view: View, assignment: str, author: str, key: str, text: str) -> None:
    asked = [(query.fact.key, query.fact.text) for query, _ in view.queries(assignment)]
    if not view.is_released(assignment):
        raise Refused("not-released")
    if (
        not 0 < len(text.strip()) <= MAX_LENGTH
        or len(asked) >= MAX_QUERIES
        or key not in ("", *view.sheet.slots.by_key)
    ):
        raise Refused("query")
    if (key, text.strip()) not in asked:
        view.sheet.by(author).records.journal.append(Query(key, text.strip(), assignment=assignment))


@dataclass(frozen=True)
class Progress:
    """One student on one sheet."""

    view: View
    student: str

    @property
    def sheet(self) -> IssuedSheet:
        return self.view.sheet

    @property
    def assignment(self) -> str:
        return self.sheet.issued.assignment_of(self.student)

    @property
    def is_released(self) -> bool:
        return self.view.is_released(self.assignment)

    @property
    def is_excused(self) -> bool:
        return self.student in self.view.excused

    @property
    def has_handed_in(self) -> bool:
        standing = self.view.standing(self.assignment)
        return bool(standing.history or standing.held) and not standing.is_simulated

    @property
    def hand_ins(self) -> list[tuple[Event[HandIn], Fate]]:
        """Each with what has become of it. One that is accepted is followed by its copy that counts."""
        standing = self.view.standing(self.assignment)
        own = [event for event in of_kind(HandIn, self.view.about(self.assignment)) if not event.fact.is_simulated]
        accepting = {event.batch for event in own if event.fact.is_accepted}
        fates: dict[int, Fate] = {event.number: "counts" for event in standing.counted[-1:]}
        fates |= {each.event.number: "waits" for each in standing.held}
        for ruling in of_kind(Ruling, self.view.about(self.assignment)):
            fates[ruling.fact.on] = "accepted" if (ruling.batch or ruling.number) in accepting else "rejected"
        return [(event, fates.get(event.number, "replaced")) for event in own]

    @property
    def latest_hand_ins(self) -> list[tuple[Event[HandIn], Fate]]:
        """The one that counts, and the last one if that does not."""
        found = self.hand_ins
        return [each for each in found if each[1] == "counts" or (each is found[-1] and each[1] != "replaced")]

    @property
    def has_marks(self) -> bool:
        return self.assignment in self.view.graded and not self.view.standing(self.assignment).is_simulated

    @property
    def deadline(self) -> Deadline:
        return self.view.standing(self.assignment).deadline.shown(self.sheet.course.local)


@dataclass(frozen=True)
class Totals:
    """Worked out from the events, since what `grade` has recorded lags behind them; and again only after a new one."""

    _known: dict[tuple[str, str], tuple[int, Recorded]] = field(default_factory=dict)

    def of(self, progress: Progress) -> Recorded | None:
        """Once they may be seen."""
        if not (progress.is_released and progress.has_marks):
            return None
        sheet, assignment, view = progress.sheet, progress.assignment, progress.view
        known = self._known.get((sheet.name, assignment))
        if not known or known[0] != view.last:
            case = case_of(sheet, assignment, view.standing(assignment))
            marked = case.by_key(sheet.finder).values()
            is_open = bool(case.waiting) or any(each.verdict.status == "review" for each in marked)
            marks = Recorded(float(hundredths(total(marked) * case.share)), float(sheet.total), is_open)
            known = self._known[sheet.name, assignment] = view.last, marks
        return known[1]
