"""A large stack of exams that are printed, filled in, distorted and compressed."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import pypdfium2

from benchmarks.classes import course, run
from kktsheets.course.folder import Sheet
from kktsheets.intake.scans.cutting import cut_out
from kktsheets.intake.scans.looking import sightings
from kktsheets.intake.viewing import page_picture
from kktsheets.store.issued_sheet import IssuedSheet
from kktsheets.store.opening import open_issued
from kktsheets.store.view import View
from kktsheets.system.workers import in_parallel
from tests.support import paper

_WAYS = ((paper.scanned, 100), (paper.scanned, 200), (paper.scanned, 300), (paper.photographed, 150))


@cache
def _opened(path: Path) -> IssuedSheet:
    return open_issued(Sheet.open(path))


def _suffered(job: tuple[Path, int]) -> bytes:
    path, number = job
    rng, (suffer, dpi) = Random(number), _WAYS[number // 8 % len(_WAYS)]
    sheet = _opened(path)
    page = pypdfium2.PdfDocument(sheet.out / "exam" / "print.pdf")[number].render(dpi / 72).to_pil().convert("RGB")
    for seen in sightings(page.crop((page.width * 4 // 5, page.height * 7 // 8, *page.size))):
        layout = sheet.layout(seen.code)
        assert layout
        paper.filled(page, seen.code.page, layout, dict.fromkeys(layout.boxes, "(3/7; -1/2)"))
    return paper.jpeg(suffer(page, rng), rng.randrange(35, 80))


def a_stack(pages: int = 1000) -> Iterator[str]:
    """A quarter each of scans at 100, 200 and 300 dpi and of photos, shuffled."""
    with course(200) as week:
        path, stack = week.parent / "exams" / "final.yaml", week.parents[1] / "stack.pdf"
        run("exam", path, "--versions", 4, "--copies", pages // 4)
        sheet, order = open_issued(Sheet.open(path)), Random(0).sample(range(pages), pages)
        stack.write_bytes(paper.stack(in_parallel(_suffered, ((path, n) for n in order), pages)))
        seconds, megabytes = run("grade", path, stack)
        yield f"{pages} pages, {stack.stat().st_size / 1e6:.0f} MB: {seconds:.0f} s, {megabytes:.0f} MB of memory"
        printed = pypdfium2.PdfDocument(sheet.out / "exam" / "print.pdf")
        truth = [[each.code for each in sightings(printed[n].render(3, crop=(480, 0, 0, 740)).to_pil())] for n in order]
        found = [piece.source for event in View(sheet).hand_ins for piece in event.fact.pieces]
        read = {int(Path(each.name).stem.partition("-")[2]) - 1: list(each.codes) for each in found}
        outcomes = [
            ("blank" if not truth[n] else "lost")
            if n not in read
            else "right"
            if read[n] == truth[n] != []
            else "wrong"
            if read[n]
            else "to the desk"
            for n in range(pages)
        ]
        yield ", ".join(f"{outcomes.count(each)} {each}" for each in ("right", "blank", "to the desk", "wrong", "lost"))
        cuts = []
        for source in [each for each in found if each.codes][:150]:
            picture, layout = page_picture(sheet.stored_path(source.stored or "")), sheet.layout(source.codes[0])
            assert layout
            for key in layout.keys_on(source.codes[0].page):
                cuts.append(any(cut_out(picture, seen, layout, layout.boxes[key]) for seen in sightings(picture)))
        yield f"{sum(cuts)} of {len(cuts)} boxes are cut out; for the others, the desk shows the page"
