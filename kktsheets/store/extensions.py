"""Who has more time. It belongs to students, and a team has that of the member who has most."""

from collections.abc import Iterable
from datetime import datetime

from kktsheets.store.facts import Event, Extension, Fact, Move
from kktsheets.store.issued import Issued


def granted(issued: Issued, events: Iterable[Event[Fact]]) -> dict[str, datetime]:
    """By student. A team that one of them leaves keeps the time that it had through them."""
    until: dict[str, datetime] = {}
    for fact in (event.fact for event in events if not event.is_withdrawn):
        if isinstance(fact, Extension):
            whose = fact.assignment or ""
            students = map(issued.bearer, fact.students) if fact.students else issued.workers(whose)
            until |= dict.fromkeys((*students, *issued.former.get(whose, ())), fact.until)
        elif isinstance(fact, Move) and (theirs := until.get(issued.bearer(fact.student))):
            until |= {mate: max(theirs, until.get(mate, theirs)) for mate in map(issued.bearer, fact.staying)}
    return until
