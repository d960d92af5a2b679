"""The portal's routes, and its start."""

import secrets
import threading
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from generator.errors import InputError
from kktsheets.services.access import Person
from kktsheets.services.handing_in import Refused
from kktsheets.system.notices import warning
from kktsheets.web.http import Ready, asset, listening, run
from kktsheets.web.portal import answering, desk_actions, desk_files, desk_pages, launching, results
from kktsheets.web.portal.desk_actions import acting
from kktsheets.web.portal.guard import MAX_UPLOAD, PRIVATE, Visit, entrance, guarded
from kktsheets.web.portal.site import Log, Site
from kktsheets.web.portal.upkeep import Upkeep

_OF_STUDENTS = (
    ("GET", "", answering.sheet),
    ("GET", "sheet.pdf", answering.sheet_file),
    ("POST", "draft", answering.save),
    ("GET", "file", answering.own_file),
    ("GET", "check", answering.check),
    ("POST", "hand-in", answering.hand_in),
    ("GET", "receipt", answering.receipt),
    ("GET", "feedback", results.feedback),
    ("GET", "feedback.pdf", results.feedback_file),
    ("GET", "solution", results.solution),
    ("GET", "solution.pdf", results.solution_file),
    ("POST", "query", results.query),
)
_OF_TUTORS = (
    ("GET", "", desk_pages.queue),
    ("GET", "case", desk_pages.case),
    ("GET", "file", desk_files.file),
    ("POST", "next", desk_actions.next_case),
    ("POST", "decide", acting(desk_actions.decision)),
    ("POST", "try", desk_actions.trial),
    ("POST", "rule", acting(desk_actions.rule)),
    ("POST", "reply", acting(desk_actions.reply)),
    ("POST", "undo", desk_actions.undo),
)


def _home(visit: Visit) -> Response:
    return answering.home(visit) if visit.person.role == "student" else desk_pages.home(visit)


def application(site: Site) -> Starlette:
    writer = site.state.course.style().writer("html")

    def trouble(request: Request, error: Exception) -> Response:
        """It names nothing of the course, as the visitor may be anyone."""
        if isinstance(error, HTTPException):
            status, why = error.status_code, str(error.status_code if error.status_code in (403, 404, 413) else 400)
        elif isinstance(error, Refused):
            status, why = 403 if str(error) == "not-released" else 409, str(error)
        else:
            site.log(warning(f"A request has failed: {error}"))
            status, why = 503, "fault"
        return HTMLResponse(writer.page("portal.trouble", why=why), status, PRIVATE)

    routes: list[Route] = [
        guarded(site, None, "GET", "", _home),
        guarded(site, "student", "POST", "sheets/{sheet}/", answering.submit, MAX_UPLOAD),
        *(guarded(site, "student", method, f"sheets/{{sheet}}/{path}", each) for method, path, each in _OF_STUDENTS),
        *(guarded(site, "tutor", method, f"desk/{{sheet}}/{path}", each) for method, path, each in _OF_TUTORS),
        *(asset(writer, name) for name in ("style.css", "portal.css", "drawing.js", "portal.js", "desk.js")),
        *([] if site.guest else [entrance(site), *launching.routes(site)]),
        Route("/", lambda request: trouble(request, HTTPException(403))),
    ]
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys((HTTPException, InputError, OSError), trouble))
    app.router.redirect_slashes = False  # its redirects would lose a proxy's path
    return app


def serve(root: Path, host: str, port: int, ready: Ready, log: Log, guest: Person | None = None) -> None:
    """For a `guest`, the address is their own, and nobody else can enter."""
    ticket = secrets.token_urlsafe(24)
    with listening(host, port) as (listener, address):
        site = Site(root, address, log, (ticket, guest) if guest else None)
        upkeep = Upkeep(site)
        try:
            app = application(site)
            threading.Thread(target=upkeep.run, daemon=True).start()
            ready(f"{address}/u/{ticket}/" if guest else f"{address}/")
            run(app, listener)
        finally:
            upkeep.stop.set()
            site.close()
            if not guest:
                upkeep.finish()
