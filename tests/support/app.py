"""The command line, and a course folder to run it on."""

import csv
import io
import json
import re
import shutil
import sys
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pypdfium2

from kktsheets.cli import main

CASES = Path(__file__).parents[1] / "cases"
COMMAND = [sys.executable, "-m", "kktsheets"]


def run(*arguments, status=0, typing=""):
    """Run the command line in this process; return all that it printed."""
    printed = io.StringIO()
    with patch.multiple(sys, argv=["kktsheets", *map(str, arguments)], stdin=io.StringIO(typing)):
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                main()
        except SystemExit as end:
            assert (end.code or 0) == status, printed.getvalue()
    return printed.getvalue()


def pdf_text(source):
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(source))


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def exported(course, lms, name):
    data = (course.out / "export" / lms / name).read_bytes()
    if name.endswith(".csv"):
        return list(csv.reader(io.StringIO(data.decode())))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@dataclass
class Course:
    root: Path
    name: str = "week01"  # of the sheet

    @property
    def sheet(self):
        return self.root / "sheets" / f"{self.name}.yaml"

    @property
    def out(self):
        return self.root / "out" / self.name

    @property
    def records(self):
        return self.root / "records" / self.name

    def key(self, student, **changes):
        """A student's key as text. `alpha="0"` replaces that part's answer."""
        text = (self.out / "staff" / "key" / f"{student}.txt").read_text(encoding="utf-8")
        for name, value in changes.items():
            text = re.sub(rf"(?m)^(\d+\.{name} = ).*", lambda m, value=value: m[1] + value, text)
        return text

    def bare(self, student, **changes):
        """The same without its code, as the first release wrote it."""
        return re.sub(r"(?m)^code: .*\n", "", self.key(student, **changes))

    def with_sheet(self, text, name="hw"):
        """The same course, at another sheet, which is built."""
        other = Course(self.root, name)
        run("build", other.put(f"sheets/{name}.yaml", text))
        return other

    def handout(self, student):
        return pdf_text(self.out / "handout" / student / "sheet.pdf")

    def feedback(self, student):
        return " ".join(pdf_text(self.out / "feedback" / f"{student}.pdf").split())

    def keys(self, sheet=None):
        """A folder in which everyone has handed in their key."""
        sheet = sheet or self.name
        return shutil.copytree(
            self.root / "out" / sheet / "staff" / "key", self.root / f"keys-{sheet}", dirs_exist_ok=True
        )

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.put(name, text.replace(old, new))

    def table(self, name):
        return list(csv.DictReader(io.StringIO((self.root / "out" / name).read_text(encoding="utf-8-sig"))))

    def gradebook(self, *options):
        run("gradebook", self.root, *options)
        return {row["id"]: row for row in self.table("gradebook.csv")}

    def events(self, what):
        """The numbers of the log's lines that hold this text."""
        return [line.split()[0] for line in run("log", self.sheet).splitlines() if what in line]

    @property
    def marks(self):
        """Provisional ones as text."""
        return {s: f"{e['marks']:g}?" if e["provisional"] else e["marks"] for s, e in self.results.items()}

    def issued(self, student, position):
        return json.loads((self.records / "issued.json").read_bytes())["students"][student][position]

    def answers(self, student):
        return dict(re.findall(r"(?m)^(\d+\.\w+) = (.*)", self.key(student)))

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def grade(self, files=None, folder="inbox"):
        """Hand in `files`, a dict of names and contents, and grade."""
        for name, content in (files or {}).items():
            self.put(f"{folder}/{name}", content)
        return run("grade", self.sheet, *([self.root / folder] if files else []))

    @property
    def results(self):
        return json.loads((self.out / "results.json").read_bytes())["students"]

    def statuses(self, student):
        """The parts that are not simply correct."""
        parts = self.results[student]["parts"]
        return {key: part["status"] for key, part in parts.items() if part["status"] != "correct"}
