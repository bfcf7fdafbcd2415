"""Each student's points: the checks' verdicts, with a person's marks laid over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tot_lab.grading.job import Result, Verdict
from tot_lab.grading.marks import TOTAL, Marks, answer_code
from tot_lab.grading.submissions import Submission
from tot_lab.grading.tables import write_table


@dataclass
class Grade:
    submission: Submission
    result_path: Path | None = None  # read when needed, since pictures make it large
    notes: list[str] = field(default_factory=list)  # which the student sees too
    doubts: list[str] = field(default_factory=list)
    points: dict[str, float | None] = field(default_factory=dict)  # None while a written answer awaits its mark
    comments: dict[str, str] = field(default_factory=dict)
    score: float = 0.0
    max_score: float = 0.0
    unmarked: float = 0.0

    def result(self) -> Result:
        return Result.load(self.result_path) if self.result_path else Result()

    def add_up(self, questions: Mapping[str, Verdict], marks: Marks) -> None:
        """`questions` are the verdicts on the master itself."""
        verdicts, student = self.result().verdicts, self.submission.student
        being_marked = {question for _, question in marks.given}
        for name, question in questions.items():
            verdict = verdicts.get(name, Verdict(outcome="blank"))
            self.points[name] = float(question.points * (verdict.outcome == "right"))
            if mark := marks.given.get((student, name)):
                if not is_written(question):
                    self.notes.append(f"{name} was overridden: the check gave {self.points[name]:g}.")
                elif mark.answer_code not in ("", answer_code(verdict.answer)):
                    self.submission.flags.append(f"{name} has changed since it was marked.")
                self.points[name], self.comments[name] = mark.points, mark.comment
            elif is_written(question) and (verdict.outcome != "blank" or name not in being_marked):
                self.points[name] = None
        self.score = float(sum(filter(None, self.points.values())))
        self.unmarked = float(sum(questions[name].points for name, points in self.points.items() if points is None))
        self.max_score = sum(question.points for question in questions.values()) - self.unmarked
        if total := marks.given.get((student, TOTAL)):
            self.notes.append(f"The score was overridden: it was {self.score:g}. {total.comment}".strip())
            self.score = total.points


def is_written(question: Verdict) -> bool:
    return question.outcome == "recorded"


def write_grades(path: Path, grades: Sequence[Grade]) -> None:
    has_names = any(grade.submission.person.get("name") for grade in grades)
    rows: list[list[object]] = [
        ["student", "score", "max_score", *grades[0].points, "unmarked", *["name"] * has_names, "notes"]
    ]
    for grade in grades:
        who = grade.submission
        points = ["" if points is None else points for points in grade.points.values()]
        name, notes = [who.person.get("name", "")] * has_names, " ".join(grade.notes + who.flags).replace("\n", " ")
        rows.append([who.student, grade.score, grade.max_score, *points, grade.unmarked, *name, notes])
    write_table(path, rows)
