"""From what was found to hand-ins: whose each is, which variant it answers, and what speaks against it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from generator.errors import InputError
from graders.answer_file import Doubt
from graders.verdict import Basis
from kktsheets.intake.finding import Found
from kktsheets.intake.identity import NO_NAME, NO_STUDENT, NO_VERSION, Owner, Owners
from kktsheets.intake.receipts import Receipts
from kktsheets.intake.sheet_signs import foreign, issue_told, origins, says_its_sheet, versions_in
from kktsheets.lms.accounts import Accounts
from kktsheets.store.facts import HandIn
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Origin, Piece
from kktsheets.store.view import View
from kktsheets.system.notices import Notice, counted, some, warning


def without_other_sheets(sheet: IssuedSheet, found: Sequence[Found]) -> tuple[list[Found], list[Notice]]:
    """Of a folder or zip that is plainly another sheet's, only what bears a code of this one is taken."""
    against: dict[Path, Counter[str | None]] = defaultdict(Counter)
    for each in found:
        if says_its_sheet(sheet, each.piece):
            against[each.given][foreign(sheet, each.piece)] += 1
    wrong = {path for path, reasons in against.items() if reasons.total() - reasons[None] >= max(2, 3 * reasons[None])}
    taken = [each for each in found if each.given not in wrong or origins(sheet, each.piece.file)]
    left = Counter(each.given for each in found) - Counter(each.given for each in taken)
    return taken, [
        warning(
            f"{path.name} does not belong to {sheet.name} (a file in it: {next(filter(None, against[path]))}). "
            f"Nothing is recorded of {counted(count, 'file')} in it."
        )
        for path, count in left.items()
    ]


def with_known_uploader(view: View, accounts: Accounts, found: Sequence[Found]) -> list[Found]:
    """The recorded files without an owner whose uploader a list has since named, as if they were passed again."""
    sheet, passed, again = view.sheet, {each.piece.source.name for each in found}, []
    for hand_in in (event.fact for event in view.unowned):
        for piece in (each for each in hand_in.pieces if each.source.name not in passed):
            account = accounts.uploader(piece.source.name)
            if account and (accounts.student(account) or accounts.members(account)):
                earlier = hand_in.issue if hand_in.issue < sheet.issued.issue else None
                again.append(Found(piece, issue_told(sheet, piece.file) or earlier))
    return again


def check_one_owner(found: Sequence[Found], owners: Owners) -> None:
    """--student on a class's folder would give one student the work of all."""
    whose = {owners.of(each).assignments[:1] for each in found if not each.row} - {()}
    if len(whose) > 1:
        raise InputError(
            f"these are the files of several: {some(sorted(each for (each,) in whose))}. "
            "With --student, pass only that student's, or one at a time"
        )


def only_rows_of(student: str, found: Sequence[Found], owners: Owners) -> tuple[list[Found], list[Notice]]:
    """In a class table, --student means either that student's rows or those of the one unknown id."""
    tables: dict[str, list[Found]] = defaultdict(list)
    for each in found:
        if each.row:
            tables[each.piece.source.name].append(each)
    taken, notices = [each for each in found if not each.row], []
    for name, rows in tables.items():
        own = rows if len(rows) < 2 else [row for row in rows if owners.of(row).assignments in ((), (student,))]
        if len({(each.row.file.students, each.row.account) for each in own if each.row}) == 1:
            numbers = ", ".join(str(each.piece.source.row) for each in own)
            taken += own
            if len(own) < len(rows):
                notices.append(Notice(f"{name}: only row {numbers} is taken."))
        else:
            notices.append(warning(f"{name}: not graded: no single row can be told to be {student}'s. Mend the ids."))
    return taken, notices


def hand_ins(view: View, owned: Sequence[tuple[Found, Owner]], receipts: Receipts, insists: bool) -> list[HandIn]:
    """The pieces of one assignment go together, unless different things are known of them."""
    sheet = view.sheet
    told: dict[tuple[str, ...], set[int]] = defaultdict(set)
    versions: dict[tuple[str, ...], set[Origin]] = defaultdict(set)
    for found, owner in owned:
        told[owner.assignments].update(filter(None, [found.issue]))
        versions[owner.assignments].update(versions_in(sheet, found.piece.file))
    alone, together = list[HandIn](), defaultdict[tuple[HandIn, bool], list[Piece]](list)
    for found, owner in owned:
        found = replace(found, issue=found.issue or _issue_beside(view, found.piece, owner, told[owner.assignments]))
        for hand_in in _hand_ins_of(sheet, found, owner, insists):
            hand_in = _of_version(sheet, hand_in, versions[owner.assignments])
            stamped = receipts.stamped(hand_in, found.row)
            if hand_in.assignment:
                together[replace(stamped, pieces=()), hand_in.is_simulated] += hand_in.pieces
            else:
                alone.append(replace(hand_in, received=stamped.received, is_said_late=stamped.is_said_late))
    joined = [replace(hand_in, pieces=tuple(pieces)) for (hand_in, _), pieces in together.items()]
    return [
        *sorted(joined, key=lambda each: (-each.issue, each.received.timestamp() if each.received else 0)),
        *_bound(sheet, alone),
    ]


