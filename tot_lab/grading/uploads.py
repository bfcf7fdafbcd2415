"""Walk a folder or a zip, and the zips within it.

Nothing is unpacked under its own name, so no path can escape.
"""

import io
import lzma
import shutil
import tempfile
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from tot_lab.errors import BadInput

MAX_NOTEBOOK = 50 * 1000**2
MAX_UNPACKED = 2 * 1000**3
MAX_ENTRIES = 20_000
MAX_NESTING = 3
_UNREADABLE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)


class Upload(NamedTuple):
    path: tuple[str, ...]  # through folders and zips
    saved: float
    content: bytes = b""  # only of what may be a notebook
    fault: str = ""


@dataclass
class _Allowance:
    size: int = MAX_UNPACKED
    entries: int = MAX_ENTRIES


def uploads(source: Path, skip: Collection[Path] = ()) -> Iterator[Upload]:
    """One at a time, so that a class is never in memory at once."""
    if source.is_dir():
        skipped = [path.resolve() for path in skip]
        for path in sorted(source.rglob("*")):
            relative = path.relative_to(source)
            parts = _parts(relative.as_posix())
            absolute = source.resolve() / relative
            if _is_clutter(parts) or any(absolute.is_relative_to(each) for each in skipped):
                continue
            if path.is_symlink():
                yield Upload(parts, 0, fault="is a link, and was not followed")
            elif path.is_file():
                yield from _file_on_disk(path, parts, path.stat().st_mtime)
    elif not source.is_file():
        raise BadInput(f"There is no folder or file {source}.")
    elif ".ipynb" in source.name.lower() and source.suffix.lower() != ".zip":
        yield from _file_on_disk(source, _parts(source.name), saved=0)
    else:
        try:
            with source.open("rb") as file:
                yield from _archive((), file, 0, _Allowance())
        except _UNREADABLE as error:
            raise BadInput(f"{source} {_fault(error)}.") from None


def _file_on_disk(file: Path, parts: tuple[str, ...], saved: float) -> Iterator[Upload]:
    opener = partial(io.FileIO, file)
    return _file(parts, saved, file.stat().st_size, opener, depth=0, left=None)


def _file(
    path: tuple[str, ...],
    saved: float,
    size: int,
    opener: Callable[[], IO[bytes]],
    depth: int,
    left: _Allowance | None,
) -> Iterator[Upload]:
    name = path[-1].lower()
    try:
        if name.endswith(".zip") and depth < MAX_NESTING:
            with opener() as packed, tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(packed, copy)
                found = False
                for upload in _archive(path, copy, depth + 1, left or _Allowance()):
                    found = True
                    yield upload
            if not found:
                yield Upload(path, saved, fault="is an empty zip")
        elif name.endswith(".zip"):
            yield Upload(path, saved, fault=f"is a zip more than {MAX_NESTING} deep")
        elif ".ipynb" not in name and Path(name).suffix not in ("", ".json", ".txt"):
            yield Upload(path, saved)
        elif size > MAX_NOTEBOOK:
            yield Upload(path, saved, fault="is over the limit of 50 MB")
        else:
            with opener() as file:
                yield Upload(path, saved, file.read(size))
    except _UNREADABLE as error:
        yield Upload(path, saved, fault=_fault(error))


def _archive(
    path: tuple[str, ...], file: IO[bytes], depth: int, left: _Allowance
) -> Iterator[Upload]:
    with zipfile.ZipFile(file) as archive:
        entries = archive.infolist()
        left.entries -= len(entries)
        left.size -= sum(entry.file_size for entry in entries)
        if left.entries < 0 or left.size < 0:
            raise BadInput(f"is over the limit of {MAX_ENTRIES:,} entries or 2 GB unpacked")
        for entry in sorted(entries, key=lambda entry: entry.filename):
            parts = _parts(entry.filename)
            if parts and not entry.is_dir() and not _is_clutter(parts):
                saved = time.mktime((*entry.date_time, 0, 0, -1))
                # A student's zip has its own allowance, and shares it with the zips inside it.
                shared = left if depth else None
                opener = partial(archive.open, entry)
                yield from _file(path + parts, saved, entry.file_size, opener, depth, shared)


def _parts(name: str) -> tuple[str, ...]:
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", name))
    return tuple(part for part in printable.replace("\\", "/").split("/") if part.strip(". "))


def _is_clutter(parts: tuple[str, ...]) -> bool:
    if not parts:
        return True
    is_hidden = any(part.startswith((".", "~$")) for part in parts)
    return is_hidden or "__MACOSX" in parts or "__pycache__" in parts


def _fault(error: Exception) -> str:
    if isinstance(error, BadInput):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror}"
    if "password" in str(error):
        return "is locked with a password"
    return "is damaged, or is not a zip"
