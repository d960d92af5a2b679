"""kktsheets grade"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from generator.render.writer import plain
from generator.stored import Json
from kktsheets import console
from kktsheets.course.folder import Sheet
from kktsheets.course.issuing import differences
from kktsheets.course.records import FORMAT, Submissions, Totals
from kktsheets.files import json_lines, write
from kktsheets.intake.receive import receive
from kktsheets.marking import Marker
from kktsheets.output.report import Tally, report
from kktsheets.tables import csv_bytes


def grade(path: Path, paths: Sequence[Path] = (), student: str | None = None) -> None:
    sheet = Sheet.open(path)
    with sheet.records.locked():
        marker = Marker(sheet)
        if change := next(differences(sheet, marker.issued), None):
            console.warn(f"Grading what was issued, although {change}.")
        if paths:
            receive(sheet, marker.issued, marker.directory, paths, student and marker.directory.require(student))
            marker.submissions = sheet.records.load(Submissions)
        results = publish(marker)
    _summary(marker, results)


def publish(marker: Marker) -> dict[str, Json]:
    """Write marks, feedback and report, and say whose marks moved. The caller holds the lock."""
    sheet, results = marker.sheet, marker.results(with_feedback=True)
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
    before, now = (sheet.records.load(Totals).students, {student: entry["marks"] for student, entry in results.items()})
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


def _summary(marker: Marker, results: Mapping[str, Json]) -> None:
    sheet, tally, writer = marker.sheet, Tally.of(list(results.values())), marker.style.writer()
    mean = f", on average {tally.mean:.1f} of {float(sum(marker.totals)):g} marks" if tally.mean is not None else ""
    console.say(f"{sheet.name}: {console.counted(len(results), 'student')} graded{mean}.", "bold")
    if tally.conditions:
        rows = ((plain(writer.say(f"condition.{name}")), count) for name, count in tally.conditions.most_common())
        console.table(["Condition got wrong", "Students"], rows)
    if tally.mistakes:
        rows = ((plain(writer.title(f"mistake.{name}")), count) for name, count in tally.mistakes.most_common(5))
        console.table(["Commonest mistakes", "Students"], rows)
    if marker.missing:
        console.say(f"Missing ({len(marker.missing)}): {console.some(marker.missing)}")
    if unassigned := list(marker.submissions.unassigned):
        console.warn(f"Not graded ({len(unassigned)}): {console.some(unassigned, 5)}. Assign one with --student ID.")
    if provisional := [student for student, entry in results.items() if entry["provisional"]]:
        console.warn(
            f"Provisional ({len(provisional)}): {console.some(provisional)}. Decide with: kktsheets review {sheet.path}"
        )
    console.say(f"In {sheet.out}: grades.csv, results.json, report.html, feedback/")
