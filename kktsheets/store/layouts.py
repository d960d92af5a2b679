"""records/<sheet>/layouts.json: where the answer boxes are on all that may have been printed."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from kktsheets.course.paper import Layout, PageCode
from kktsheets.store.issued import damaged
from kktsheets.store.records import Locked, Records
from kktsheets.system.files import write

_LAYOUTS = TypeAdapter(dict[str, Layout])


def _path(records: Records) -> Path:
    return records.folder / "layouts.json"


def name_of(page: PageCode) -> str:
    return f"{page.code} {page.layout}"


def load(records: Records) -> Mapping[str, Layout]:
    try:
        return _LAYOUTS.validate_json(_path(records).read_bytes()) if _path(records).exists() else {}
    except ValidationError as error:
        raise damaged(_path(records), error.errors()[0]["msg"]) from None


def add(locked: Locked, layouts: Iterable[tuple[str, Layout]]) -> None:
    """Each with its variant's code."""
    known = load(locked.records)
    new = {name_of(PageCode(code, layout.id, 0, 0)): layout for code, layout in layouts}
    if new.keys() - known.keys():
        write(_path(locked.records), _LAYOUTS.dump_json({**known, **new}), durable=True)
