"""From an LMS download to its upload, with a roster, marks and a second run."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from tot_lab import BadInput
from tot_lab.grading.gradescope import write_bundle
from tot_lab.mistakes import mistaken_traces

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Old quiz (77)
    Points Possible,,,,,10
"Lovelace, Ada",101,9001,ada,Lab 1,8
"Byron, Bob",102,9002,bob,Lab 1,
"Clay, Cy",103,9003,cy,Lab 2,
"Student, Test",199,,abc123,Lab 1,
"""
MOODLE = """\ufeffID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert
Teilnehmer/in7;Ada Lovelace;ada@example.org;Zur Bewertung abgegeben;12,00;100,00;Ja;-
Teilnehmer/in8;Bob Byron;bob@example.org;Keine Abgabe;;100,00;Ja;-
"""  # noqa: E501


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, own in files.items():
            archive.writestr(name, own.content())
    return path


def peak_megabytes(command):
    """Of a command and all that it starts, with shared memory counted once."""
    peak = 0
    with psutil.Popen(command) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(0.02)
    assert process.returncode == 0
    print(f"The peak was {peak / 2**20:.0f} MB.")
    return peak / 2**20


@pytest.mark.slow
def test_canvas_with_its_gradebook_as_the_roster_for_marks_that_count(tmp_path, copy, grade):
    ada = copy("ada", graded="Quiz 1")
    names = {}
    exec(ada.cell("student_id")["source"], names)
    run = names["sheet"].trace("bfs_order", "bfs").given.run
    ada.answer("bfs_order", f"bfs_order = {dict(mistaken_traces(run))['stack for queue']}")
    files = {"lovelaceada_101_1_hw.ipynb": ada, "byronbob_102_2_hw.ipynb": copy("ada", graded="Quiz 1")}
    roster = tmp_path / "export.csv"
    roster.write_text(CANVAS)
    grading = grade(zipped(tmp_path / "in.zip", files), tmp_path / "out", "--roster", roster, "--graded", "quiz 1")
    rows = grading.rows
    assert list(rows) == ["ada", "bob", "cy"] and (rows["ada"]["score"], rows["ada"]["notes"]) == ("15", "")
    assert [rows["bob"][name] for name in ("bfs_order", "dfs_order", "ucs_order", "my_bfs")] == ["0", "0", "0", "3"]
    assert "The typed id, 'ada', would have earned 17." in rows["bob"]["notes"]
    assert (rows["cy"]["score"], rows["cy"]["notes"]) == ("0", "No submission.")
    assert [list(row.values()) for row in grading.table("canvas.csv")] == [
        ["Points Possible", "", "", "", "", "17"],
        ["Lovelace, Ada", "101", "9001", "ada", "Lab 1", "15"],
        ["Byron, Bob", "102", "9002", "bob", "Lab 1", rows["bob"]["score"]],
    ]
    assert "as a stack does" in (tmp_path / "out/feedback/ada.html").read_text(encoding="utf-8")
    assert "<b>1 ×</b> stack for queue" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Is --graded as it was" in grade(tmp_path / "in.zip", tmp_path / "out").said


