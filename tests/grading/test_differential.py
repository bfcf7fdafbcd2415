"""The grader's marks are the notebook's own. Set TOT_LAB_NOTEBOOKS=1000 for the long run."""

import json
import os
from contextlib import closing

import pytest
from styles import Author, Kernel, master_of

pytestmark = pytest.mark.slow

NOTEBOOKS = int(os.environ.get("TOT_LAB_NOTEBOOKS", 18))
FIRST_SEED = int(os.environ.get("TOT_LAB_FIRST_SEED", 0))
PER_KERNEL = 25
SETS = ("03", "04", "05")
SEEDS = range(FIRST_SEED, FIRST_SEED + NOTEBOOKS)
BATCHES = [
    (number, SEEDS[place :: len(SETS)][start : start + PER_KERNEL])
    for place, number in enumerate(SETS)
    for start in range(0, len(SEEDS[place :: len(SETS)]), PER_KERNEL)
]


@pytest.mark.parametrize(("number", "seeds"), BATCHES, ids=[f"set {number} from {s[0]}" for number, s in BATCHES])
def test_the_graders_marks_are_the_notebooks_own(number, seeds, grade, tmp_path):
    (tmp_path / "in").mkdir()
    own = {}
    with closing(Kernel(tmp_path / "author")) as kernel:
        for seed in seeds:
            author = Author(number, seed)
            own[author.id] = author.run_in(kernel)
            author.save(tmp_path / f"in/{author.id}.ipynb")
    rows = grade(tmp_path / "in", tmp_path / "out", master=master_of(number)[0]).rows
    marks = [(student, name, points) for student in own for name, points in own[student].items()]
    print(f"{len(own)} notebooks, {len(marks)} marks, {sum(points > 0 for _, _, points in marks)} of them right")
    (tmp_path / "own.json").write_text(json.dumps(own))  # for looking into a failure
    assert [mark for mark in marks if float(rows[mark[0]][mark[1]]) != mark[2]] == []
    assert {points > 0 for _, _, points in marks} == {True, False}
