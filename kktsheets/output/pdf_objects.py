"""Writing a few objects of a PDF. To save it, pikepdf would read and write each of its hundreds of tags."""

import re
import zlib
from collections.abc import Callable

import pikepdf
from pikepdf import Dictionary, Name, Object

_REFERENCE = re.compile(rb"\((?:\\.|[^\\)])*\)|(\d+) 0 R\b|/New(\d+)\b")  # or a string, which is passed over


def written(thing: Object, renumbered: Callable[[int], int] = int) -> bytes:
    """An object's body, with other numbers for those that it refers to."""
    data = thing.read_raw_bytes() if isinstance(thing, pikepdf.Stream) else None
    head = thing if data is None else Dictionary({**thing.stream_dict, "/Length": len(data)})

    def reference(found: re.Match[bytes]) -> bytes:
        return b"%d 0 R" % (renumbered(int(found[1])) if found[1] else int(found[2])) if found.lastindex else found[0]

    body = _REFERENCE.sub(reference, head.unparse(resolved=True))
    return body if data is None else b"%s\nstream\n%s\nendstream" % (body, data)


class Update:
    """Objects that are appended to a PDF from Typst, as a viewer does on saving."""

    def __init__(self, document: bytes, pdf: pikepdf.Pdf) -> None:
        self._document, self._trailer, self._size = document, pdf.trailer, int(pdf.trailer.Size)
        self._objects: dict[int, Object | bytes] = {}

    def add(self, thing: Object | bytes) -> Name:
        """Returns a name that stands for it, in the objects of this update."""
        self._objects[self._size], self._size = thing, self._size + 1
        return Name(f"/New{self._size - 1}")

    def keep(self, *changed: Object) -> None:
        """As they will be in the end."""
        self._objects |= {each.objgen[0]: each for each in changed}

    def replace_stream(self, stream: Object, data: bytes) -> None:
        packed = zlib.compress(data, 1)
        body = b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(packed), packed)
        self._objects[stream.objgen[0]] = body

    def copy(self, foreign: Object, pdf: pikepdf.Pdf) -> Name:
        """An object of that other PDF, with all that it refers to."""
        return self.add(written(foreign, lambda old: int(str(self.copy(pdf.get_object(old, 0), pdf))[4:])))

    def to_bytes(self) -> bytes:
        file, table = bytearray(self._document + b"\n"), bytearray(b"xref\n0 1\n0000000000 65535 f \n")
        for number, thing in sorted(self._objects.items()):
            table += b"%d 1\n%010d 00000 n \n" % (number, len(file))
            file += b"%d 0 obj\n%s\nendobj\n" % (number, thing if isinstance(thing, bytes) else written(thing))
        before = int(self._document.rpartition(b"startxref")[2].split()[0])
        trailer = Dictionary({**self._trailer, "/Size": self._size, "/Prev": before}).unparse()
        return b"%s%strailer\n%s\nstartxref\n%d\n%%%%EOF\n" % (file, table, trailer, len(file))
