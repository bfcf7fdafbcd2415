import csv
import json
import os
import re
import subprocess
import sys
from functools import cache

import pytest

from tot_lab.course.master import read_master
from tot_lab.course.release import student_copy
from tot_lab.course.start import material

SET = material() / "solutions/03-classical-search.ipynb"


@cache
def master():
    return read_master(SET)


class Copy:
    """Set 03 as a student hands it in: right answers for their id, typed as values."""

    path = SET

    def __init__(self, student_id, graded="", blank=False):
        self.notebook = json.loads(json.dumps(student_copy(master(), graded)))
        self.cells = self.notebook["cells"]
        opening = self.cell("student_id =")
        opening["source"] = opening["source"].replace('"practice"', json.dumps(student_id))
        names = {"__name__": "__main__"}
        exec(opening["source"], names)
        for cell in master().cells:
            if not blank and cell.node.cell_type == "code" and cell is not master().opening and not cell.checks:
                exec(cell.node.source, names)
                for item in master().items:
                    if cell.has("solution") and re.search(rf"^(def )?{item.name}\b", cell.node.source, re.M):
                        answer = names[item.name]
                        code = re.sub(r" *###.*\n?", "", cell.node.source)
                        self.answer(item.name, code if callable(answer) else f"{item.name} = {answer!r}")

    def cell(self, start):
        return next(c for c in self.cells if c["cell_type"] == "code" and re.match(f"(def )?{start}", c["source"]))

    def answer(self, name, source):
        self.cell(name)["source"] = source
        return self

    def add(self, *sources, at=4):
        """Before the first question, as cell 5, unless `at` says otherwise."""
        self.cells[at:at] = [{"cell_type": "code", "source": source, "metadata": {}} for source in sources]
        return self

    def content(self):
        return json.dumps(self.notebook).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.content())
        return path


class Grading:
    """One run of the real command."""

    def __init__(self, source, out, *options, master=SET, **environment):
        command = [sys.executable, "-m", "tot_lab", "grade", master, source, "--out", out, *map(str, options)]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=900, env=os.environ | environment)
        self.out = out
        self.status = ended.returncode
        self.said = ended.stdout + ended.stderr
        assert "Traceback" not in self.said, self.said

    def table(self, name):
        with (self.out / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    @property
    def rows(self):
        assert self.status == 0, self.said
        return {row["student"]: row for row in self.table("grades.csv")}


@pytest.fixture(scope="session")
def copy():
    return Copy


@pytest.fixture(scope="session")
def grade():
    if sys.platform != "linux":
        pytest.skip("The grader's tests need Linux.")
    return Grading
