"""A command replaces its own output, and nobody else's file."""

import errno
import json

import pytest

from tot_lab import BadInput
from tot_lab.course.release import release
from tot_lab.course.start import material
from tot_lab.errors import disk_fault
from tot_lab.lecture.worksheet import write_worksheets
from tot_lab.overwriting import write_whole

MASTER = material() / "solutions/03-classical-search.ipynb"


def as_first_released(path):
    notebook = json.loads(path.read_bytes())
    del notebook["metadata"]["tot_lab"]
    path.write_text(json.dumps(notebook).replace(' r\\"\\"\\"', ' \\"\\"\\"'))


@pytest.mark.parametrize(
    "age",
    [lambda path: None, as_first_released],
    ids=["today's", "first release"],
)
def test_release_replaces_an_untouched_copy_and_keeps_a_worked_one(tmp_path, age):
    out = tmp_path / "copy.ipynb"
    release(MASTER, out)
    age(out)
    release(MASTER, out, "Quiz")
    age(out)
    worked = out.read_text(encoding="utf-8").replace("strategy = ...", "strategy = 'BFS'")
    out.write_text(worked, encoding="utf-8")
    with pytest.raises(BadInput, match="--force"):
        release(MASTER, out, "Quiz")
    assert out.read_text(encoding="utf-8") == worked
    release(MASTER, out, "Quiz", force=True)
    assert "strategy = ..." in out.read_text(encoding="utf-8")


def test_worksheet_writes_neither_page_if_one_is_somebody_elses(tmp_path):
    (tmp_path / "key.html").write_text("<html>My key</html>")
    with pytest.raises(BadInput, match="key.html"):
        write_worksheets(tmp_path, 1, "bfs", 0)
    assert [path.name for path in tmp_path.iterdir()] == ["key.html"]
    write_worksheets(tmp_path, 1, "bfs", 0, force=True)
    write_worksheets(tmp_path, 1, "dfs", 1)
    sheet = tmp_path / "worksheet.html"
    sheet.write_bytes(sheet.read_bytes().replace(b"</body>", b"Due on Friday</body>"))
    with pytest.raises(BadInput, match="edited"):
        write_worksheets(tmp_path, 1, "bfs", 0)


def test_a_full_disk_is_named_and_leaves_the_old_file(tmp_path, monkeypatch):
    def fill(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "marks.csv"
    path.write_text("old")
    monkeypatch.setattr(type(path), "write_bytes", fill)
    with pytest.raises(OSError) as caught:
        write_whole(path, b"new")
    assert f"{path}: the disk is full" in disk_fault(caught.value)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
