"""Arguments that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Language(StrEnum):
    en = "en"
    de = "de"


class ExportTarget(StrEnum):
    moodle = "moodle"
    canvas = "canvas"
    ilias = "ilias"
    moodle_quiz = "moodle-quiz"
    latex = "latex"
    html = "html"


SheetFile = Annotated[Path, Argument(metavar="SHEET.yaml", help="The sheet's file, in a course folder.")]
DataFile = Annotated[
    Path, Argument(metavar="DATA", help="Points as CSV, text, LIBSVM, xlsx, ods or YAML; or a program as YAML.")
]
InLanguage = Annotated[Language, Option(case_sensitive=False, help="The language of the documents.")]
Cost = Annotated[str | None, Option("--C", metavar="NUMBER", help="Solve the soft-margin problem with this C.")]
Kernel = Annotated[
    str | None, Option(metavar="poly:DEGREE,COEF0,GAMMA", help="A polynomial kernel; `poly` is poly:2,1,1.")
]
Who = Annotated[str, Argument(metavar="STUDENT", help="A student's id, or a team's name.")]
Label = Annotated[str | None, Option(metavar="COLUMN", help="The label's column: its heading, or its number from 1.")]
Coordinates = Annotated[
    str | None, Option("--columns", metavar="COLUMNS", help="The coordinates' columns, such as x1,x2 or 2-5.")
]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether a first row of numbers, such as 0,1,2, is the headings.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
