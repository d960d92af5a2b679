"""results.json and grades.csv"""

from collections.abc import Iterator, Mapping

from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import json_lines

_FORMAT = 1  # of results.json, which has only gained fields


def results_json(view: View, results: Mapping[str, Result]) -> str:
    content = {
        "format": _FORMAT,
        "sheet": view.sheet.name,
        "students": {student: result.to_json() for student, result in results.items()},
        "missing": view.missing,
        "not_graded": view.not_graded,
    }
    return json_lines(content)


def grade_rows(view: View, results: Mapping[str, Result]) -> Iterator[list[object]]:
    sheet, missing = view.sheet, set(view.missing)
    keys = list(dict.fromkeys([*sheet.slots.by_key, *(key for result in results.values() for key in result.parts)]))
    notes = {student: _note(result) for student, result in results.items() if _note(result)}
    yield ["id", "name", "email", "group", "status", "marks", "max_marks", *keys, *(["note"] if notes else [])]
    for student in sheet.directory.students.values():
        person: list[object] = [student.id, student.name, student.email, student.group]
        note = [notes.get(student.id)] if notes else []
        if result := results.get(student.id):
            decided = {key: part.marks for key, part in result.parts.items() if part.status != "review"}
            status = "provisional" if result.provisional else "final"
            yield [*person, status, result.marks, result.max_marks, *map(decided.get, keys), *note]
        elif student.id in missing:
            yield [*person, "missing", None, float(sheet.total), *[None] * len(keys), *note]


def _note(result: Result) -> str:
    notes = {"simulated": result.simulated, f"late: {result.deduction:g} deducted": result.deduction}
    notes |= {f"a hand-in waits: {reason}": True for reason in result.waiting}
    return "; ".join(note for note, applies in notes.items() if applies)
