"""Every file under the given paths, one at a time. Zips are read in memory and never unpacked to disk."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath

from generator.errors import InputError
from kktsheets.system.files import MEGABYTE

MAX_FILE = 40 * MEGABYTE
MAX_MEMBERS = 50_000
MAX_INNER_MEMBERS = 100  # of a zip within a zip
MAX_RATIO = 100  # unpacked to packed, beyond the first megabytes
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, OSError, ValueError)
TOO_LARGE = f"it is over the limit of {MAX_FILE // MEGABYTE} MB"
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$|desktop\.ini$|\._|~\$|\.~lock)")


@dataclass(frozen=True)
class Upload:
    name: str  # from the given path on, with `/`
    clock: str  # "file" or "zip"
    time: str  # when it was last changed by that clock, in ISO 8601
    read: Callable[[], bytes]  # raises InputError if it is refused
    file: Path = Path()  # on disk: itself, or the zip that it is in
    given: Path = Path()  # the path under which it was found

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_litter(self) -> bool:
        return bool(_LITTER.search(self.name))


def uploads(paths: Sequence[Path], is_ours: Callable[[Path, Path], bool]) -> Iterator[Upload]:
    """`is_ours` is asked about each file and the path under which it was found. Those are left out."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
    for path in paths:
        top = path.resolve()
        for file in _files_under(top):
            name = file.relative_to(top.parent).as_posix().encode(errors="replace").decode()
            if not is_ours(file, top):
                yield from (replace(upload, file=file, given=top) for upload in _in_file(name, file))


def _files_under(top: Path) -> list[Path]:
    """With the links to folders, which are not followed, and the folders that cannot be opened."""
    if not top.is_dir():
        return [top]
    found, folders = list[Path](), [top]
    for folder in folders:  # which grows as they turn up
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    (folders if entry.is_dir(follow_symlinks=False) else found).append(Path(entry.path))
        except OSError:
            found.append(folder)
    return sorted(found)


def in_memory(name: str, data: bytes) -> Iterator[Upload]:
    """One file that has come over the network."""
    upload = Upload(name, "file", "", lambda: data)
    return _unpacked(upload, inner=False) if upload.suffix == ".zip" else iter([upload])


def _in_file(name: str, file: Path) -> Iterator[Upload]:
    try:
        status = file.lstat()
    except OSError as error:
        yield _refused(name, f"it cannot be opened ({error.strerror})")
        return
    if stat.S_ISDIR(status.st_mode):
        yield _refused(name, "it is a folder that cannot be opened")
    elif not stat.S_ISREG(status.st_mode):
        yield _refused(name, "it is a link or a device, not a file")
    elif file.suffix.lower() == ".zip":
        yield from _members(name, file, inner=False)
    else:
        time = datetime.fromtimestamp(status.st_mtime, UTC).isoformat()
        yield Upload(name, "file", time, partial(_read_file, file))


def _refused(name: str, reason: str) -> Upload:
    def read() -> bytes:
        raise InputError(reason)

    return Upload(name, "file", "", read)


def _read_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE:
        raise InputError(TOO_LARGE)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror})") from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if objection := _objection(member):
        raise InputError(objection)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise InputError(f"it cannot be unpacked ({error})") from None


def _objection(member: zipfile.ZipInfo) -> str | None:
    if re.search(r"^[/\\]|^[A-Za-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)", member.filename):
        return "its name leads out of the zip"
    if member.file_size > MAX_FILE:
        return TOO_LARGE
    if member.file_size > max(MEGABYTE, MAX_RATIO * member.compress_size):
        return f"it unpacks to over {MAX_RATIO} times its size, like a zip bomb"
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is packed by an unusual method"  # whose output cannot be bounded
    return None


def _members(name: str, source: Path | bytes, inner: bool) -> Iterator[Upload]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except ZIP_ERRORS as error:
        yield _refused(name, f"it is not a zip that can be opened ({error})")
        return
    with archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        most = MAX_INNER_MEMBERS if inner else MAX_MEMBERS
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
        if not 0 < len(members) <= most:
            yield _refused(name, f"it holds {len(members)} files; a zip may hold from 1 to the limit of {most}")
        elif sum(m.file_size for m in members if not _objection(m)) > max(5 * MEGABYTE, MAX_RATIO * size):
            yield _refused(name, f"it unpacks to over {MAX_RATIO} times its size, like a zip bomb")
        else:
            for member in members:
                path = member.filename.replace("\\", "/")
                upload = Upload(f"{name}/{path}", "zip", _time(member), partial(read_member, archive, member))
                yield from (_unpacked(upload, inner) if upload.suffix == ".zip" and not upload.is_litter else [upload])


def _time(member: zipfile.ZipInfo) -> str:
    try:
        return datetime(*member.date_time).isoformat() if member.date_time[0] > 1980 else ""
    except ValueError:
        return ""


def _unpacked(upload: Upload, inner: bool) -> Iterator[Upload]:
    try:
        if inner:
            raise InputError("zips may be nested only two deep")
        yield from _members(upload.name, upload.read(), inner=True)
    except InputError as error:
        yield _refused(upload.name, str(error))
