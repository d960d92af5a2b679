"""Writing a few objects of a PDF. To save it, pikepdf would read and write each of its hundreds of tags."""

import re
import zlib
from collections.abc import Callable

import pikepdf
from pikepdf import Dictionary, Object

_REFERENCE = re.compile(rb"\((?:\\.|[^\\)])*\)| (\d++) 0 R\b")  # or a string, which is passed over


def written(thing: Object, renumbered: Callable[[int], int]) -> bytes:
    """An object's body, with other numbers for those that it refers to."""
    data = thing.read_raw_bytes() if isinstance(thing, pikepdf.Stream) else None
    head = (thing if data is None else thing.stream_dict).unparse(resolved=True)
    if b" 0 R" in head:
        head = _REFERENCE.sub(lambda found: b" " + reference(renumbered(int(found[1]))) if found[1] else found[0], head)
    return head if data is None else b"%s\nstream\n%s\nendstream" % (head, data)


def reference(number: int) -> bytes:
    return b"%d 0 R" % number


def text(value: str) -> bytes:
    return pikepdf.String(value).unparse()


class Update:
    """Objects that are appended to a PDF from Typst, as a viewer does on saving."""

    def __init__(self, document: bytes, pdf: pikepdf.Pdf) -> None:
        self._document, self._trailer, self._size = document, pdf.trailer, int(pdf.trailer["/Size"])
        self._objects: dict[int, bytes] = {}

    def reserve(self) -> int:
        """The number for a new object."""
        self._size += 1
        return self._size - 1

    def put(self, number: int, body: bytes) -> int:
        self._objects[number] = body
        return number

    def add(self, body: bytes) -> int:
        return self.put(self.reserve(), body)

    def extend(self, dictionary: Object, entries: bytes) -> None:
        """As it is now, with further entries."""
        self.put(dictionary.objgen[0], b"%s%s >>" % (dictionary.unparse(resolved=True).removesuffix(b">>"), entries))

    def replace_stream(self, stream: Object, data: bytes) -> None:
        packed = zlib.compress(data, 1)
        self.put(
            stream.objgen[0], b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(packed), packed)
        )

    def copy(self, foreign: Object, pdf: pikepdf.Pdf) -> int:
        """An object of that other PDF, with all that it refers to."""
        return self.add(written(foreign, lambda old: self.copy(pdf.get_object(old, 0), pdf)))

    def to_bytes(self) -> bytes:
        file, table = bytearray(self._document + b"\n"), bytearray(b"xref\n0 1\n0000000000 65535 f \n")
        for number, body in sorted(self._objects.items()):
            table += b"%d 1\n%010d 00000 n \n" % (number, len(file))
            file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
        before = int(self._document.rpartition(b"startxref")[2].split()[0])
        trailer = Dictionary({**self._trailer, "/Size": self._size, "/Prev": before}).unparse()
        return b"%s%strailer\n%s\nstartxref\n%d\n%%%%EOF\n" % (file, table, trailer, len(file))
