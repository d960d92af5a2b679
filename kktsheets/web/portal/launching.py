"""The routes by which an LMS signs its users in."""

from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from generator.errors import InputError
from kktsheets.lms.lti.launch import Launch, Verifier, sign_in_address
from kktsheets.lms.lti.registration import own_key
from kktsheets.store.portal import access, platforms
from kktsheets.system.notices import warning
from kktsheets.system.tables import squeezed
from kktsheets.web.portal.guard import MAX_FORM, PRIVATE, check_size
from kktsheets.web.portal.site import Site, State


def routes(site: Site) -> list[Route]:
    verifier = Verifier()

    def login(asked: dict[str, str]) -> Response:
        return RedirectResponse(sign_in_address(site.state.course, asked, site.url), 302, PRIVATE)

    def launch(asked: dict[str, str]) -> Response:
        state = site.state
        launched = verifier.launch(state.course, asked.get("state", ""), asked.get("id_token", ""))
        person, sheet = state.enrolment.person_for(launched.platform.issuer, launched.user), _sheet(state, launched)
        if item := launched.line_item(sheet):
            platforms.save_line_item(state.course, item)
        is_there = sheet in state.sheets and (person.role == "tutor" or state.student_on(sheet, person))
        below = f"{'desk' if person.role == 'tutor' else 'sheets'}/{quote(sheet, safe='')}/" if is_there else ""
        return RedirectResponse(f"../u/{access.open_session(state.course, person.key)}/{below}", 303, PRIVATE)

    async def step(request: Request) -> Response:
        if request.method == "POST":
            check_size(request, MAX_FORM)
        async with request.form(max_files=0) as form:
            asked = {name: str(value) for name, value in (*request.query_params.items(), *form.items())}
        try:
            return await run_in_threadpool(launch if request.url.path.endswith("launch") else login, asked)
        except InputError as error:
            site.log(warning(f"A launch was refused: {error}."))
            page = site.state.course.style().writer("html").page("portal.no-launch", why=str(error))
            return HTMLResponse(page, 403, PRIVATE)

    def keys(request: Request) -> Response:
        return JSONResponse({"keys": [own_key(site.state.course).as_dict(private=False)]})

    return [
        Route("/lti/login", step, methods=["GET", "POST"]),
        Route("/lti/launch", step, methods=["POST"]),
        Route("/lti/keys", keys),
    ]


def _sheet(state: State, launched: Launch) -> str:
    """That of the custom parameter, though it may not be built yet. Empty for an activity of the whole course."""
    return next((name for name in state.sheets if squeezed(name) == squeezed(launched.sheet)), launched.sheet)
