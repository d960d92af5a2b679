"""The files that `grade` makes: marks, feedback and report."""

from collections.abc import Iterator, Mapping

from generator.stored import Json
from kktsheets import console
from kktsheets.course.records import FORMAT, Totals
from kktsheets.files import json_lines, write
from kktsheets.marking import Marker
from kktsheets.output.assessment import assess
from kktsheets.output.report import report
from kktsheets.output.spreadsheets import csv_bytes


def publish(marker: Marker) -> dict[str, Json]:
    """Write marks, feedback and report, and say whose marks moved. The caller holds the lock."""
    sheet, results = marker.sheet, assess(marker, with_feedback=True)
    unassigned = {name: entry["reason"] for name, entry in marker.submissions.unassigned.items()}
    content = {
        "format": FORMAT,
        "sheet": sheet.name,
        "students": results,
        "missing": marker.missing,
        "not_graded": unassigned,
    }
    write(sheet.out / "results.json", json_lines(content))
    write(sheet.out / "grades.csv", csv_bytes(_grades(marker, results)))
    write(sheet.out / "report.html", report(marker, results))
    before = sheet.records.load(Totals).students
    now = {student: entry["marks"] for student, entry in results.items()}
    for student, marks in now.items():
        if before.get(student, marks) != marks:
            console.say(f"Marks moved for {student}: {before[student]:g} → {marks:g} ({marks - before[student]:+.4g})")
    sheet.records.save(Totals(now))
    return results


def _grades(marker: Marker, results: Mapping[str, Json]) -> Iterator[list[object]]:
    keys, missing = list(marker.slots.by_key), set(marker.missing)
    yield ["id", "name", "email", "group", "status", "marks", "max_marks", *keys]
    for student in marker.directory.students.values():
        person: list[object] = [student.id, student.name, student.email, student.group]
        if entry := results.get(student.id):
            parts = [None if part["status"] == "review" else part["marks"] for part in entry["parts"].values()]
            yield [
                *person,
                "provisional" if entry["provisional"] else "final",
                entry["marks"],
                entry["max_marks"],
                *parts,
            ]
        elif student.id in missing:
            yield [*person, "missing", None, float(sum(marker.totals)), *[None] * len(keys)]
