"""One copy of an exam for each student, and one student for each copy, whatever a file's name or --student says."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kktsheets.course.paper import PageCode
from kktsheets.intake.finding import Found
from kktsheets.intake.identity import NO_CODE, NO_STUDENT, Owner
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, some, warning

Owned = tuple[Found, Owner]


def without_clashes(view: View, owned: Sequence[Owned]) -> tuple[list[Owned], list[Notice]]:
    """Where a student's new pages break that rule, all of them are left to be sorted."""
    pages = [(a, found.piece.source) for found, owner in owned if found.piece.source.page for a in owner.assignments]
    new = _copies(
        view, ((a, code) for a, source in pages if source.content not in view.sources for code in source.codes)
    )
    had = _copies(view, ((a, code) for a in view.graded if new for code in view.standing(a).codes))
    holders = defaultdict(set)
    for assignment, copies in (*had.items(), *new.items()):
        for copy in (each for each in copies if each[1]):  # one without a number may have been photocopied
            holders[copy].add(assignment)
    clashing = {
        assignment
        for assignment, copies in new.items()
        if len(copies | had.get(assignment, set())) > 1 or any(len(holders[copy]) > 1 for copy in copies)
    }

    def checked(found: Found, owner: Owner) -> Owned:
        source = found.piece.source
        is_clashing = source.page and clashing.intersection(owner.assignments)
        return found, Owner(problem=NO_STUDENT if source.codes else NO_CODE) if is_clashing else owner

    said = f"Not given to {some(sorted(clashing))}: they have another copy, or another student has that one."
    return [checked(*each) for each in owned], [warning(said)] if clashing else []


def _copies(view: View, codes: Iterable[tuple[str, PageCode]]) -> dict[str, set[tuple[str, int]]]:
    sheet, found = view.sheet, defaultdict(set)
    for assignment, code in codes:
        if (origin := sheet.origins.get(code.code)) and origin.assignment in sheet.issued.versions:
            found[assignment].add(code.booklet)
    return found
