"""marks.csv as people save it, and what its rows do to a grade. No kernel runs here."""

from pathlib import Path

import pytest

from tot_lab import BadInput
from tot_lab.grading import canvas
from tot_lab.grading.gradebook import Grade
from tot_lab.grading.job import Result, Verdict
from tot_lab.grading.marks import Marks
from tot_lab.grading.submissions import Attempt, Submission

QUESTIONS = {"code": Verdict(17, "right"), "essay": Verdict(3, "recorded")}
POINTS = {"code": 17, "essay": 3}
STUDENTS = {name: name for name in ("ada", "bob", "cy")}
HEADER = "student,question,mark,comment,out_of,answer_code\n"


@pytest.fixture
def marks(tmp_path):
    def marks(content=None, encoding=""):
        if content is not None:
            (tmp_path / "marks.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return Marks(tmp_path / "marks.csv", POINTS, STUDENTS, encoding)

    return marks


@pytest.fixture
def graded(marks, tmp_path):
    """Ada and Bob have all 17 checked points and wrote an essay. Cy wrote none."""

    def graded(rows=None):
        given = marks(rows and HEADER + rows)
        grades = {}
        for number, name in enumerate(STUDENTS, start=101):
            essay = Verdict(3, "blank" if name == "cy" else "recorded")
            Result({"code": Verdict(17, "right"), "essay": essay}).save(tmp_path / f"{name}.json")
            attempt = Attempt((name,), (0, 0), canvas_id=str(number))
            grades[name] = Grade(Submission(name, [attempt]), tmp_path / f"{name}.json")
            grades[name].add_up(QUESTIONS, given)
        given.save(tmp_path / "backup.csv")
        return grades

    return graded


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ('ada,essay,2,"Good\nbob,essay,1,Weak\n', "line 2: a quote"),
        ('ada,essay,2,"Good\nbob,essay,1,"Weak, but fair"\n', "line 2: a quote"),
        ('ada,essay,2,"Good\nbob,essay,1,Weak"\n', "line 2: a quote"),
        ('ada,essay,2,Good\nbob,essay,1,"Weak,3,#abc\n', "line 3: a quote"),
        ("ada,essay,2,5\n", "line 2: is this 2.5"),
        ("bob,essay,1\nada,essay,2,5,Good,3,#abc\n", "line 3: is this 2.5"),
        ("ada,essay,2,Good, but short,3,#abc\n", "line 2: its cells are not under"),
        ("ada,essay,2,Good, but short\n", "line 2: its cells are not under"),
        ("ada;code;3;fine\n", "line 2: this row is all in one cell"),
        ("ada penalty 10%\n", "all in one cell"),
        ("ada,code,,3\n", "Put the number under"),
        ("ada,penalty,,10% late\n", "Put the number under"),
        (",essay,2\n", "no student"),
        ("ada,score,+2,bonus\n", "must be a plain number"),
        ("ada,penalty,120\n", "from 0 to 100"),
        ("ada,penalty,0.1\n", "0.1% or 10%"),
        ("ada,essay,2\nADA,essay,1\n", "line 3: ada has another mark"),
    ],
)
def test_a_row_that_could_be_misread_is_refused(marks, rows, told):
    with pytest.raises(BadInput, match=told):
        marks(HEADER + rows)


@pytest.mark.parametrize(
    ("row", "points", "comment"),
    [
        ('ada,essay,"2,5",Good', 2.5, "Good"),
        ('ada,essay,2,"Two lines,\nand ""quotes"""', 2, 'Two lines,\nand "quotes"'),
        ('ada,essay,2,The 5" rule', 2, 'The 5" rule'),
        ("ada,essay,,See me", None, "See me"),
        ("ada,essay,,See me\nada,essay,1,Agreed", 1, "See me Agreed"),
    ],
)
def test_a_row_that_is_clear_is_read(marks, row, points, comment):
    assert marks(f"{HEADER}{row}\nbob,essay,1\n").given["ada", "essay"][:2] == (points, comment)


