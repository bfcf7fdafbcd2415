"""Write a file whole or not at all.

A command replaces a file only if it wrote that file itself, and nobody has edited it since.
"""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from tot_lab.errors import BadInput

# A page, and then a comment with the page's digest: "<html>...</html><!-- tot-lab 3fa9 -->".
_PAGE_STAMP = re.compile(rb"(.*)<!-- tot-lab (\w+) -->\s*", re.DOTALL)
LIST_OF_FILES = ".tot-lab-files"  # a line for each: its digest, a space, and its name


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def refusal(path: Path) -> BadInput:
    return BadInput(
        f"{path} was not written by this command, or was edited since. "
        "Move it, or replace it with --force."
    )


def require_replaceable(path: Path, is_own: Callable[[bytes], bool], force: bool) -> None:
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Name a file.")
    if force or not path.is_file():
        return
    content = path.read_bytes()
    if content and not is_own(content):
        raise refusal(path)


def write_whole(path: Path, content: bytes) -> None:
    """A full disk or Ctrl-C leaves the old file as it was."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            if draft.exists():
                draft.unlink()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def stamped_page(page: str) -> bytes:
    """A page that can show later that it is unedited."""
    content = page.encode()
    return content + f"<!-- tot-lab {digest(content)} -->\n".encode()


def is_own_page(content: bytes, sign: bytes) -> bool:
    """A page with no stamp, such as one of the first release, is known by the `sign` in it."""
    if sign not in content:
        return False
    stamp = _PAGE_STAMP.fullmatch(content)
    if stamp:
        page, stamped_digest = stamp.groups()
        return digest(page) == stamped_digest.decode()
    return content.rstrip().endswith(b"</html>") and b"<!-- tot-lab " not in content


def _list_line(name: str, content: bytes) -> str:
    return f"{digest(content)} {name}"


class OutputFolder:
    """A folder with a list of the files that a command wrote there.

    The first release kept no such list, so `written_earlier` names its files.
    """

    def __init__(
        self, path: Path, force: bool, written_earlier: Callable[[Path], Iterable[str]]
    ) -> None:
        self.path = path
        self._force = force
        self._list = path / LIST_OF_FILES
        self._written: dict[str, str] = {}  # by name, the list's line for each file of this run
        if self._list.is_file():
            lines = self._list.read_text(encoding="utf-8", errors="replace").splitlines()
        else:
            names = [name for name in written_earlier(path) if (path / name).is_file()]
            lines = [_list_line(name, (path / name).read_bytes()) for name in names]
        self._known = set(lines)

    def own_files(self) -> list[str]:
        """Those that are still as they were written."""
        names = {line.partition(" ")[2] for line in self._known}
        return sorted(name for name in names if self._is_own(name))

    def require_replaceable(self, names: Iterable[str]) -> None:
        for name in names:
            self._require_replaceable(name)

    def write(self, name: str, content: bytes) -> None:
        """The list comes first, so that a command that is stopped halfway still knows its files."""
        self._require_replaceable(name)
        if not self._list.is_file():
            self._save_list(self._known)
        line = _list_line(name, content)
        self._written[name] = line
        self._known.add(line)
        with self._list.open("a", encoding="utf-8") as file:
            print(line, file=file)
        write_whole(self.path / name, content)

    def remove_the_rest(self) -> None:
        """What an earlier run wrote and this one did not is out of date."""
        # Where a file system ignores case, a file of this run can have an earlier name too.
        current_names = {name.casefold() for name in self._written}
        for name in self.own_files():
            if name.casefold() in current_names:
                continue
            path = self.path / name
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
        self._save_list(self._written.values())

    def _require_replaceable(self, name: str) -> None:
        require_replaceable(self.path / name, lambda _: self._is_own(name), self._force)

    def _is_own(self, name: str) -> bool:
        path = self.path / name
        is_inside = path.is_file() and path.resolve().is_relative_to(self.path.resolve())
        return is_inside and _list_line(name, path.read_bytes()) in self._known

    def _save_list(self, lines: Iterable[str]) -> None:
        text = "".join(f"{line}\n" for line in sorted(lines))
        write_whole(self._list, text.encode())
