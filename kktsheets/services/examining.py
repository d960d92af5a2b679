"""An exam: versions that belong to nobody until a tutor gives each copy its student."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from string import ascii_uppercase

from generator.errors import InputError
from kktsheets.course.folder import Sheet
from kktsheets.course.roster import load_roster
from kktsheets.output import exam
from kktsheets.services.drawing import drawn
from kktsheets.services.issuing import changes, enrolled, following_issue, record_issue
from kktsheets.services.proofreading import check_texts
from kktsheets.services.safeguards import with_private_secret
from kktsheets.store import layouts
from kktsheets.store.issued import Issued
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import issued_so_far, open_issued, records_of
from kktsheets.store.records import Locked
from kktsheets.store.submission import Origin
from kktsheets.system.files import write
from kktsheets.system.notices import UNWATCHED, Notice, Watcher, counted, warning


def set_exam(
    sheet: Sheet, versions: int | None, copies: int | None, redrawn: Sequence[str], watcher: Watcher = UNWATCHED
) -> list[Notice]:
    check_texts(sheet)
    with records_of(sheet).locked("issuing", watcher) as locked:
        sheet, notices = with_private_secret(sheet)
        old = issued_so_far(sheet, locked.records)
        letters = ascii_uppercase[: versions or len(set(old.versions.values() if old else ())) or 2]
        if unknown := [each for each in redrawn if each.upper() not in list(letters)]:
            raise InputError(f"there is no version {unknown[0]}; the versions are {', '.join(letters)}")
        if redrawn and locked.records.journal.with_real_hand_ins():
            raise InputError(f"{sheet.name} has been sat. For new numbers, save it under a new name")
        issued = _issued(sheet, locked, old, letters, [each.upper() for each in redrawn], watcher)
        locked.save(issued := replace(issued, copies=copies or issued.copies))
        current = IssuedSheet(sheet.course, sheet.path, sheet.settings, locked.records, issued)
        _write(current, locked, letters, issued.copies or len(letters), watcher)
    return [*notices, *_said(current, old, letters)]


def _issued(
    sheet: Sheet, locked: Locked, old: Issued | None, letters: str, redrawn: Sequence[str], watcher: Watcher
) -> Issued:
    """What was drawn before stays in the records, so that whatever has been printed can be graded."""
    changed = changes(sheet, old) if old else []
    if old and changed and (locked.records.journal.with_real_hand_ins() or not old.is_exam):
        raise InputError(f"{sheet.path} has been handed out, and now {changed[0]}. Save it under a new name")
    issued = following_issue(sheet, locked.records, old, bool(changed))
    versions = dict(issued.versions)
    for letter in (each for each in letters if each in redrawn or each not in versions.values()):
        names = (f"version {letter}" if n == 1 else f"version {letter}.{n}" for n in count(1))
        versions[next(name for name in names if name not in versions)] = letter
    issued = drawn(sheet, replace(issued, versions=versions), old, watcher, versions)
    record_issue(locked, old, issued, changed)
    return issued


def _earlier(sheet: IssuedSheet) -> dict[str, Origin]:
    """The versions that have been changed or redrawn since, by their codes."""
    issued = sheet.issued
    current = {issued.codes[name] for name in issued.todays_versions.values()}
    return {
        code: each for code, each in sheet.origins.items() if each.assignment in issued.versions and code not in current
    }


def _write(sheet: IssuedSheet, locked: Locked, letters: str, copies: int, watcher: Watcher) -> None:
    folder, todays = sheet.out / "exam", sheet.issued.todays_versions
    variants = {letter: sheet.variant(todays[letter]) for letter in letters}
    # Planned on versions that stay, so that a redraw moves nothing on the others' pages.
    rooms = exam.rooms(sheet.variant(next(iter(sheet.issued.versions))))
    papers = [exam.paper(variant, letter, rooms, sheet.settings.minutes) for letter, variant in variants.items()]
    layouts.add(locked, ((each.code, each.layout) for each in papers))
    files = {"print.pdf": exam.copies(papers, copies)}
    for each in watcher.progress(papers, "Typesetting", len(papers)):
        files[f"{each.letter}.pdf"] = exam.unnumbered(each)
        files[f"{each.letter}-solutions.pdf"] = exam.solutions(variants[each.letter], each.letter)
    for code, origin in _earlier(sheet).items():
        letter = sheet.issued.versions[origin.assignment]
        if not (folder / (name := f"earlier/{letter}-{code}-solutions.pdf")).exists():
            earlier = replace(sheet.variant(origin.assignment), tasks=sheet.tasks(origin), code=code)
            files[name] = exam.solutions(earlier, letter)
    for name, content in files.items():
        write(folder / name, content)
    for path in (*folder.glob("[A-Z].pdf"), *folder.glob("[A-Z]-solutions.pdf")):
        if path.name not in files:
            path.unlink()


def _said(sheet: IssuedSheet, old: Issued | None, letters: str) -> Iterator[Notice]:
    folder, copies = sheet.out / "exam", sheet.issued.copies
    yield Notice(f"{sheet.name}: {counted(len(letters), 'version')}, with solutions and marking schemes, in {folder}")
    is_changed = old and any(old.codes[name] in _earlier(sheet) for name in old.todays_versions.values())
    before = old.copies if old and not is_changed else None
    if not copies:
        yield Notice("To print it, add --copies N. Numbered copies sort themselves when scanned; photocopies do not.")
    elif old and before and len(old.todays_versions) != len(letters):
        yield warning(f"The copies are numbered anew. Print {folder / 'print.pdf'} in place of an earlier print.")
    elif before and before < copies:
        yield Notice(f"Of {folder / 'print.pdf'}, print only the copies from {before + 1} on, if you have the others.")
    else:
        yield Notice(f"Print {folder / 'print.pdf'} once: it holds {copies} numbered copies.")
    if is_changed:
        yield warning(f"It has changed, so print it anew. The solutions to earlier prints are in {folder / 'earlier'}.")
    if not sheet.issued.is_exam:
        yield warning("Students have had this sheet as homework. For a real exam, save it under a new name.")
    if not sheet.settings.minutes:
        yield Notice(f"The time allowed is left blank; set `minutes: 90` in {sheet.path.name}.")


def with_candidates(sheet: IssuedSheet, watcher: Watcher = UNWATCHED, dry_run: bool = False) -> IssuedSheet:
    """Whoever is on the roster today may have sat an exam. Of earlier rosters, those stay who are in its records."""
    if not sheet.issued.is_exam:
        return sheet
    with sheet.records.locked("issuing", watcher) as locked:
        issued, known = open_issued(sheet).issued, {each.fact.assignment for each in sheet.records.journal.events()}
        issued = enrolled(issued, load_roster(sheet.course))
        issued = replace(
            issued,
            people={s: each for s, each in issued.people.items() if issued.alone(s) in known or s in issued.roster},
        )
        if not dry_run:
            locked.save(issued)
    return replace(sheet, issued=issued)
