"""kktsheets grade"""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from generator.render.plain import plain
from generator.stored import Json
from kktsheets import console
from kktsheets.course.folder import Sheet
from kktsheets.course.issuing import differences
from kktsheets.intake.receive import receive
from kktsheets.marking import Marker
from kktsheets.output.report import Tally
from kktsheets.output.results import publish


def grade(path: Path, paths: Sequence[Path] = (), student: str | None = None) -> None:
    sheet = Sheet.open(path)
    with sheet.records.locked():
        marker = Marker(sheet)
        if change := next(differences(sheet, marker.issued), None):
            console.warn(f"Grading what was issued, although {change}.")
        if paths:
            receive(marker, paths, student and marker.directory.require(student))
        results = publish(marker)
    _summary(marker, results)


def _summary(marker: Marker, results: Mapping[str, Json]) -> None:
    sheet, tally, writer = marker.sheet, Tally.of(list(results.values())), marker.style.writer()
    mean = ""
    if tally.mean is not None:
        among = f" among the {len(tally.marks)} with final marks" * (len(tally.marks) < len(results))
        mean = f", on average {tally.mean:.1f} of {float(sum(marker.totals)):g} marks{among}"
    console.say(f"{sheet.name}: {console.counted(len(results), 'student')} graded{mean}.", "bold")
    if tally.conditions:
        rows = ((plain(writer.say(f"condition.{name}")), count) for name, count in tally.conditions.most_common())
        console.table(["Condition broken or misjudged", "Students"], rows)
    if tally.mistakes:
        rows = ((plain(writer.first_line(f"mistake.{name}")), count) for name, count in tally.mistakes.most_common(5))
        console.table(["Commonest mistakes", "Students"], rows)
    if marker.missing:
        console.say(f"Missing ({len(marker.missing)}): {console.some(marker.missing)}")
    if unassigned := list(marker.submissions.unassigned):
        console.warn(
            f"Not graded ({len(unassigned)}): {console.some(unassigned, 5)}. Mend the id, or use --student ID."
        )
    parts = (part for entry in results.values() for part in entry["parts"].values())
    for fault, count in Counter(part["evidence"] for part in parts if part["basis"] == "fault").most_common(3):
        console.warn(f"A fault in a template or in kktsheets sent {console.counted(count, 'part')} to review: {fault}")
    if provisional := [student for student, entry in results.items() if entry["provisional"]]:
        console.warn(
            f"Provisional ({len(provisional)}): {console.some(provisional)}. Decide with: kktsheets review {sheet.path}"
        )
    console.say(f"In {sheet.out}: grades.csv, results.json, report.html, feedback/")
