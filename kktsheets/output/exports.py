"""out/<sheet>/export/ holds nothing that is out of date: each folder is stamped with what it was made from."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from kktsheets.course.folder import Course, Sheet
from kktsheets.output.stamps import look
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.results import Result
from kktsheets.system.files import digest, write
from kktsheets.system.notices import Notice

Results = Mapping[str, Result] | None


def _made_from(sheet: Sheet, results: Results) -> dict[str, str]:
    stamps = {"settings": digest(look(sheet.style_as_set), [each.as_set for each in sheet.settings.exercises])}
    if isinstance(sheet, IssuedSheet):
        stamps["issued"] = digest(sheet.records.issued_path().read_bytes())
    if results is not None:
        stamps["marks"] = digest({student: result.to_json() for student, result in results.items()})
    return stamps


def _stamp_path(sheet: Sheet, name: str) -> Path:
    return sheet.out / f".export-{name}.json"


def _stamp(sheet: Sheet, name: str) -> dict[str, str]:
    with suppress(OSError, ValueError):
        return dict(json.loads(_stamp_path(sheet, name).read_bytes()))
    return {"settings": "unknown"}


def _is_stale(sheet: Sheet, name: str, today: Mapping[str, str]) -> bool:
    return any(today.get(what, stamp) != stamp for what, stamp in _stamp(sheet, name).items())


def export_folder(sheet: Sheet, name: str, results: Results = None) -> Path:
    """Ready to be written to, with nothing in it that is out of date."""
    folder, today = sheet.course.private_folder("out") / sheet.name / "export" / name, _made_from(sheet, results)
    if _is_stale(sheet, name, today):
        shutil.rmtree(folder, ignore_errors=True)
    write(_stamp_path(sheet, name), json.dumps((_stamp(sheet, name) if folder.exists() else {}) | today))
    return folder


def prune(sheet: IssuedSheet, results: Results = None) -> Iterator[Notice]:
    folders = sorted(path for path in sheet.out.glob("export/*") if path.is_dir())
    today = _made_from(sheet, results) if folders else {}
    for folder in (folder for folder in folders if _is_stale(sheet, folder.name, today)):
        shutil.rmtree(folder)
        yield Notice(f"Removed {folder}, which is out of date now. Export again if you need it.")


def remove_gradebook(course: Course) -> Iterator[Notice]:
    if files := [path for suffix in ("csv", "xlsx") if (path := course.root / "out" / f"gradebook.{suffix}").exists()]:
        for path in files:
            path.unlink()
        yield Notice("Removed the gradebook, which is out of date now. Run `kktsheets gradebook` again.")