@pytest.mark.slow
def test_moodle_and_marks_that_survive_regrading(tmp_path, copy, grade):
    ada = copy("ada").answer("my_ucs", "")
    source = zipped(tmp_path / "in.zip", {"Ada Lovelace_7_assignsubmission_file/hw.ipynb": ada})
    worksheet = tmp_path / "Bewertungen.csv"
    worksheet.write_text(MOODLE, encoding="utf-8")

    def again():
        return grade(source, tmp_path / "out", "--roster", worksheet)

    def points(grading):
        return [grading.rows["ada"][column] for column in ("score", "max_score", "negative_cost", "unmarked")]

    grading = again()
    assert points(grading) == ["14", "17", "", "3"]
    filled = grading.table("moodle.csv")
    assert [(row["Bewertung"], row["Zuletzt geändert"]) for row in filled] == [("82.35", "-"), ("", "-")]
    ((student, question, mark, _, most, code),) = (row.values() for row in grading.table("marks.csv"))
    assert (student, question, mark, most) == ("ada", "negative_cost", "", "3")

    marks = tmp_path / "out/marks.csv"
    saved = (
        f"Student;Question;Mark;Comment;answer_code;Marker\nada;negative_cost;2,5;Très bien;{code};me\nADA;my_ucs;1\n"
    )
    marks.write_bytes(saved.encode("cp1252"))
    grading = again()
    assert points(grading) == ["17.5", "20", "2.5", "0"] and "Notebooks run this time: 0" in grading.said
    assert grading.rows["bob"]["max_score"] == "20" and marks.read_bytes() == saved.encode("cp1252")
    assert "Très bien" in (tmp_path / "out/feedback/ada.html").read_text(encoding="utf-8")

    files = {"Ada Lovelace_7_assignsubmission_file/hw.ipynb": ada.answer("negative_cost", "negative_cost = 'No.'")}
    zipped(source, files | {"Bob Byron_8_assignsubmission_file/hw.ipynb": copy("bob")})
    grading = again()
    assert points(grading)[0] == "17.5" and "has changed since it was marked" in grading.rows["ada"]["notes"]
    kept = [(row["Student"], row["Mark"], row["Marker"]) for row in grading.table("marks.csv")]
    assert kept == [("ada", "2,5", "me"), ("ADA", "1", ""), ("bob", "", "")]

    marks.write_text("student,question,mark\nAda Lovelace,negative_cost,1\n")
    grading = again()
    assert points(grading)[2] == "1" and "gone from marks.csv: ada (my_ucs)." in grading.said
    assert "Très bien" in Path(re.search(r"still in (.*)\.", grading.said)[1]).read_text(encoding="utf-8")

    before = (tmp_path / "out/grades.csv").read_bytes()
    marks.write_text("student,question,mark\nada,negative_cost,4\n")
    grading = again()
    assert grading.status == 2 and "line 2: the mark '4'" in grading.said
    assert (tmp_path / "out/grades.csv").read_bytes() == before