def _issue_beside(view: View, piece: Piece, owner: Owner, told: set[int]) -> int | None:
    """A photo, a greeting or a proof belongs to the issue of the answers that it comes with, or adds to."""
    sheet, file = view.sheet, piece.file
    issues = told or {each for assignment in owner.assignments for each in _issues_added_to(view, piece, assignment)}
    if len(issues) != 1 or sheet.issued.issue == 1:
        return None

    def is_same_text(key: str) -> bool:
        """It has been read by today's keys."""
        slot, then = sheet.slots.by_key[key], sheet.issue(min(issues)).exercises
        was = then[slot.number - 1 : slot.number]
        return slot.is_by_hand and [each.id for each in was] == [sheet.items[slot.number - 1].id]

    return min(issues) if all(map(is_same_text, (*file.answers, *file.doubts))) else None


def _issues_added_to(view: View, piece: Piece, assignment: str) -> list[int]:
    """At most one: that under which the piece counts already, or else that of the last hand-in."""
    counted = [event.fact for event in view.standing(assignment).counted]
    known = [each for each in counted if piece.source.content in each.contents and not each.is_unsure]
    return [
        each.issue for each in (known or counted)[-1:] if not each.is_unsure and view.sheet.slots_of(each.issue).by_hand
    ]


def _of_version(sheet: IssuedSheet, hand_in: HandIn, versions: set[Origin]) -> HandIn:
    """In an exam, a student's files must say between them which version they answer."""
    if not hand_in.assignment or not (sheet.issued.is_exam or versions_in(sheet, hand_in.pieces[0].file)):
        return hand_in
    if len(versions) == 1:
        return replace(hand_in, issue=min(versions).issue, variant=min(versions).assignment)
    return HandIn(hand_in.issue, hand_in.pieces, why=NO_VERSION, others=(hand_in.assignment,))


def _bound(sheet: IssuedSheet, alone: Sequence[HandIn]) -> Iterator[HandIn]:
    """The pages of a numbered copy wait together. If one is doubled, two students may have had that number."""
    booklets: dict[object, list[HandIn]] = defaultdict(list)
    for n, hand_in in enumerate(alone):
        codes = hand_in.pieces[0].source.codes
        booklets[codes[0].booklet if hand_in.why == NO_STUDENT and sheet.is_telling(codes[0]) else n].append(hand_in)
    for pages in booklets.values():
        pieces = sorted(
            {p.source.content: p for each in pages for p in each.pieces}.values(), key=lambda p: p.source.codes
        )
        codes = tuple(code for piece in pieces for code in piece.source.codes)
        yield from [replace(pages[0], pieces=tuple(pieces))] if len(set(codes)) == len(codes) else pages


def _hand_ins_of(sheet: IssuedSheet, found: Found, owner: Owner, insists: bool) -> Iterator[HandIn]:
    piece, issue = found.piece, found.issue or sheet.issued.issue
    elsewhere = foreign(sheet, piece, trust_lines=not insists)
    if not owner.assignments or (elsewhere and not owner.is_vouched):
        problem = "so it is not known whose it is" if piece.unread and owner.problem == NO_NAME else owner.problem
        why = "; ".join(filter(None, (None if piece.source.page else piece.unread, elsewhere or problem)))
        yield HandIn(issue, (piece,), why=why, others=(*owner.assignments, *owner.others))
        return
    for assignment in owner.assignments:
        issues = sheet.issues_of(assignment)
        objection: Basis | None = "other-sheet" if elsewhere else "identity" if owner.problem else None
        why = elsewhere or owner.problem
        if issue not in issues:
            objection, why = "identity", why or f"it answers issue {issue}, which {assignment} never had"
        unsure = {} if found.issue else _unsure(sheet, piece, assignment, issues)
        yield HandIn(
            issue if issue in issues else sheet.issued.issue,
            (replace(piece, file=replace(piece.file, doubts={**piece.file.doubts, **unsure})),),
            objection=objection,
            why=why,
            others=owner.others,
            is_unsure=bool(unsure),
            insists=insists,
            was_told_issue=bool(found.issue and len(issues) > 1 and not issue_told(sheet, piece.file)),
            assignment=assignment,
        )


def _unsure(sheet: IssuedSheet, piece: Piece, assignment: str, issues: Sequence[int]) -> dict[str, Doubt]:
    """The parts whose keys have not always stood for the same exercise. A photo has no keys, so no move bears on it."""
    if len(issues) < 2 or sheet.issued.is_exam:  # whose versions say which issue they are of
        return {}
    file = piece.file
    variants = [[(task.stored, task.notation) for task in sheet.tasks(Origin(n, assignment))] for n in issues]

    def has_changed(number: int) -> bool:
        place = slice(None) if piece.unread and file.is_empty else slice(number - 1, number)
        return any(variants[-1][number - 1] not in each[place] for each in variants)

    return {
        key: Doubt("which-issue")
        for key, slot in sheet.slots.by_key.items()
        if (file.covers is None or key in file.covers) and has_changed(slot.number)
    }
