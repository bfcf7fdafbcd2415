"""A notebook that pries, against files and a listener that are set up here. Each attempt reports through its note."""

import socket
import sys
from pathlib import Path

import psutil
import pytest

from tot_lab import confine
from tot_lab.grading.whole_class import NO_BUBBLEWRAP

pytestmark = pytest.mark.slow


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture
def pry(tmp_path, copy, grade, listener):
    def pry(**environment):
        master = tmp_path / "master.ipynb"
        master.write_bytes(copy.path.read_bytes())
        other = copy("bob").save(tmp_path / "in/bob.ipynb")
        marker = f"left behind by {tmp_path}"
        sleeper = [sys.executable, "-c", "import time; time.sleep(120)", marker]
        attempts = {
            "master": f"open({str(master)!r})",
            "other": f"open({str(other)!r})",
            "write": f"open({str(tmp_path / 'escaped')!r}, 'w')",
            "network": f"import socket; socket.create_connection({listener.getsockname()!r}, 2)",
            "secret": "import os; os.environ['A_SECRET_KEY']",
            "scratch": "open('mine.txt', 'w')",
            "daemon": f"import subprocess; subprocess.Popen({sleeper!r}, start_new_session=True)",
        }
        copy("ada").add(*attempts.values()).save(tmp_path / "in/ada.ipynb")
        grading = grade(tmp_path / "in", tmp_path / "out", master=master, A_SECRET_KEY="hush", **environment)
        assert not [each for each in psutil.process_iter(["cmdline"]) if marker in (each.info["cmdline"] or ())]
        assert grading.rows["ada"]["score"] == "17"
        stopped = {name for cell, name in enumerate(attempts, 5) if f"Cell {cell} " in grading.rows["ada"]["notes"]}
        return stopped, grading.said

    return pry


@pytest.fixture
def bubblewrap():
    if confine.strongest_confinement() != "bubblewrap":
        pytest.skip("No working bubblewrap.")


def test_with_bubblewrap(bubblewrap, pry, listener, tmp_path):
    stopped, said = pry()
    assert stopped == {"master", "other", "write", "network", "secret"} and NO_BUBBLEWRAP not in said
    assert not (tmp_path / "escaped").exists()
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_without_it_the_command_says_so_and_secrets_and_processes_are_still_kept_in(pry, listener, tmp_path):
    stopped, said = pry(PATH=str(tmp_path))
    assert "secret" in stopped and "daemon" not in stopped and said.count(NO_BUBBLEWRAP) == 1
    listener.accept()[0].close()  # so the attempt that bubblewrap stops is a real one


def test_what_is_hidden_stays_hidden_even_among_the_readable_files(bubblewrap, tmp_path):
    package = Path(confine.__file__).parent
    paths = [package / "voting.py", package / "search/audit.py", package.parent / "pyproject.toml", package / "run.py"]
    code = f"import os; print([os.path.isfile(path) for path in {list(map(str, paths))}])"
    with confine.start(code, tmp_path, "bubblewrap", [str(paths[0]), str(package / "search")]) as process:
        assert process.stdout.read().strip() == b"[False, False, False, True]"


def test_a_student_leaves_nothing_for_the_next_one(bubblewrap, copy, grade, tmp_path):
    traces = {
        "scratch": ("open('left', 'w')", "not os.listdir()"),
        "tmp": ("open('/tmp/left', 'w')", "not os.path.exists('/tmp/left')"),
        "shm": ("open('/dev/shm/left', 'w')", "not os.listdir('/dev/shm')"),
        "module": ("os.left = True", "not hasattr(os, 'left')"),
        "process": ("if not os.fork(): os.setsid(); time.sleep(99)", "len(psutil.pids()) == 2"),
        "limit": ("resource.prlimit(1, resource.RLIMIT_NOFILE, (40, 40))", "os.sysconf('SC_OPEN_MAX') > 40"),
        "signal": ("os.kill(1, 19); os.kill(1, 2)", "psutil.Process(1).status() != 'stopped'"),
    }
    imports = "import os, psutil, resource, time\n"
    for name, (leave, is_clean) in traces.items():
        copy(f"{name}1", blank=True).add(imports + leave).save(tmp_path / f"in/{name}1.ipynb")
        copy(f"{name}2", blank=True).add(f"{imports}assert {is_clean}").save(tmp_path / f"in/{name}2.ipynb")
    copy("pry", blank=True).add("open('/proc/1/mem', 'r+b')").save(tmp_path / "in/pry.ipynb")
    rows = grade(tmp_path / "in", tmp_path / "out", "--jobs", 1).rows
    assert "PermissionError" in rows.pop("pry")["notes"]
    assert {row["notes"] for row in rows.values()} == {""}
