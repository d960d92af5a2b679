"""The work that waits for a tutor, and whether it is theirs."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from generator.marks import hundredths
from graders.marks import share_by
from kktsheets.course.directory import folded
from kktsheets.intake.finding import read_again
from kktsheets.services.access import Person
from kktsheets.services.announcing import awaiting_ruling
from kktsheets.services.cases import case_of
from kktsheets.services.deciding import Dossier, is_of
from kktsheets.services.handing_in import TYPED
from kktsheets.store.facts import Decided, Event, Fact, HandIn, Reply, Ruling
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.portal.claims import Place
from kktsheets.store.submission import Source
from kktsheets.store.view import View


@dataclass(frozen=True)
class Pending:
    assignment: str
    hand_ins: int  # that wait for a ruling
    in_doubt: tuple[str, ...]  # keys
    to_mark: tuple[str, ...]
    queries: int

    def keys(self, exercise: int = 0) -> list[str]:
        return [key for key in (*self.in_doubt, *self.to_mark) if is_of(key, exercise)]

    def is_open(self, exercise: int = 0) -> bool:
        return bool(self.keys(exercise) or (not exercise and (self.hand_ins or self.queries)))


@dataclass(frozen=True)
class Queue:
    """It marks an assignment again only when something has happened to it."""

    sheet: IssuedSheet
    _known: dict[str, tuple[object, Pending]] = field(default_factory=dict)

    def pending(self, view: View, assignment: str) -> Pending:
        state = [event.number for event in (*view.about(assignment), *view.releases)], view.deadline(assignment)
        if assignment not in self._known or self._known[assignment][0] != state:
            self._known[assignment] = state, self._pending(view, assignment)
        return self._known[assignment][1]

    def _pending(self, view: View, assignment: str) -> Pending:
        standing, queries = view.standing(assignment), sum(not reply for _, reply in view.queries(assignment))
        marked = case_of(self.sheet, assignment, standing).by_key(self.sheet.finder) if standing.history else {}
        waiting = [key for key, each in marked.items() if each.verdict.status == "review"]
        to_mark = tuple(key for key in waiting if marked[key].verdict.basis == "by-hand")
        in_doubt = tuple(key for key in waiting if key not in to_mark)
        return Pending(assignment, len(awaiting_ruling(standing)), in_doubt, to_mark, queries)


@dataclass(frozen=True)
class Desk:
    """One tutor at one sheet."""

    queue: Queue
    tutor: Person

    @property
    def sheet(self) -> IssuedSheet:
        return self.queue.sheet.by(self.tutor.name)

    def has(self, assignment: str | None) -> bool:
        sheet = self.queue.sheet
        return bool(assignment and sheet.issued.members(assignment) and self.tutor.tutors(sheet.members(assignment)))

    def may_see(self, hand_in: HandIn) -> bool:
        """One of unknown owner may be anyone's, unless all its signs point elsewhere."""
        if hand_in.assignment:
            return self.has(hand_in.assignment)
        return not (hand_in.others and self.tutor.groups) or any(map(self.has, hand_in.others))

    def assignments(self) -> list[str]:
        return list(filter(self.has, self.queue.sheet.issued.assignments))

    def student_called(self, text: str) -> str | None:
        """One of theirs: by id or team, or by words that fit one name alone."""
        sheet, words = self.queue.sheet, _bare(text).split()
        if known := sheet.directory.find_any(text.strip()):
            return known if self.has(sheet.issued.assignment_of(known)) else None
        fitting = [s for s in sheet.directory.students.values() if all(word in _bare(s.name) for word in words)]
        fitting = [s for s in fitting if sorted(_bare(s.name).split()) == sorted(words)] or fitting
        return self.student_called(fitting[0].id) if words and len(fitting) == 1 else None

    def work(self, view: View) -> list[Pending]:
        return [self.queue.pending(view, each) for each in self.assignments() if view.about(each)]

    def unowned(self, view: View) -> list[Event[HandIn]]:
        """Whole copies first, since a loose page is told by its neighbours' owners."""
        mine = (event for event in view.unowned if self.may_see(event.fact))
        return sorted(mine, key=lambda event: event.fact.is_paper and not event.fact.pieces[1:])

    def open_places(self, view: View, exercise: int, after: str) -> list[Place]:
        """From the one after that subject on, and round to the start. So a case that is skipped comes last."""
        is_open = {
            each: bool(view.about(each)) and self.queue.pending(view, each).is_open(exercise)
            for each in self.assignments()
        }
        subjects = ({} if exercise else {f"#{event.number}": True for event in self.unowned(view)}) | is_open
        order = list(subjects)
        start = order.index(after) + 1 if after in subjects else 0
        return [Place(each, exercise) for each in order[start:] + order[:start] if subjects[each] and each != after]

    def undoable(self, view: View) -> Iterator[Event[Fact]]:
        """The latest first. A decision has gone with its hand-in, if that is withdrawn."""
        gone = {event.number for event in view.events if event.is_withdrawn}
        for event in reversed(view.events):
            fact = event.fact
            stands = isinstance(fact, Decided | Ruling | Reply) and not (event.is_withdrawn or event.batch)
            stands &= not (isinstance(fact, Decided) and fact.on in gone)
            if stands and (self.has(fact.assignment) or event.author == self.tutor.name):
                yield event

    def given_to(self, view: View, ruling: Event[Fact]) -> str | None:
        """The one of theirs whom it has given a hand-in of unknown owner."""
        given = (e.fact.assignment for e in view.hand_ins if e.batch == ruling.number and not ruling.fact.assignment)
        return next(filter(self.has, given), None)

    def marks_set(self, view: View, fact: Fact) -> tuple[Fraction, Fraction] | None:
        """By that decision, at today's weights, and out of how many."""
        if not (isinstance(fact, Decided) and fact.assignment) or (fact.share is None and fact.ticks is None):
            return None
        case = case_of(self.queue.sheet, fact.assignment, view.standing(fact.assignment))
        for number, task in enumerate(case.variant.tasks, 1):
            if task.item.id == fact.exercise and (most := task.item.marks.get(fact.part)) is not None:
                met = [name for name, is_met in (fact.ticks or {}).items() if is_met]
                share = share_by(case.rubric(f"{number}.{fact.part}"), met) if fact.share is None else fact.share
                return hundredths(share * most), most
        return None

    def comments(self, exercise: str) -> Sequence[str]:
        """Those on this exercise that they have written or may read, the latest first."""
        written = self.queue.sheet.records.journal.comments_on(exercise)
        return list(dict.fromkeys(text for text, author, of in written if author == self.tutor.name or self.has(of)))


def _bare(name: str) -> str:
    """Without the accents that a keyboard may lack."""
    return "".join(each for each in unicodedata.normalize("NFKD", folded(name)) if not unicodedata.combining(each))


def overruled(dossier: Dossier, key: str) -> list[Source]:
    """The attachments that say something other than the part's box. The records keep that only in the files."""
    for hand_in in (event.fact for event in dossier.standing.counted[-1:]):
        boxes, *attached = hand_in.pieces
        if boxes.source.name == TYPED and (typed := boxes.file.answers.get(key)):
            read = (each for each in attached if not (each.unread and each.file.is_empty))
            whole = (read_again(dossier.sheet, each, hand_in.issue) for each in read)
            return [each.source for each in whole if each.file.answers.get(key, typed) != typed]
    return []
