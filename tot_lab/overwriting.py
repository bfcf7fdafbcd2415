"""Write files whole or not at all, and replace only those that the command wrote and nobody has edited."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from tot_lab.errors import BadInput

_PAGE_STAMP = re.compile(rb"(.*)<!-- tot-lab (\w+) -->\s*", re.S)
LIST_OF_FILES = ".tot-lab-files"  # a line for each: its digest, a space, and its name


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def refusal(path: Path) -> BadInput:
    return BadInput(
        f"{path} was not written by this command, or was edited since. Move it, or replace it with --force."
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
    stamp = _PAGE_STAMP.fullmatch(content)
    if stamp:
        return sign in content and digest(stamp[1]) == stamp[2].decode()
    return sign in content and content.rstrip().endswith(b"</html>") and b"<!-- tot-lab " not in content


class OutputFolder:
    """A folder with a list of the files that a command wrote there.

    The first release kept no such list, so `written_earlier` names its files.
    """

    def __init__(self, path: Path, force: bool, written_earlier: Callable[[Path], Iterable[str]]) -> None:
        self.path = path
        self._force = force
        self._list = path / LIST_OF_FILES
        self._written: dict[str, str] = {}
        if self._list.is_file():
            lines = self._list.read_text(encoding="utf-8", errors="replace").splitlines()
        else:
            names = [name for name in written_earlier(path) if (path / name).is_file()]
            lines = [f"{digest((path / name).read_bytes())} {name}" for name in names]
        self._known = set(lines)

    def own_files(self) -> list[str]:
        """Those that are still as they were written."""
        names = {line.partition(" ")[2] for line in self._known}
        return sorted(name for name in names if self._is_own(name))

    def require_replaceable(self, names: Iterable[str]) -> None:
        for name in names:
            require_replaceable(self.path / name, lambda _, name=name: self._is_own(name), self._force)  # type: ignore[misc]

    def write(self, name: str, content: bytes) -> None:
        """The list comes first, so that a command that is stopped halfway still knows its files."""
        self.require_replaceable([name])
        if not self._list.is_file():
            self._save_list(self._known)
        self._written[name] = f"{digest(content)} {name}"
        self._known.add(self._written[name])
        with self._list.open("a", encoding="utf-8") as file:
            print(self._written[name], file=file)
        write_whole(self.path / name, content)

    def remove_the_rest(self) -> None:
        """What an earlier run wrote and this one did not is out of date."""
        for name in self.own_files():
            path = self.path / name
            # Where a file system ignores case, a file of this run can have an earlier name too.
            if name.casefold() not in map(str.casefold, self._written):
                path.unlink()
                if not any(path.parent.iterdir()):
                    path.parent.rmdir()
        self._save_list(self._written.values())

    def _is_own(self, name: str) -> bool:
        path = self.path / name
        is_inside = path.is_file() and path.resolve().is_relative_to(self.path.resolve())
        return is_inside and f"{digest(path.read_bytes())} {name}" in self._known

    def _save_list(self, lines: Iterable[str]) -> None:
        write_whole(self._list, "".join(f"{line}\n" for line in sorted(lines)).encode())
