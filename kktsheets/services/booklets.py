"""Which printed copy each scanned page is of, who has that copy, and what it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kktsheets.course.paper import PageCode
from kktsheets.intake.identity import NO_STUDENT
from kktsheets.services.deciding import CannotRule
from kktsheets.store.facts import Decided, Event, HandIn, Ruling, of_kind
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Source
from kktsheets.store.view import View
from kktsheets.system.files import digest
from kktsheets.system.notices import Notice, counted, some, warning


def codes_in(hand_in: HandIn) -> list[PageCode]:
    return [code for piece in hand_in.pieces for code in piece.source.codes]


def faults(sheet: IssuedSheet, sources: Iterable[Source], variant: str) -> tuple[list[int], list[int]]:
    """Of one copy: the pages that are missing, and those that are there twice."""
    codes = [code for source in {each.content: each for each in sources}.values() for code in source.codes]
    codes = [code for code in codes if code.code == variant]
    counts = Counter(code.page for code in codes)
    last = max((layout.pages for layout in map(sheet.layout, codes) if layout), default=0)
    return [page for page in range(1, last + 1) if not counts[page]], sorted(p for p in counts if counts[p] > 1)


def name_of(sheet: IssuedSheet, code: PageCode) -> str:
    assignment = sheet.origins[code.code].assignment
    return f"copy {code.copy} of {assignment}" if code.copy else assignment


def about_pages(view: View, new: Sequence[HandIn]) -> Iterator[Notice]:
    sheet, booklets = view.sheet, defaultdict[tuple[str, int], list[Source]](list)
    for source in (piece.source for event in view.hand_ins for piece in event.fact.pieces):
        for booklet in {code.booklet for code in source.codes}:
            booklets[booklet].append(source)
    touched = {code.booklet: code for each in new for code in codes_in(each) if sheet.is_telling(code)}
    for code in touched.values():
        for pages, fault in zip(faults(sheet, booklets[code.booklet], code.code), ("Missing", "Doubled"), strict=True):
            if pages:
                yield warning(f"{fault} for {name_of(sheet, code)}: page {', '.join(map(str, pages))}.")
    waiting = [each for each in new if each.is_paper and not each.assignment]
    copies = [each for each in waiting if each.why == NO_STUDENT and any(map(sheet.is_telling, codes_in(each)))]
    if loose := [str(each.pieces[0].source) for each in waiting if each not in copies]:
        yield warning(f"{counted(len(loose), 'page')} could not be sorted: {some(loose, 5)}.")
    if any(each.is_paper for each in new):
        yield Notice(
            f"Sorted the pages of {counted(len(touched), 'sheet')}"
            + (f"; {len(copies)} still to be given a student" if copies else "")
            + f". Go on at the desk: kktsheets review {sheet.path} --web"
        )


def neighbours(view: View, hand_in: HandIn) -> Iterator[tuple[Source, Event[HandIn]]]:
    """The pages before and after it in the stack, each with the last hand-in that holds it."""
    pages = [piece.source.page for piece in hand_in.pieces if piece.source.page]
    for stored in filter(None, pages[0].between if len(pages) == 1 else ()):
        for event, source in view.sources.get(digest(stored), [])[-1:]:
            yield source, event


def holders(view: View, hand_in: HandIn) -> Iterator[HandIn]:
    """The hand-ins to which its pages may belong: that of the same copy, or else those of its neighbours."""
    own = codes_in(hand_in)
    if numbered := {code.booklet for code in own if code.copy}:
        same = (e for e in view.hand_ins if e.fact.assignment and numbered & {c.booklet for c in codes_in(e.fact)})
        found = [e.fact for e in same if e in view.standing(e.fact.assignment or "").counted_or_held]
    else:
        found = [event.fact for _, event in neighbours(view, hand_in)]
    origins = {view.sheet.origins.get(code.code) for code in own}
    return (each for each in found if each.assignment and origins <= {each.origin})


def with_holders(view: View, new: Sequence[HandIn]) -> Iterator[HandIn]:
    """Pages that a student's numbered copy lacks are theirs, unless some page of that copy is doubled."""
    waiting = [each for each in (*new, *(event.fact for event in view.unowned)) if not each.assignment]
    pages = Counter(code for each in waiting for code in codes_in(each))
    doubled = {code.booklet for code, count in pages.items() if count > 1}
    held_by = defaultdict(list)
    for assignment in view.graded if pages else ():
        codes = view.standing(assignment).codes
        doubled |= {code.booklet for code in codes if code in pages}
        for booklet in {code.booklet for code in codes if code.copy}:
            held_by[booklet].append(assignment)
    for hand_in in new:
        own = codes_in(hand_in)[0].booklet if hand_in.why == NO_STUDENT else None
        if own and own not in doubled and len(held_by[own]) == 1:
            origin = view.sheet.origins[own[0]]
            yield replace(hand_in, assignment=held_by[own][0], issue=origin.issue, variant=origin.assignment, why="")
        else:
            yield hand_in


