"""The routes by which an LMS signs its users in."""

from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from generator.errors import InputError
from kktsheets.lms.lti.launch import Verifier, sign_in_address
from kktsheets.lms.lti.registration import own_key
from kktsheets.services.lti import sheet_named
from kktsheets.store.portal import access, platforms
from kktsheets.system.notices import warning
from kktsheets.web.portal.guard import MAX_FORM, PRIVATE, posted
from kktsheets.web.portal.site import Site


def routes(site: Site) -> list[Route]:
    verifier = Verifier()

    def login(asked: dict[str, str]) -> Response:
        return RedirectResponse(sign_in_address(site.state.course, asked, site.url), 302, PRIVATE)

    def launch(asked: dict[str, str]) -> Response:
        state = site.state
        if "error" in asked:
            raise InputError(f"the LMS has answered {asked['error']!r:.80}")
        launched = verifier.launch(state.course, asked.get("state", ""), asked.get("id_token", ""))
        person = state.enrolment.person_for(launched.platform.issuer, launched.user)
        if launched.platform not in platforms.platforms(state.course):  # only now, so that no stranger settles it
            platforms.save_platform(state.course, launched.platform)
        sheet = sheet_named(launched.sheet, state.sheets) or launched.sheet
        if sheet and sheet not in state.sheets:
            site.log(warning(f"An activity asks for the sheet {sheet!r:.80}, which has not been built."))
        if (item := launched.line_item(sheet)) and item not in platforms.line_items(state.course):
            platforms.save_line_item(state.course, item)
        is_there = sheet in state.sheets and (person.role == "tutor" or state.student_on(sheet, person))
        below = f"{'desk' if person.role == 'tutor' else 'sheets'}/{quote(sheet, safe='')}/" if is_there else ""
        return RedirectResponse(f"../u/{access.open_session(state.course, person.key)}/{below}", 303, PRIVATE)

    async def step(request: Request) -> Response:
        async with posted(request, MAX_FORM, max_files=0) as form:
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
