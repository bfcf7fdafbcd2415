"""`tot-lab grade`, from the download to the files in the output folder."""

import sys
from collections.abc import Iterator
from pathlib import Path

from tot_lab.errors import BadInput
from tot_lab.grading import lms
from tot_lab.grading.batch import UNFINISHED, Batch, lanes_for
from tot_lab.grading.gradebook import Grade, is_written, write_grades
from tot_lab.grading.marks import Marks
from tot_lab.grading.pages import write_pages
from tot_lab.grading.roster import enrol, read_roster
from tot_lab.grading.submissions import gather
from tot_lab.grading.uploads import uploads

NO_BUBBLEWRAP = "No working bubblewrap here, so students' code can reach the network and your files."


def grade_class(
    master: Path,
    source: Path,
    out: Path,
    roster: Path | None,
    worksheet: Path | None,
    graded: str,
    timeout: float,
    jobs: int,
) -> bool:
    """Returns whether every notebook was finished."""
    if out.is_file() or out.resolve() == source.resolve():
        raise BadInput(f"--out needs a folder of its own, and {out} is a file or holds the submissions.")
    inputs = [path for path in (roster, worksheet) if path]
    if clash := next((p for p in inputs if p.resolve() in [(out / n).resolve() for n in _TABLES]), None):
        raise BadInput(f"{clash} would be overwritten. Move it, or give it another name.")
    people = read_roster(roster) if roster else None
    sheet = lms.read_worksheet(worksheet) if worksheet else roster and lms.worksheet_in(roster)
    batch = Batch(master, out / ".results", graded, timeout, [source, out, *inputs])
    submissions = gather(uploads(source, skip=[master, out, *inputs]), batch.reader)
    if not submissions:
        raise BadInput(f"{source} holds no notebook.")
    if batch.walls != "bubblewrap":
        _tell(NO_BUBBLEWRAP)
    if people:
        submissions, part = enrol(submissions, people)
        _tell(f"Real ids are the roster's {part} values, such as {submissions[0].student!r}.")
    submissions.sort(key=lambda each: (each.student.casefold(), each.student))
    questions = batch.questions(lanes_for(jobs, len(submissions)))
    points = {name: question.points for name, question in questions.items()}

    def read_marks() -> Marks:
        return Marks(out / "marks.csv", points, {each.student for each in submissions})

    read_marks()  # a slip in it is told before the wait
    grades = batch.grade(submissions, lanes_for(jobs, len(submissions)))
    batch.close()
    marks = read_marks()  # and marks given during the wait are kept
    for grade in grades:
        grade.add_up(questions, marks)
    verdicts = ((grade.submission.student, grade.result().verdicts) for grade in grades)
    written = [
        (who, n, v.answer)
        for who, own in verdicts
        for n, v in own.items()
        if is_written(questions[n]) and v.outcome != "blank"
    ]
    marks.add_rows(sorted(written, key=lambda row: list(questions).index(row[1])))
    title = graded or batch.master.name
    write_grades(out / "grades.csv", grades)
    write_pages(out, title, questions, grades)
    lms.write_canvas(out / "canvas.csv", grades, title)
    if sheet and (missing := lms.write_moodle(out / "moodle.csv", sheet, grades)):
        _tell(f"The Moodle worksheet has no row for {_some(missing)}.")
    if not sheet and any(each.lms_id("moodle") for each in submissions):
        _tell("For a file to upload to Moodle, download the grading worksheet and pass it as --worksheet.")
    if marks.strangers:
        _tell(f"marks.csv has marks for {_some(marks.strangers)}, not in this class. They are kept and not used.")
    batch.store.forget_the_rest()
    waiting = sum((who, name) not in marks.given for who, name, _ in written)
    print(*_summary(grades, batch.newly_graded, waiting, out), sep="\n")
    return not any(UNFINISHED in grade.notes for grade in grades)


_TABLES = ("grades.csv", "marks.csv", "canvas.csv", "moodle.csv")


def _summary(grades: list[Grade], newly_graded: int, waiting: int, out: Path) -> Iterator[str]:
    graded, absent = sum(bool(g.result_path) for g in grades), sum(not g.submission.attempts for g in grades)
    yield f"Students: {len(grades)}. Graded: {graded}. Not gradable: {len(grades) - graded - absent}. Absent: {absent}."
    noted = sum(bool(grade.notes + grade.submission.flags) for grade in grades)
    yield f"Notebooks run this time: {newly_graded}. Rows with notes: {noted}."
    if mismatched := sum("released for" in flag for grade in grades for flag in grade.submission.flags):
        yield f"Copies that were released under another name: {mismatched}. Is --graded as it was for `release`?"
    if waiting:
        yield f"Written answers to mark: {waiting}. Read written.html, fill in marks.csv and run this again."
    yield f"See {out / 'report.html'} and {out / 'grades.csv'}."


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def _tell(line: str) -> None:
    print(line, file=sys.stderr)
