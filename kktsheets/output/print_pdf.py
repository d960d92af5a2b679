"""All sheets in one PDF, written as a stream.

A PDF library holds the whole result in memory, 180 kB for each sheet. Here pikepdf reads one sheet at a
time, and its objects go straight to the file under new numbers.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pikepdf

from generator.errors import InputError
from kktsheets.output.pdf_objects import written
from kktsheets.system.files import replacing

_CATALOG, _PAGES = 1, 2


@contextmanager
def print_file(path: Path) -> Iterator["Printer"]:
    with replacing(path) as stream:
        printer = Printer(stream)
        yield printer
        printer.finish()


class Printer:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._offsets, self._pages = stream, [0] * (_PAGES + 1), list[int]()
        stream.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def add(self, path: Path) -> None:
        """Without form fields or tags, and with an even number of pages, so that every sheet starts on a fresh leaf."""
        try:
            self._pages += self._copy_pages(path)
        except pikepdf.PdfError:
            raise InputError(f"{path} is damaged: delete it, and build again") from None

    def _put(self, number: int, body: bytes) -> None:
        self._offsets[number] = self._stream.tell()
        self._stream.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))

    def _copy_pages(self, path: Path) -> list[int]:
        with pikepdf.open(io.BytesIO(path.read_bytes())) as sheet:
            if len(sheet.pages) % 2:
                box = pikepdf.Rectangle(sheet.pages[0].mediabox)
                del sheet.add_blank_page(page_size=(box.width, box.height)).obj["/Contents"]
            for page in sheet.pages:
                for name in {"/Annots", "/StructParents", "/Tabs"} & page.obj.keys():
                    del page.obj[name]
            numbers, waiting = {sheet.Root.Pages.objgen[0]: _PAGES}, list[int]()

            def renumbered(old: int) -> int:
                if old not in numbers:
                    numbers[old] = len(self._offsets)
                    self._offsets.append(0)
                    waiting.append(old)
                return numbers[old]

            pages = [renumbered(page.obj.objgen[0]) for page in sheet.pages]
            for old in waiting:  # which grows as references turn up
                self._put(numbers[old], written(sheet.get_object(old, 0), renumbered))
            return pages

    def finish(self) -> None:
        kids = b" ".join(b"%d 0 R" % number for number in self._pages)
        self._put(_CATALOG, b"<< /Type /Catalog /Pages %d 0 R >>" % _PAGES)
        self._put(_PAGES, b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(self._pages), kids))
        start, count = self._stream.tell(), len(self._offsets)
        self._stream.write(b"xref\n0 %d\n0000000000 65535 f \n" % count)
        self._stream.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets[1:])
        self._stream.write(b"trailer\n<< /Size %d /Root %d 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (count, _CATALOG, start))
