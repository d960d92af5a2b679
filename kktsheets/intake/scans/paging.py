"""Scans and photos as pieces of hand-ins, one for each page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from graders.answer_file import AnswerFile
from kktsheets.course.paper import PageCode
from kktsheets.intake.documents import is_pdf
from kktsheets.intake.formats.pdf import MAX_PAGES, check_stack
from kktsheets.intake.scans.looking import sightings
from kktsheets.intake.scans.stack import leaves, page_count
from kktsheets.intake.viewing import head_of, page_picture
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.submission import Page, Piece, Source
from kktsheets.system.files import digest
from kktsheets.system.notices import Notice, Watcher, counted, some

WRITTEN = "it is a page written by hand"
_MOST_WITHOUT_CODE = 40  # pages at the start of a long file, after which it is no stack


@dataclass
class Pager:
    sheet: IssuedSheet
    watcher: Watcher
    notices: list[Notice] = field(default_factory=list)

    def pieces(self, source: Source, file: Path | bytes) -> list[Piece]:
        """There are none in an ordinary file that bears no code."""
        count = page_count(file)
        if count == 1 and source.stored and not is_pdf(head_of(file)):
            seen = sightings(page_picture(file))
            return [self._piece(source, [each.code for each in seen], seen[0].turns)] if seen else []
        if is_pdf(head_of(file)) and (count > MAX_PAGES or not source.stored):
            check_stack(file)
        found = iter(self.watcher.progress(leaves(file, count), f"Sorting {source.name}", count))
        first = list(islice(found, MAX_PAGES if count <= MAX_PAGES else _MOST_WITHOUT_CODE))
        if not any(leaf.codes for leaf in first):
            return []
        pieces, blank, turns = [], [], 0
        for number, leaf in enumerate(chain(first, found), 1):
            if leaf.jpeg is None:
                blank.append(str(number))
                continue
            name = f"{source.name}/page-{number}.jpg"
            stored = self.sheet.records.store(name, leaf.jpeg)
            page = replace(source, name=name, stored=stored, place=digest(source.place, number))
            turns = leaf.turns if leaf.codes else turns  # it most likely lay as the one before
            pieces.append(self._piece(page, leaf.codes, turns))
        passed_over = f"; {len(blank)} blank, and passed over: {some(blank, 8)}" if blank else ""
        self.notices.append(Notice(f"{source.name}: {counted(count, 'page')}{passed_over}."))
        is_of_many = len({code.booklet for piece in pieces for code in piece.source.codes}) != 1
        return [_with_page(piece, of=None if is_of_many else source.name) for piece in pieces]

    def _piece(self, source: Source, codes: Sequence[PageCode], turns: int) -> Piece:
        layouts = [self.sheet.layout(code) for code in codes]
        on_it = (layout.keys_on(code.page) for code, layout in zip(codes, layouts, strict=True) if layout)
        parts = tuple(key.partition(".")[2] for keys in on_it for key in keys) if layouts and all(layouts) else None
        page = Page(tuple(codes), turns, parts, source.name)
        source = replace(source, time="", content=digest(source.stored), page=page)
        return Piece(source, AnswerFile(codes=tuple(dict.fromkeys(code.code for code in codes))), WRITTEN)


def _with_page(piece: Piece, **known: object) -> Piece:
    page = replace(piece.source.page or Page(of=piece.source.name), **known)  # type: ignore[arg-type]
    return replace(piece, source=replace(piece.source, page=page))


def with_neighbours(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """The pages of one run, in their order."""
    stored = [None, *(piece.source.stored for piece in pieces), None]
    return (_with_page(piece, between=(stored[n], stored[n + 2])) for n, piece in enumerate(pieces))
