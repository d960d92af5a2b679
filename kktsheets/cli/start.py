"""kktsheets init, simulate and demo"""

from pathlib import Path

from kktsheets.cli import console
from kktsheets.cli.build import build
from kktsheets.cli.grade import grade
from kktsheets.course.folder import Sheet
from kktsheets.output.documents import handout_paths
from kktsheets.output.feedback import feedback_path
from kktsheets.services import simulating, starting
from kktsheets.services.grading import regrade
from kktsheets.services.issuing import Leave
from kktsheets.store.opening import open_issued
from kktsheets.system.notices import counted
from templates import Language


def init(folder: Path, language: Language, last_year: Path | None) -> None:
    if last_year:
        sheets = starting.continue_course(folder, last_year)
    else:
        starting.start_course(folder, language)
        sheets = []
    first = sheets[0].relative_to(folder.resolve()) if sheets else Path("sheets", "week01.yaml")
    console.say(f"Made the course {folder}. Put your students into {folder / 'roster.csv'}, then run:")
    console.say(f"  kktsheets build {folder / first}")
    if last_year:
        console.say("Last year's `due` and `late` are commented out in the sheets.")


def simulate(path: Path, folder: Path, seed: int) -> None:
    count = simulating.simulate(Sheet.open(path), folder, seed, console.WATCHER)
    console.say(f"Wrote {counted(count, 'made-up answer file')} to {folder}.")


def demo(folder: Path, language: Language) -> None:
    starting.start_demo(folder, language)
    path, inbox = folder / "sheets" / "week01.yaml", folder / "inbox"
    console.say(f"$ kktsheets build {path}", "bold cyan")
    build(path, Leave())
    sheet = Sheet.open(path)
    console.say(f"\n$ kktsheets simulate {path} {inbox}", "bold cyan")
    console.say(f"{simulating.simulate(sheet, inbox, 0, console.WATCHER)} made-up students hand in their answers.")
    console.say(f"\n$ kktsheets grade {path} {inbox}", "bold cyan")
    grade(path, [inbox])
    console.say(f"\n$ kktsheets review {path}", "bold cyan")
    console.say(f"A made-up tutor marks {simulating.simulate_tutor(sheet, left=2)} proofs, and leaves the rest to you.")
    results = regrade(open_issued(sheet), console.WATCHER).results
    ranking = sorted((s for s in results if not results[s].provisional), key=lambda s: results[s].marks)
    student = ranking[len(ranking) // 5]  # one with something to learn
    paths = handout_paths(sheet, student)
    console.say("\nOpen these:", "bold")
    console.say(f"  A sheet:              {paths.sheet}")
    console.say(f"  Its worked solution:  {paths.solution}")
    console.say(f"  Its feedback:         {feedback_path(sheet, student)}")
    console.say(f"  The class report:     {sheet.out / 'report.html'}")
