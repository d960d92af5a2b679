"""The practice page's routes, on Starlette and Uvicorn. Worker processes do the typesetting."""

import asyncio
import json
import re
import secrets
from collections.abc import Callable
from concurrent.futures import Executor

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from generator.errors import InputError
from kktsheets.course.folder import Sheet
from kktsheets.services.proofreading import check_texts
from kktsheets.system.files import MEGABYTE
from kktsheets.system.workers import cores, pool
from kktsheets.web.http import HEADERS, Ready, asset, listening, run
from kktsheets.web.practice import Practice

MAX_ANSWERS = 32_000  # bytes
MAX_FILE = 2 * MEGABYTE


def application(practice: Practice, executor: Executor | None) -> Starlette:
    async def computed(function: Callable[..., str], *arguments: object) -> Response:
        content = await asyncio.get_running_loop().run_in_executor(executor, function, *arguments)
        return HTMLResponse(content, headers=HEADERS)

    def variant(request: Request) -> tuple[int, str]:
        number, token = request.path_params["number"], request.path_params.get("token", "0")
        if not (1 <= number <= len(practice.requests) and re.fullmatch("[0-9a-f]{1,32}", token)):
            raise HTTPException(404)
        return number, token

    async def index(request: Request) -> Response:
        return await computed(practice.index)

    async def fresh(request: Request) -> Response:
        return RedirectResponse(f"{variant(request)[0]}/{secrets.token_hex(6)}", 303)

    async def exercise(request: Request) -> Response:
        return await computed(practice.exercise, *variant(request))

    async def action(request: Request) -> Response:
        actions = {"read": practice.reading, "check": practice.check, "solution": practice.solution}
        if request.path_params["action"] not in actions or not practice.is_sampled(variant(request)[0]):
            raise HTTPException(404)
        return await computed(actions[request.path_params["action"]], *variant(request), await _answers(request))

    async def file(request: Request) -> Response:
        return await computed(
            practice.try_file, request.query_params.get("name", "")[-200:], await _body(request, MAX_FILE)
        )

    routes = [
        Route("/", index),
        Route("/exercise/{number:int}", fresh),
        Route("/exercise/{number:int}/{token}", exercise),
        Route("/exercise/{number:int}/{token}/{action}", action, methods=["POST"]),
        Route("/file", file, methods=["POST"]),
        *(asset(practice.style.writer("html"), name) for name in ("style.css", "drawing.js", "practice.js")),
    ]
    return Starlette(routes=routes)


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"The limit is {limit:,} bytes.")
    return bytes(body)


async def _answers(request: Request) -> dict[str, str]:
    try:
        answers = json.loads(await _body(request, MAX_ANSWERS))
    except (ValueError, RecursionError):
        answers = None
    if not isinstance(answers, dict) or not all(isinstance(text, str) for text in answers.values()):
        raise HTTPException(400, "Expected a JSON object of part names and texts.")
    return answers


def _warm_up(practice: Practice) -> None:
    for number in range(1, len(practice.requests) + 1):
        try:
            practice.exercise(number, "0")
            if practice.is_sampled(number):
                practice.check(number, "0", {slot.name: "1" for slot in practice.slots.by_exercise[number]})
        except InputError as error:
            raise InputError(f"exercise {number}: {error}") from None


def serve(sheet: Sheet, host: str, port: int, ready: Ready) -> None:
    check_texts(sheet)
    practice = Practice(sheet.style, tuple(sheet.settings.exercises))
    with listening(host, port) as (listener, address), pool(cores()) as executor:
        list(executor.map(_warm_up, [practice] * cores()))
        ready(f"{address}/")
        run(application(practice, executor), listener)
