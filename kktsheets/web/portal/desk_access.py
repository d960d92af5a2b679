"""What of a sheet a tutor may reach."""

from starlette.exceptions import HTTPException

from kktsheets.services.desk import Desk
from kktsheets.store.facts import Event, HandIn
from kktsheets.store.view import View
from kktsheets.web.portal.guard import Visit


def desk_of(visit: Visit) -> Desk:
    if not (queue := visit.state.queues.get(visit.given("sheet"))):
        raise HTTPException(404)
    return Desk(queue, visit.person)


def subject_of(visit: Visit, desk: Desk) -> tuple[View, Event[HandIn] | None]:
    """Every route about one case begins with this. The event is there if the case is a file of unknown owner."""
    subject = visit.given("of")
    if desk.has(subject):
        return View(desk.sheet, subject), None
    view = View(desk.sheet, "")
    if not (event := next((each for each in desk.unowned(view) if f"#{each.number}" == subject), None)):
        raise HTTPException(404)
    return view, event
