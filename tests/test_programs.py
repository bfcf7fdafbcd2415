"""Programs that misbehave, with and without bubblewrap."""

import socket

import psutil
import pytest

import tot_lab as tl
from tot_lab import confine, programs
from tot_lab.thoughts.by_program import read_program


@pytest.fixture(params=["bubblewrap", "none"])
def confinement(request, monkeypatch):
    if request.param == "bubblewrap" and programs._confinement() != "bubblewrap":
        pytest.skip("Bubblewrap does not work here.")
    monkeypatch.setattr(programs, "_confinement", lambda: request.param)
    return request.param


def descendants_marked(mark):
    marked = []
    for process in psutil.process_iter(["cmdline", "status"]):
        command = " ".join(process.info["cmdline"] or [])
        if mark in command and process.info["status"] != "zombie":
            marked.append(process)
    return marked


@pytest.mark.parametrize(
    ("code", "status", "told"),
    [
        ("answer = 6 * 7\nprint('debug')", "ok", "42"),
        ("print('working')\nprint(0.5)", "ok", "0.5"),
        ("answer = 0", "ok", "0"),
        ("answer = 'é½'", "ok", "é½"),
        ("x = 1", "no answer", "no variable"),
        ("answer = 1 / 0", "error", "ZeroDivisionError"),
        ("answer = (", "error", "SyntaxError"),
        ("answer = input()", "error", ""),
        ("while True: pass", "out of time", "killed after 2 s"),
        ("hoard = []\nwhile True: hoard.append('x' * 10**6)", "out of memory", "100 MB"),
        ("hoard = 'x' * 10**10", "out of memory", "100 MB"),
        ("while True: print('spam' * 100)", "too much output", "100,000"),
        ("answer = 3\nraise SystemExit", "exited", "before its last line"),
        ("import os\nprint(3, flush=True)\nos._exit(0)", "exited", "before its last line"),
        ("import os\nos.mkfifo('result.json')\nos._exit(0)", "exited", "before its last line"),
        (
            "import threading\nthreading.Thread(target=threading.Event().wait).start()\nanswer = 1",
            "ok",
            "1",
        ),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.slow
def test_each_ending_is_told_and_leaves_no_process(confinement, tmp_path, code, status, told):
    child = f"[sys.executable, '-S', '-c', 'import time; time.sleep(60)', {str(tmp_path)!r}]"
    strays = f"import subprocess, sys\nsubprocess.Popen({child}, start_new_session=True)\n"
    program = code if "answer = (" in code else strays + code
    seconds = 2 if status == "out of time" else 30
    result = tl.run_program(program, seconds=seconds, megabytes=100, unconfined=True)
    assert result.status == status and told in (result.answer or result.remark), result
    assert not descendants_marked(str(tmp_path))


def test_it_has_no_secrets(confinement, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    code = "import os\nanswer = 'sk-secret' in str(os.environ)"
    assert tl.run_program(code, unconfined=True).answer == "False"


def test_only_bubblewrap_keeps_it_from_files_and_the_network(confinement, tmp_path):
    note = tmp_path / "note"
    note.write_text("private")
    expected = "error" if confinement == "bubblewrap" else "ok"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connects = f"import socket\nanswer = socket.create_connection({listener.getsockname()})"
        for code in (connects, f"answer = open({str(note)!r}).read()"):
            assert tl.run_program(code, unconfined=True).status == expected


def test_without_bubblewrap_only_the_courses_own_recording_runs_unasked(
    monkeypatch,
    live,
    server,
    tmp_path,
):
    monkeypatch.setattr(programs, "_confinement", lambda: "none")
    monkeypatch.setattr(confine, "start", lambda *_: pytest.fail("It ran."))
    problem = tl.word_problems()[0]
    shipped = tl.load_model("recorded:smollm2-programs")
    copy = tmp_path / "copy.jsonl"
    copy.write_bytes(shipped.cache.path.read_bytes())
    for model in (live(), tl.load_model(f"recorded:{copy}")):
        with pytest.raises(tl.BadInput, match="unconfined=True"):
            tl.by_program(problem, model)
    with pytest.raises(tl.BadInput, match="unconfined=True"):
        tl.run_program("answer = 1")
    assert not server.requests
    monkeypatch.undo()
    monkeypatch.setattr(programs, "_confinement", lambda: "none")
    assert tl.by_program(problem, shipped, n=5).answer.isdecimal()


@pytest.mark.parametrize(
    "reply",
    [
        "x = 2\nanswer = x",
        "Sure!\n```python\nx = 2\nanswer = x\n```\nThat prints:\n```\n2\n```",
        "```text\nplan\n```\n```Python\nx = 2\nanswer = x\n```",
        "1. Code:\n   ```py\n   x = 2\n   answer = x\n   ```",
        "```python\nx = 2\nanswer = x",
        "x = 2\nanswer = x\n```",
        "<think>```python\nanswer = 9\n```</think>```python\r\nx = 2\r\nanswer = x\r\n```",
    ],
)
def test_a_program_as_a_model_writes_it(reply):
    assert read_program(reply).splitlines() == ["x = 2", "answer = x"]


def test_the_commonest_result_wins_and_failures_are_shown(scripted):
    replies = [
        "answer = 0.1 + 0.2",
        "answer = 1 / 0",
        "answer = 9",
        "print('$0.30')",
        "",
        "answer = None",
    ]
    model = scripted(lambda prompt: replies)
    run = tl.by_program(tl.WordProblem("How much?", "0.3"), model, n=6, unconfined=True)
    labels = [node.label for node in run.nodes if node.thought == "answer"]
    assert labels == ["3/10", "error", "9", "3/10", "no answer", "no answer"]
    assert run.status == "solved"
    assert "The program's result is" in run.to_html().replace("\\u0027", "'")
