"""The hand-in beside a case: its files, their pages, and the boxes cut out of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kktsheets.course.paper import Layout, PageCode
from kktsheets.intake.showing import Outline, box_jpeg, page_jpeg
from kktsheets.services import booklets
from kktsheets.services.desk import Desk
from kktsheets.store.facts import Event, HandIn
from kktsheets.store.submission import Page, Source
from kktsheets.store.view import View
from kktsheets.web.portal.desk_access import desk_of, subject_of
from kktsheets.web.portal.guard import Visit, download


@dataclass(frozen=True)
class Shown:
    source: Source
    outline: Outline


def _may_be_shown(source: Source) -> bool:
    """A class table may not, as its other rows are other students'."""
    return bool(source.stored and not source.row)


def shown(visit: Visit, desk: Desk, sources: Iterable[Source]) -> list[Shown]:
    def outlined(source: Source) -> Outline:
        if source.page or not _may_be_shown(source):
            return Outline(tuple(filter(None, [source.page])))
        return visit.site.outline(desk.sheet.stored_path(source.stored or ""), source.name, source.is_unread)

    return [Shown(source, outlined(source)) for source in sorted(sources, key=lambda each: not each.is_unread)]


def beside(desk: Desk, event: Event[HandIn]) -> dict[Source, str | None]:
    """A loose page's neighbours in the stack, each with its owner, as far as they are this tutor's."""
    found = booklets.neighbours(View(desk.sheet), event.fact) if event.fact.is_paper else ()
    return {source: holder.fact.assignment for source, holder in found if desk.may_see(holder.fact)}


def _with_box(desk: Desk, page: Page, key: str) -> Iterator[tuple[PageCode, Layout]]:
    laid_out = ((code, desk.sheet.layout(code)) for code in page.codes)
    return ((code, layout) for code, layout in laid_out if layout and key in layout.keys_on(code.page))


def boxes(desk: Desk, files: Sequence[Shown], code: str, key: str) -> Iterator[tuple[Source, int, int]]:
    """Each page that has this part's box, from 1 and with its turns."""
    for file in files:
        for number, page in enumerate(file.outline.pages, 1):
            if any(each.code == code for each, _ in _with_box(desk, page, key)):
                yield file.source, number, page.turns


def file(visit: Visit) -> Response:
    desk = desk_of(visit)
    view, event = subject_of(visit, desk)
    events = [event] if event else [each for each in view.hand_ins if each.fact.assignment == visit.given("of")]
    sources = [
        *(piece.source for each in events for piece in each.fact.pieces),
        *(beside(desk, event) if event else ()),
    ]
    if not (source := next((s for s in sources if s.stored == visit.given("file") and _may_be_shown(s)), None)):
        raise HTTPException(404)
    if not (number := visit.number("page")):
        return download(desk.sheet.records.read(visit.given("file")), source.name.rpartition("/")[2])
    path, key, picture = desk.sheet.stored_path(visit.given("file")), visit.given("box"), None
    if key:
        for page in shown(visit, desk, [replace(source, is_unread=True)])[0].outline.pages[number - 1 : number]:
            cuts = (
                visit.site.readers.do(box_jpeg, path, number - 1, *each, key)
                for each in _with_box(desk, page, key)
                if each[0].code == visit.given("code")
            )
            picture = next(cuts, None)
    if not (picture := picture or visit.site.readers.do(page_jpeg, path, number - 1, visit.number("turns"))):
        raise HTTPException(404)
    return Response(picture, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})
