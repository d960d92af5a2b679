"""Which course, sheet and issue a file answers. Its code decides; without one, its `sheet:` and `issue:` lines."""

import re
from difflib import SequenceMatcher

from graders.answer_file import AnswerFile
from kktsheets.course.codes import is_intact, tidied
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Origin, Piece
from kktsheets.system.tables import squeezed


def origins(sheet: IssuedSheet, file: AnswerFile) -> list[Origin]:
    """Those of its codes that are this sheet's."""
    return list(dict.fromkeys(filter(None, (_origin(sheet, tidied(code), file) for code in file.codes))))


def versions_in(sheet: IssuedSheet, file: AnswerFile) -> list[Origin]:
    """Those of an exam."""
    return [origin for origin in origins(sheet, file) if origin.assignment in sheet.issued.versions]


def _origin(sheet: IssuedSheet, code: str, file: AnswerFile) -> Origin | None:
    """A code with one slip in it still confirms the id beside it."""
    if is_intact(code):
        return sheet.origins.get(code)
    named = (sheet.issued.assignment_of(student) for student in map(sheet.directory.find, file.students) if student)
    own = [Origin(issue, each) for each in named if each in sheet.issued.codes for issue in sheet.issues_of(each)]
    return next((each for each in own if _is_one_slip(code, sheet.issue(each.issue).codes[each.assignment])), None)


def _is_one_slip(typed: str, code: str) -> bool:
    shared = sum(block.size for block in SequenceMatcher(None, typed, code).get_matching_blocks())
    return shared >= max(len(typed), len(code)) - 1


def issue_told(sheet: IssuedSheet, file: AnswerFile) -> int | None:
    if found := origins(sheet, file):
        return found[0].issue
    return file.issue if file.issue and file.issue <= sheet.issued.issue else None


def says_its_sheet(sheet: IssuedSheet, piece: Piece) -> bool:
    return bool(piece.file.codes or piece.file.sheet or _recorded_for(sheet, piece))


def _recorded_for(sheet: IssuedSheet, piece: Piece) -> str | None:
    """Two sheets can have a few answers in common, but not a whole file or a row of many."""
    is_telling = len(piece.file.answers) > 3 or not piece.source.row
    return sheet.recorded_elsewhere.get(piece.source.content) if is_telling else None


def foreign(sheet: IssuedSheet, piece: Piece, trust_lines: bool = True) -> str | None:
    """Why it does not answer this sheet, if it does not."""
    file = piece.file
    if len(known := origins(sheet, file)) == len(set(map(tidied, file.codes))) and known:
        return None
    if trust_lines and not means_sheet(file.sheet, sheet.name, sheet.title):
        return f"it is for the sheet {file.sheet!s:.40}"
    for code in (code for code in map(tidied, file.codes) if code not in sheet.origins):
        cause = "is that of another sheet or course" if is_intact(code) else "has a typing error"
        return f"its code {code:.20} {cause}"
    if trust_lines and (file.issue or 0) > sheet.issued.issue:
        return f"it answers issue {file.issue}, which this sheet never had"
    other = trust_lines and not file.sheet and _recorded_for(sheet, piece)
    return f"it is recorded for {other}; undo that first if it was a slip" if other else None


def means_sheet(claimed: str | None, name: str, title: str) -> bool:
    """Whether a `sheet:` line means this sheet: `week01`, `Week 1`, `1` or its title."""

    def key(text: str) -> str:
        return re.sub(r"(?<!\d)0+(?=\d)", "", squeezed(text.removesuffix(".yaml")))

    return not claimed or key(claimed) in (key(name), re.sub(r"\D", "", key(name)), key(title))
