"""Reading and writing files safely."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

from bs4 import UnicodeDammit

from generator.errors import InputError

MEGABYTE = 1_000_000
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def read_limited(path: Path, limit: int) -> bytes:
    if not path.is_file():
        raise InputError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    if path.stat().st_size > limit:
        raise InputError(f"{path} is over the limit of {limit / MEGABYTE:g} MB")
    return path.read_bytes()


def decode(data: bytes) -> str:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return text


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[BinaryIO]:
    """The file is replaced whole or not at all. If `durable`, that holds across a power cut too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Records may be written by several at once. Outputs are made under a lock, and the next run reuses the name.
    unique = f".{uuid4().hex}" if durable else ""
    partial = path.with_name(f".{path.name}{unique}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        try:
            partial.replace(path)
        except PermissionError:  # Windows lets nobody replace a file that is open
            raise InputError(
                f"{path} cannot be replaced. If it is open, as in Excel, close it and run this again"
            ) from None
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, content: bytes | str, durable: bool = False) -> None:
    with replacing(path, durable) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)


def json_lines(content: dict[str, Any]) -> str:
    """JSON with one line for each student: quick to write, and easy to search and compare."""

    def compact(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def spread(value: Any) -> str:
        if not value or not isinstance(value, dict):
            return compact(value)
        return "{\n" + ",\n".join(f"  {compact(key)}: {compact(item)}" for key, item in value.items()) + "\n }"

    return "{\n" + ",\n".join(f" {compact(key)}: {spread(value)}" for key, value in content.items()) + "\n}\n"


def digest(*things: object) -> str:
    data = things[0] if isinstance(things[0], bytes) else json.dumps(things, default=repr, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:20]


def safe_name(text: str) -> str:
    """One harmless file name on every system. Different texts give different names."""
    name = re.sub(r"[^\w@+.-]|^[.-]|\.$", lambda m: "".join(f"%{b:02X}" for b in m[0].encode(errors="replace")), text)
    if _RESERVED.match(name):
        name = f"%{ord(name[0]):02X}{name[1:]}"
    return name if len(name.encode()) <= 120 else f"{name[:20]}~{digest(text)}"