@pytest.mark.slow
def test_after_ctrl_c_nothing_is_left_running_and_only_the_rest_is_graded(tmp_path, copy, grade):
    for name in "abc":
        delay = "" if name == "a" else "import time; time.sleep(4)"
        copy(name).add(delay).save(tmp_path / f"in/{name}.ipynb")
    command = [
        sys.executable,
        "-m",
        "tot_lab",
        "grade",
        copy.path,
        tmp_path / "in",
        "--out",
        tmp_path / "out",
        "--jobs=1",
    ]
    with psutil.Popen(command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as grader:
        while len(list(tmp_path.glob("out/.results/*.json"))) < 2:  # the master's, and a's
            assert grader.poll() is None
            time.sleep(0.05)
        time.sleep(1)
        family = grader.children(recursive=True)
        grader.send_signal(signal.SIGINT)
        assert b"run the same command" in grader.communicate()[1] and grader.returncode == 1
    assert family and not [each for each in family if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]
    grading = grade(tmp_path / "in", tmp_path / "out")
    assert "Notebooks run this time: 2" in grading.said and {row["score"] for row in grading.rows.values()} == {"17"}


@pytest.mark.slow
def test_a_master_that_fails_its_own_check_is_refused(tmp_path, copy, grade):
    broken = tmp_path / "master.ipynb"
    broken.write_text(copy.path.read_text("utf-8").replace("popleft()", "pop()"), "utf-8")
    grading = grade(copy("ada").save(tmp_path / "in/ada.ipynb").parent, tmp_path / "out", master=broken)
    assert grading.status == 2 and "fails its own check of my_bfs" in grading.said


@pytest.mark.parametrize(("graded", "visibility"), [("", "visible"), ("Exam", "after_published")])
@pytest.mark.slow
def test_the_gradescope_bundle_in_its_folder_layout(tmp_path, copy, grade, graded, visibility):
    make = [sys.executable, "-m", "tot_lab", "gradescope", copy.path, "--out", tmp_path / "a.zip", f"--graded={graded}"]
    subprocess.run(make, check=True)
    with zipfile.ZipFile(tmp_path / "a.zip") as bundle:
        assert all(bundle.getinfo(name).external_attr >> 16 & 0o100 for name in ("setup.sh", "run_autograder"))
        bundle.extractall(tmp_path / "source")
        bundle.extract("run_autograder", tmp_path)
    (tmp_path / "source/venv").symlink_to(sys.prefix)  # in place of setup.sh, which needs root and the network
    hoarder = "import pandas, scipy.stats, matplotlib.pyplot\nhoard = [bytes(range(250)) * 4000 for _ in range(900)]"
    own = copy("ada", graded).answer("dfs_order", "dfs_order = 'S G'").add(hoarder)
    own.save(tmp_path / "submission/any name.ipynb")
    group = [{"email": f"{name}@example.org", "name": name.title(), "sid": "7"} for name in ("bob", "ada")]
    (tmp_path / "submission_metadata.json").write_text(json.dumps({"users": group}))
    assert peak_megabytes(["bash", tmp_path / "run_autograder"]) < 768
    tests = json.loads((tmp_path / "results/results.json").read_bytes())["tests"]
    assert (sum(test["score"] for test in tests), sum(test["max_score"] for test in tests)) == (15, 17)
    assert {test["visibility"] for test in tests} == {visibility} and "At step 2" in tests[3]["output"]


def test_gradescope_replaces_only_its_own_unedited_bundle(tmp_path, copy):
    out = zipped(tmp_path / "submissions.zip", {"ada.ipynb": copy("ada")})
    with pytest.raises(BadInput, match="--force"):
        write_bundle(copy.path, out, "", 30)
    assert zipfile.ZipFile(out).namelist() == ["ada.ipynb"]
    write_bundle(copy.path, out, "", 30, force=True)
    write_bundle(copy.path, out, "Exam", 30)
    with zipfile.ZipFile(out, "a") as bundle:
        bundle.writestr("tot_lab/mine.py", "")
    with pytest.raises(BadInput, match="edited"):
        write_bundle(copy.path, out, "", 30)


@pytest.mark.slow
def test_grade_replaces_only_its_own_files_and_makes_an_empty_result_again(tmp_path, copy, grade):
    source = copy("ada").save(tmp_path / "in/ada.ipynb").parent
    out = tmp_path / "out"
    (out / "feedback").mkdir(parents=True)
    (out / "feedback/mine.html").write_text("mine")
    (out / "grades.csv").write_text("name,grade\nAda,A")
    grading = grade(source, out)
    assert grading.status == 2 and "grades.csv was not written by this command" in grading.said
    assert (out / "grades.csv").read_text() == "name,grade\nAda,A"
    assert grade(source, out, "--force").rows["ada"]["score"] == "17"

    (out / ".tot-lab-files").unlink()  # the first release kept no such list
    for result in out.glob(".results/*.json"):
        result.write_text("")
    grading = grade(source, out)
    assert grading.rows["ada"]["score"] == "17" and "is empty" in grading.said
    assert (out / "feedback/mine.html").read_text() == "mine"


@pytest.mark.slow
def test_a_timeout_is_tried_again_alone_and_never_reused(tmp_path, copy, grade):
    """Without bubblewrap a notebook can count its runs in a folder. It is slow in the first three."""
    with tempfile.TemporaryDirectory() as runs:
        os.chmod(runs, 0o777)
        count = f"len(os.listdir({runs!r}))"
        slow = f"if os.mkdir({runs!r} + f'/{{time.time()}}') or {count} <= 3:\n    time.sleep(99)"
        own = copy("ada")
        own.answer("strategy", f"import os, time\n{slow}\n{own.cell('strategy')['source']}")
        source = own.save(tmp_path / "in/ada.ipynb").parent
        seen = []
        for _ in range(4):
            grading = grade(source, tmp_path / "out", "--timeout", 3, PATH=str(tmp_path))
            seen.append((grading.rows["ada"]["score"], len(os.listdir(runs))))
    assert seen == [("16", 2), ("16", 3), ("17", 4), ("17", 4)]