def clash(view: View, hand_in: HandIn, assignment: str) -> CannotRule | None:
    """Why these pages are unlikely to be of this student's exam."""
    theirs = view.standing(assignment).codes
    for new, old in ((new, old) for new in codes_in(hand_in) for old in theirs):
        if new.booklet != old.booklet or (not new.copy and new.page == old.page):
            text = f"{assignment} has {name_of(view.sheet, old)} already. If that was a slip, undo it first"
            version = view.sheet.issued.versions.get(view.sheet.origins[old.code].assignment)
            return CannotRule(text, "desk.has-copy", who=assignment, copy=old.copy, version=version)
    for other in holders(view, hand_in):
        if other.assignment != assignment and _completes(hand_in, other):
            text = f"the other pages of this copy are those of {other.assignment}. If that was a slip, undo it first"
            return CannotRule(text, "desk.copy-taken", who=other.assignment)
    return None


def other_version(view: View, hand_in: HandIn, assignment: str, version: str) -> CannotRule | None:
    """What is printed on these pages, or else on those that the student has, overrules anyone's word."""
    issued, origins = view.sheet.issued, view.sheet.origins
    codes = codes_in(hand_in) or view.standing(assignment).codes
    printed = {origins[code.code].assignment for code in codes if code.code in origins} & issued.versions.keys()
    if not printed or version in printed:
        return None
    letter = issued.versions[min(printed)]
    return CannotRule(f"by their codes, the pages are of version {letter}", "desk.other-version", version=letter)


def _completes(hand_in: HandIn, other: HandIn) -> bool:
    """They are of one numbered copy, and have no page in common."""
    new, old = codes_in(hand_in), codes_in(other)
    return bool(new and old and new[0].copy) and len({c.booklet for c in new + old}) == 1 and set(new).isdisjoint(old)


def rest_of(view: View, hand_in: HandIn) -> list[Event[HandIn]]:
    """The pages of its copy that came in other stacks and wait too, unless one of them is doubled."""
    same = {code.booklet for code in codes_in(hand_in) if code.copy}
    found = [e for e in view.unowned if e.fact != hand_in and same & {code.booklet for code in codes_in(e.fact)}]
    codes = [code for event in found for code in codes_in(event.fact)]
    return found if len(set(codes)) == len(codes) and all(_completes(e.fact, hand_in) for e in found) else []


def left_behind(view: View, leaving: Sequence[Event[HandIn]]) -> list[Event[HandIn]]:
    """The pages without a code that lay beside these, or beside such a page, and were given to the same student."""
    found: list[Event[HandIn]] = []
    due = [event for event in leaving if event.fact.assignment and codes_in(event.fact)]
    gone = {event.number for event in leaving}
    for event in due:
        stored = {piece.source.stored for piece in event.fact.pieces} - {None}
        for other in view.standing(event.fact.assignment or "").counted:
            pages = [piece.source.page for piece in other.fact.pieces]
            is_beside = all(page and not page.codes and stored.intersection(page.between) for page in pages)
            if is_beside and other.fact.is_accepted and other.number not in gone:
                gone.add(other.number)
                found.append(other)
                due.append(other)
    return found


def added_to(view: View, leaving: Sequence[Event[HandIn]]) -> list[Event[HandIn]]:
    """The pages from later stacks that went to a student only because they had this copy."""
    return [
        other
        for event in leaving
        if event.fact.assignment and event.fact.is_accepted
        for other in view.standing(event.fact.assignment).counted
        if other.number > event.number and not other.fact.is_accepted and _completes(other.fact, event.fact)
    ]


def unsorted_again(event: Event[HandIn]) -> tuple[Ruling, HandIn]:
    why = f"its code cannot be read, and the pages beside it are no longer those of {event.fact.assignment}"
    ruling = Ruling(event.number, "to be sorted again", assignment=event.fact.assignment)
    why = NO_STUDENT if codes_in(event.fact) else why
    return ruling, HandIn(
        event.fact.issue, event.fact.pieces, why=why, received=event.fact.received, in_place_of=event.number
    )


def marking_of(view: View, pages: set[str | None], assignment: str) -> Iterator[Decided]:
    """What was decided on these pages while another student had them. Each holds as far as it has seen the same."""
    for event in of_kind(Decided, view.events):
        if not event.is_withdrawn and event.fact.assignment != assignment and pages.intersection(event.fact.seen.files):
            yield replace(event.fact, assignment=assignment)
