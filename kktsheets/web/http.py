"""What all our servers have in common: their headers, their assets, and how they listen."""

import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from generator.errors import InputError
from generator.render.writer import Writer

_MAX_CONNECTIONS = 1000
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'"
)
HEADERS = {"Content-Security-Policy": _POLICY, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
_TYPES = {"css": "text/css", "js": "text/javascript"}
Ready = Callable[[str], None]  # is told the address


def asset(writer: Writer, name: str) -> Route:
    content, media_type = writer.page(f"{name}.j2"), _TYPES[name.rpartition(".")[2]]
    return Route(f"/{name}", lambda request: Response(content, media_type=media_type, headers=HEADERS))


@contextmanager
def listening(host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    """With its address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_MAX_CONNECTIONS)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}. Try another --port") from None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the workers are shut down in order
    with listener:
        yield listener, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def run(application: ASGIApp, listener: socket.socket) -> None:
    """With no log of requests, since their addresses may hold tokens."""
    config = uvicorn.Config(application, log_level="warning", access_log=False, limit_concurrency=_MAX_CONNECTIONS)
    uvicorn.Server(config).run([listener])
