"""The folder that `tot-lab grade` writes, and how the first release's files there are known."""

from collections.abc import Iterator
from pathlib import Path

from tot_lab.overwriting import OutputFolder

RESULTS = ".results"
_PAGE_SIGN = b"default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TABLE_SIGNS = {
    "grades.csv": b"student,score,max_score,",
    "canvas.csv": b"Student,ID,SIS User ID,SIS Login ID,Section,",
    "moodle.csv": b"",
}


def open_out_folder(path: Path, force: bool) -> OutputFolder:
    return OutputFolder(path, force, _first_release_files)


def _first_release_files(out: Path) -> Iterator[str]:
    pages = [out / "report.html", out / "written.html", *out.glob("feedback/*.html")]
    own_pages = [page for page in pages if page.is_file() and _PAGE_SIGN in page.read_bytes()]
    yield from (page.relative_to(out).as_posix() for page in own_pages)
    for name, sign in _TABLE_SIGNS.items():
        if own_pages and (out / name).is_file() and (out / name).read_bytes().startswith(sign):
            yield name
