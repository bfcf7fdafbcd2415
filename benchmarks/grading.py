"""The grader beside nbgrader and otter, and then on a class of 300."""

import contextlib
import csv
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_notebook

from tot_lab.course.release import KERNEL
from tot_lab.course.start import material

STUDENTS = 30
RIVALS = ["nbgrader~=0.9.6", "otter-grader~=7.0", "ipykernel"]
# A name, a right answer, a wrong one, and the test that all three graders apply.
QUESTIONS = [
    ("three", "three = 0.6**3 + 3 * 0.6**2 * 0.4", "three = 0.6", "abs(three - 0.648) < 1e-6"),
    ("order", "order = list('SABG')", "order = list('SAG')", "order == list('SABG')"),
    ("leaves", "leaves = 3**4", "leaves = 12", "leaves == 81"),
    (
        "f",
        "def f(g, h):\n    return g + h",
        "def f(g, h):\n    return h",
        "all(f(g, 2) == g + 2 for g in range(20))",
    ),
    (
        "best",
        "def best(V):\n    return max(V)",
        "def best(V):\n    return V[0]",
        "best([1, 3, 2]) == 3",
    ),
]
EXPECTED = [sum(not student >> place & 1 for place in range(5)) for student in range(STUDENTS)]


def answers(student: int) -> list[str]:
    """Each student gets another subset wrong."""
    given = []
    for place, (_, right, wrong, _) in enumerate(QUESTIONS):
        given.append(wrong if student >> place & 1 else right)
    return given


def save(path: Path, cells: list[Any], **metadata: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nodes = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=nodes, metadata=KERNEL | metadata), path)


def run(folder: Path, *command: str | Path) -> float:
    start = time.perf_counter()
    path = f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    subprocess.run(command, cwd=folder, check=True, capture_output=True, env=environment)
    return time.perf_counter() - start


def scores(path: Path) -> list[float]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [float(row["score"]) for row in csv.DictReader(lines)]


def ours(folder: Path, jobs: int) -> float:
    def cells(student_id: str, given: list[str]) -> Iterator[str]:
        yield (
            f'student_id = "{student_id}"\n'
            "from tot_lab import exercises as ex\n"
            'sheet = ex.Sheet("five", student_id)'
        )
        for (name, _, _, test), answer in zip(QUESTIONS, given):
            yield from (f'q_{name} = sheet.question("{name}")', answer)
            yield f"def judge(answer, given):\n    assert {test}\nq_{name}.check(judge)"

    solutions = [f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION" for answer in answers(0)]
    save(folder / "master.ipynb", [*cells("practice", solutions)])
    for student in range(STUDENTS):
        save(folder / f"class/s{student:02}.ipynb", [*cells(f"s{student}", answers(student))])
    command = ["grade", "master.ipynb", "class", "--out", f"out{jobs}", "--jobs", str(jobs)]
    seconds = run(folder, sys.executable, "-m", "tot_lab", *command)
    assert scores(folder / f"out{jobs}/grades.csv") == EXPECTED
    return seconds


def nbgrader(folder: Path, tool: Path) -> float:
    def cells(given: list[str]) -> Iterator[Any]:
        for (name, _, _, test), answer in zip(QUESTIONS, given):
            common = {"schema_version": 3, "task": False}
            solution = common | {
                "grade_id": name,
                "solution": True,
                "grade": False,
                "locked": False,
            }
            check = common | {"grade_id": f"test_{name}", "solution": False, "grade": True}
            check |= {"locked": True, "points": 1}
            yield new_code_cell(answer, metadata={"nbgrader": solution})
            yield new_code_cell(f"assert {test}", metadata={"nbgrader": check})

    save(folder / "source/five/five.ipynb", [*cells(answers(0))])
    run(folder, tool, "generate_assignment", "five", "--CourseDirectory.course_id=course")
    for student in range(STUDENTS):
        save(folder / f"submitted/s{student:02}/five/five.ipynb", [*cells(answers(student))])
    seconds = run(folder, tool, "autograde", "five", "--CourseDirectory.course_id=course")
    gradebook = sqlite3.connect(folder / "gradebook.db")
    (total,) = gradebook.execute("select sum(auto_score) from grade").fetchone()
    assert total == sum(EXPECTED)
    return seconds


def otter(folder: Path, tool: Path) -> float:
    """With `otter run`, which needs no Docker."""
    (folder / "tests").mkdir()
    for name, _, _, test in QUESTIONS:
        case = {"code": f">>> {test}\nTrue", "hidden": False, "locked": False}
        suite = {"type": "doctest", "cases": [case]}
        spec = {"name": name, "points": 1, "suites": [suite]}
        (folder / f"tests/{name}.py").write_text(f"OK_FORMAT = True\ntest = {spec!r}\n")
    run(folder, tool, "generate")
    seconds = 0.0
    for student in range(STUDENTS):
        save(folder / "five.ipynb", answers(student))
        seconds += run(folder, tool, "run", "-a", "autograder.zip", "five.ipynb")
        tests = json.loads((folder / "results.json").read_bytes())["tests"]
        assert sum(test.get("score", 0) for test in tests) == EXPECTED[student]
    return seconds


def class_of_300(folder: Path) -> tuple[float, list[float]]:
    """Worked copies of set 03, each with its own id.

    Gives the time, and the memory of all processes in MB as it went.
    """
    master = material() / "solutions/03-classical-search.ipynb"
    (folder / "class").mkdir()
    for student in range(300):
        worked = master.read_text(encoding="utf-8").replace('\\"practice\\"', f'\\"s{student}\\"')
        (folder / f"class/s{student}.ipynb").write_text(worked, encoding="utf-8")
    command = [sys.executable, "-m", "tot_lab", "grade", master, "class", "--out", "out"]
    start = time.perf_counter()
    memory = []
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, cwd=folder, **quiet) as grader:
        while grader.poll() is None:
            if len(list(folder.glob("out/.results/*.json"))) >= 10:
                with contextlib.suppress(psutil.Error):
                    family = [grader, *grader.children(recursive=True)]
                    memory.append(sum(each.memory_full_info().pss for each in family) / 1e6)
            time.sleep(1)
    assert scores(folder / "out/grades.csv") == [17] * 300
    return time.perf_counter() - start, memory


def figures() -> Iterator[tuple[str, float, float, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        rivals, a, b, c, d = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(5))
        venv.create(rivals, with_pip=True)
        subprocess.check_output([rivals / "bin/pip", "install", *RIVALS], stderr=subprocess.STDOUT)
        own = ours(a, jobs=0)
        alone = ours(a, jobs=1)
        for name, rival, folder in (("nbgrader", nbgrader, b), ("otter", otter, c)):
            seconds = rival(folder, rivals / "bin" / name)
            label = f"{STUDENTS} submissions in {own:.1f} s, over {name}'s {seconds:.1f} s"
            yield label, own / seconds, 0.25, ""
            yield f"  with one job, {alone:.1f} s", alone / seconds, 1, ""
        seconds, memory = class_of_300(d)
        yield "300 submissions of set 03", seconds / 60, 15, "min"
        early = max(memory[: len(memory) // 10])
        label = f"  the peak memory of all processes, over the first tenth's {early:.0f} MB"
        yield label, max(memory) / early, 1.2, ""
