"""results.json and grades.csv"""

from collections.abc import Iterator, Mapping

from kktsheets.course.folder import FORMAT
from kktsheets.store.results import Result
from kktsheets.store.view import View
from kktsheets.system.files import json_lines


def results_json(view: View, results: Mapping[str, Result]) -> str:
    content = {
        "format": FORMAT,
        "sheet": view.sheet.name,
        "students": {student: result.to_json() for student, result in results.items()},
        "missing": view.missing,
        "not_graded": {name: entry["reason"] for name, entry in view.submissions.unassigned.items()},
    }
    return json_lines(content)


def grade_rows(view: View, results: Mapping[str, Result]) -> Iterator[list[object]]:
    keys, missing = list(view.slots.by_key), set(view.missing)
    yield ["id", "name", "email", "group", "status", "marks", "max_marks", *keys]
    for student in view.directory.students.values():
        person: list[object] = [student.id, student.name, student.email, student.group]
        if result := results.get(student.id):
            parts = [None if part.status == "review" else part.marks for part in result.parts.values()]
            yield [*person, "provisional" if result.provisional else "final", result.marks, result.max_marks, *parts]
        elif student.id in missing:
            yield [*person, "missing", None, float(sum(view.totals)), *[None] * len(keys)]
