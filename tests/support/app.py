"""The command line, and a course folder to run it on."""

import io
import json
import re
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


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@dataclass
class Course:
    root: Path

    @property
    def sheet(self):
        return self.root / "sheets" / "week01.yaml"

    @property
    def out(self):
        return self.root / "out" / "week01"

    @property
    def records(self):
        return self.root / "records" / "week01"

    def key(self, student, **changes):
        """A student's key as text. `alpha="0"` replaces that part's answer."""
        text = (self.out / "staff" / "key" / f"{student}.txt").read_text(encoding="utf-8")
        for name, value in changes.items():
            text = re.sub(rf"(?m)^(\d+\.{name} = ).*", lambda m, value=value: m[1] + value, text)
        return text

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
