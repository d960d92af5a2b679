"""Who is visiting. No route below /u/ is made but through `guarded`.

A link leaves a cookie and leads on to an address without its secret. A launch can rely on no cookie, so its ticket,
which lasts for some hours, is the secret itself.
"""

import hmac
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from generator.render.writer import Writer
from kktsheets.services.access import Person, Role, password_of, signed
from kktsheets.store.portal import access
from kktsheets.system.files import MEGABYTE
from kktsheets.web.http import HEADERS
from kktsheets.web.portal.site import Site, State

MAX_FORM, MAX_UPLOAD = MEGABYTE, 61 * MEGABYTE  # of one request
PRIVATE = HEADERS | {"Cache-Control": "no-store", "X-Robots-Tag": "noindex"}
_A_YEAR = 365 * 24 * 3600


@dataclass(frozen=True)
class Visit:
    site: Site
    state: State
    person: Person
    request: Request
    seal: str  # which each of their forms must carry
    is_launched: bool = False
    form: FormData = field(default_factory=FormData)
    time: datetime = datetime.min  # when the request had arrived in full

    @property
    def home(self) -> str:
        """Addresses are relative, so that all works below any path of a proxy."""
        return "../" * (self.request.scope["path"].count("/") - 3) or "./"

    def address(self, *steps: str, **query: object) -> str:
        asked = urlencode({name: value for name, value in query.items() if value})
        return self.home + "/".join(quote(step, safe="") for step in steps) + (f"?{asked}" if asked else "")

    def given(self, name: str) -> str:
        value = self.form.get(name, self.request.path_params.get(name, self.request.query_params.get(name, "")))
        return value.replace("\r\n", "\n").replace("\0", "") if isinstance(value, str) else ""

    def number(self, name: str) -> int:
        text = self.given(name)
        return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0

    def page(self, writer: Writer, template: str, status: int = 200, **values: Any) -> Response:
        known = {"visit": self, "to": self.address, "home": f"{self.home}../../", "local": self.state.course.local}
        return HTMLResponse(writer.page(template, **known, **values), status)

    def go(self, *steps: str, **query: object) -> Response:
        return RedirectResponse(self.address(*steps, **query), 303)


def _is_same(given: object, right: str) -> bool:
    return hmac.compare_digest(str(given).encode(errors="replace"), right.encode())


def _password(state: State, person: Person) -> str:
    return password_of(state.course, person, access.revocations(state.course, person.key)[person.key])


def _visit(site: Site, request: Request) -> Visit:
    state, ticket = site.state, request.path_params["ticket"]
    secret, is_launched = ticket, False
    if site.guest:
        person = site.guest[1] if _is_same(ticket, site.guest[0]) else None
    elif person := state.handles.get(ticket):
        secret = _password(state, person)
        person = person if _is_same(request.cookies.get(f"kkt-{ticket}"), secret) else None
    else:
        person, is_launched = state.enrolment.people.get(access.in_session(state.course, ticket) or ""), True
    if not person:
        raise HTTPException(403)
    return Visit(site, state, person, request, signed(state.course.settings.secret, "form", secret), is_launched)


def _check_size(request: Request, limit: int) -> None:
    """The server reads no more than the stated length."""
    length = request.headers.get("content-length", "")
    if not (length.isascii() and length.isdigit()) or "transfer-encoding" in request.headers:
        raise HTTPException(411)
    if int(length) > limit:
        raise HTTPException(413)


@asynccontextmanager
async def posted(request: Request, limit: int, max_files: int) -> AsyncIterator[FormData]:
    """Only a POST has a form. The body of any other request is not read."""
    if request.method != "POST":
        yield FormData()
        return
    _check_size(request, limit)
    try:
        async with request.form(max_files=max_files, max_fields=2000) as form:
            yield form
    except ClientDisconnect:
        raise HTTPException(400) from None


def guarded(
    site: Site, role: Role | None, method: str, path: str, handler: Callable[[Visit], Response], limit: int = MAX_FORM
) -> Route:
    async def endpoint(request: Request) -> Response:
        visit = await run_in_threadpool(_visit, site, request)
        if role not in (None, visit.person.role):
            raise HTTPException(404)
        async with posted(request, limit, max_files=30) as form:
            is_own = _is_same(form.get("seal"), visit.seal) and request.headers.get("sec-fetch-site") != "cross-site"
            if method == "POST" and not is_own:
                raise HTTPException(403)
            response = await run_in_threadpool(handler, replace(visit, form=form, time=datetime.now(UTC)))
        for name, value in (PRIVATE | ({} if visit.is_launched else {"X-Frame-Options": "DENY"})).items():
            response.headers.setdefault(name, value)
        return response

    return Route(f"/u/{{ticket}}/{path}", endpoint, methods=[method])


def entrance(site: Site) -> Route:
    def enter(request: Request) -> Response:
        state, (handle, _, password) = site.state, request.path_params["link"].partition(".")
        if not ((person := state.handles.get(handle)) and _is_same(password, _password(state, person))):
            raise HTTPException(403)
        response = RedirectResponse(f"../u/{handle}/", 303, PRIVATE)
        is_local = request.url.hostname in ("127.0.0.1", "localhost")
        is_secure = request.url.scheme == "https" or (site.url.startswith("https:") and not is_local)
        response.set_cookie(f"kkt-{handle}", password, _A_YEAR, secure=is_secure, httponly=True, samesite="lax")
        return response

    return Route("/in/{link}", enter)


def download(data: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    """Whatever it holds, a browser saves it and runs nothing."""
    headers: Mapping[str, str] = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "default-src 'none'; sandbox allow-downloads",
    }
    return Response(data, media_type=media_type, headers=headers)
