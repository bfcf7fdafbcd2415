"""The shipped sets as wholes. That each solution passes under nbval is tested by pytest's own run of solutions/."""

import re
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import nbformat
import pytest

from tot_lab.course.master import read_master
from tot_lab.course.release import student_copy
from tot_lab.course.start import material

MASTERS = sorted((material() / "solutions").glob("*.ipynb"))
each_master = pytest.mark.parametrize("path", MASTERS, ids=lambda path: path.stem)
MARKED = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)END (?:SOLUTION|HIDDEN TESTS)", re.S)


def exercise_of(path):
    return material() / "exercises" / path.name


def test_each_exercise_has_a_master_and_a_lesson_that_links_to_it():
    assert [path.name for path in sorted((material() / "exercises").glob("*.ipynb"))] == [p.name for p in MASTERS]
    for path in MASTERS:
        assert f"../exercises/{path.name}" in (material() / "notebooks" / path.name).read_text(encoding="utf-8")


@each_master
def test_the_exercise_is_not_stale(path):
    fix = f"Run: tot-lab release solutions/{path.name} --out exercises/{path.name}"
    assert nbformat.read(exercise_of(path), 4) == student_copy(read_master(path)), fix


@each_master
def test_the_exercise_holds_no_solution_and_no_hidden_check(path):
    master, exercise = ("\n".join(c.source for c in nbformat.read(p, 4).cells) for p in (path, exercise_of(path)))
    secret = {line.strip() for block in MARKED.findall(master) for line in block.splitlines()}
    secret -= {line.strip() for line in MARKED.sub("", master).splitlines()} | {'"""'}
    secret -= {f'{item.name} = {r}"""' for r in ("", "r") for item in read_master(path).items}
    assert len(secret) > 30
    assert not secret & {line.strip() for line in exercise.splitlines()}
    assert not re.search("SOLUTION|HIDDEN", exercise)


@each_master
@pytest.mark.slow
def test_under_nbval_an_untouched_exercise_fails_every_check_and_nothing_else(path, tmp_path):
    report = tmp_path / "report.xml"
    options = ["--nbval-lax", "--nbval-current-env", "-o", "addopts=", "-p", "no:cacheprovider", f"--junitxml={report}"]
    subprocess.run([sys.executable, "-m", "pytest", *options, exercise_of(path)], capture_output=True, timeout=300)
    failed = [case.find("failure") is not None for case in ElementTree.parse(report).iter("testcase")]
    code = [cell.source for cell in nbformat.read(exercise_of(path), 4).cells if cell.cell_type == "code"]
    assert failed == [".check(" in source for source in code]
    assert sum(failed) == len(read_master(path).items) >= 6


@each_master
@pytest.mark.slow
def test_for_1000_ids_the_worked_answers_pass_and_no_trace_is_common(path, run_master, solved):
    sheet = solved(path.name[:2]).sheet
    names = solved(path.name[:2]).names
    personal = {name for name, question in sheet.questions.items() if question.given.text or question.given.picture}
    traces = {name: Counter() for name, question in sheet.questions.items() if hasattr(question.given, "run")}
    assert personal >= traces.keys() and not any(callable(names[name]) for name in personal)
    for number in range(1000):
        notebook = run_master(path.name[:2], f"student {number}", checks=lambda item: item.name in personal)
        assert notebook.sheet.passed(*personal)
        for name, seen in traces.items():
            seen[tuple(notebook.names[name])] += 1
    assert all(max(seen.values()) <= 20 for seen in traces.values())


@each_master
@pytest.mark.slow
def test_the_worked_functions_pass_on_other_students_cases(path, run_master):
    for number in range(5):
        sheet = run_master(path.name[:2], f"student {number}").sheet
        assert sheet.passed(*sheet.questions)
