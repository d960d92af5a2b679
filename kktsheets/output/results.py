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
        "excused": view.excused,
        "not_graded": view.not_graded,
    }
    return json_lines(content)


def grade_rows(view: View, results: Mapping[str, Result]) -> Iterator[list[object]]:
    sheet, missing = view.sheet, set(view.missing)
    keys = list(dict.fromkeys([*sheet.slots.by_key, *(key for result in results.values() for key in result.parts)]))
    notes = {student: _note(result) for student, result in results.items() if _note(result)}
    notes |= {s: "; ".join(filter(None, (f"excused: {why}", notes.get(s)))) for s, why in view.excused.items()}
    further = {"team": {s: sheet.issued.called(team) for s, team in sheet.issued.teams.items()}, "note": notes}
    yield [
        "id",
        "name",
        "email",
        "group",
        "status",
        "marks",
        "max_marks",
        *keys,
        *(name for name in further if further[name]),
    ]
    for student in sheet.directory.students.values():
        person: list[object] = [student.id, student.name, student.email, student.group]
        note = [column.get(student.id) for column in further.values() if column]
        if result := results.get(student.id):
            decided = {key: part.marks for key, part in result.parts.items() if part.status != "review"}
            status = "provisional" if result.provisional else "final"
            yield [*person, status, result.marks, result.max_marks, *map(decided.get, keys), *note]
        elif student.id in missing or student.id in view.excused:
            status = "missing" if student.id in missing else "excused"
            yield [*person, status, None, float(sheet.total), *[None] * len(keys), *note]


def _note(result: Result) -> str:
    notes = {"simulated": result.simulated, f"late: {result.deduction:g} deducted": result.deduction}
    notes |= {f"to mark by hand: {', '.join(result.to_mark)}": bool(result.to_mark)}
    notes |= {f"a hand-in waits: {reason}": True for reason in result.waiting}
    return "; ".join(note for note, applies in notes.items() if applies)