@pytest.mark.parametrize("comment", ["好", "很好", "é", "Très bien", "да", "→", "よい"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_taken_for_anything_else(marks, comment, encoding):
    assert marks(f"{HEADER}ada,essay,2,{comment}".encode(encoding)).given["ada", "essay"].comment == comment


@pytest.mark.parametrize(("comment", "saved", "named"), [("Très “bien”", "cp1252", ""), ("很好", "gbk", "gbk")])
def test_older_encodings(marks, comment, saved, named):
    assert marks(f"{HEADER}ada,essay,2,{comment}".encode(saved), named).given["ada", "essay"].comment == comment


def test_an_encoding_is_never_guessed(marks):
    with pytest.raises(BadInput, match="--encoding"):
        marks(f"{HEADER}ada,essay,2,Ångström".encode("mac_roman"))


def test_a_file_of_format_version_2(marks):
    given = marks((Path(__file__).parents[1] / "data/marks-v2.csv").read_bytes())
    assert given.given["ada", "essay"].missed == (0, 2) and given.penalties["ada"].points == 10
    assert given.given["bob", "score"].not_counting == ("essay",)


def test_an_unfinished_grade_is_never_uploaded_as_a_low_one(graded):
    assert [grade.share for grade in graded().values()] == [1, 1, 1]
    assert [grade.share for grade in graded("ada,essay,2").values()] == [0.95, None, 0.85]
    assert [grade.share for grade in graded("ada,essay,,A comment is no mark").values()] == [1, 1, 1]


def test_an_override_never_passes_its_maximum_and_swallows_no_later_mark(graded, tmp_path):
    grades = graded("ada,score,19\nbob,score,15\n")
    assert [(grades[name].score, grades[name].max_score) for name in ("ada", "bob")] == [(19, 20), (15, 17)]
    with (tmp_path / "marks.csv").open("a") as file:
        file.write("ada,essay,1\nbob,essay,2\n")
    grades = graded()
    assert [(grades[name].score, grades[name].max_score) for name in ("ada", "bob")] == [(19, 20), (17, 20)]
    assert "is not added" in grades["ada"].submission.flags[0]


def test_a_score_of_0_is_final_and_an_absent_students_written_mark_is_no_grade(graded, marks):
    assert graded("ada,score,0\nbob,essay,1")["ada"].share == 0
    absent = Grade(Submission("bob"))
    absent.add_up(QUESTIONS, marks())
    assert absent.share is None


@pytest.mark.parametrize("row", ["ada,penalty,10", "Ada,Penalty,10 %,Late", "ada,penalty,-10%"])
def test_a_penalty_is_a_percent_of_the_score(graded, row):
    ada = graded(f"ada,essay,3\n{row}")["ada"]
    assert (ada.score, ada.max_score, ada.share) == (18, 20, 0.9) and "penalty of 10%" in ada.notes[0]


def test_canvas_gets_its_own_column_scaled_and_no_row_that_would_erase_a_grade(graded, tmp_path):
    export = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 3 (8),Current Score",
        ",,,,,,Manual Posting,",
        "    Points Possible,,,,,10.00,100.00,(read only)",
        "Ada,101,,ada,A,9,,90",
        "Bob,102,,bob,A,9,70,90",
        "Cy,103,,cy,A,9,EX,90",
    ]
    (tmp_path / "export.csv").write_text("\n".join(export))
    table = canvas.read_export(tmp_path / "export.csv")
    column = canvas.column_for("homework 3", table, is_required=False)
    rows = canvas.import_file(list(graded("ada,essay,2").values()), column, 20).decode().splitlines()
    assert rows[0].endswith(",Homework 3 (8)") and rows[1:] == ["Points Possible,,,,,100", "ada,101,,,,95"]
    with pytest.raises(BadInput, match=r'"Quiz \(7\)", "Homework 3 \(8\)"'):
        canvas.column_for("Homework 4", table, is_required=True)
