"""Each student's points: the checks' verdicts, with a person's marks laid over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tot_lab.errors import BadInput
from tot_lab.grading.job import Result, Verdict
from tot_lab.grading.marks import NOT_COUNTING, TOTAL, Mark, Marks, answer_code
from tot_lab.grading.submissions import Submission
from tot_lab.grading.tables import table_bytes

Questions = Mapping[str, Verdict]  # the verdicts on the master itself


@dataclass
class Grade:
    submission: Submission
    result_path: Path | None = None  # read when needed, since pictures make it large
    notes: list[str] = field(default_factory=list)  # which the student sees too
    doubts: list[str] = field(default_factory=list)  # reasons for a person to look at the notebook
    points: dict[str, float | None] = field(default_factory=dict)  # None while a written answer awaits its mark
    marks: dict[str, Mark] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)  # the written answers that the score still needs
    score: float = 0.0
    max_score: float = 0.0
    unmarked: float = 0.0
    share: float | None = None  # of full marks, for the LMS. None if there is no grade to upload yet.

    def result(self) -> Result:
        return Result.load(self.result_path) if self.result_path else Result()

    @property
    def staff_notes(self) -> list[str]:
        return self.doubts + self.notes + self.submission.flags

    def for_the_team(self) -> "Grade":
        """A copy to add up without one member's own marks."""
        team = replace(self.submission, student=self.submission.marked_as, flags=[])
        return Grade(team, self.result_path, list(self.notes))

    def add_up(self, questions: Questions, marks: Marks) -> None:
        self._give_points(questions, marks)
        self.score = float(sum(filter(None, self.points.values())))
        self.unmarked = float(sum(questions[name].points for name, points in self.points.items() if points is None))
        self.max_score = full_marks(questions) - self.unmarked
        is_overridden = self._override(questions, marks)
        self._take_penalty(marks)
        has_begun = marking_has_begun(questions, marks)
        if is_overridden or self.result_path:
            out_of = full_marks(questions) if has_begun else self.max_score
            is_unfinished = bool(self.waiting) and (has_begun or not out_of)
            self.share = None if is_unfinished else self.score / (out_of or 1)

    def _give_points(self, questions: Questions, marks: Marks) -> None:
        verdicts = self.result().verdicts
        being_marked = {question for (_, question), mark in marks.given.items() if mark.points is not None}
        for name, question in questions.items():
            verdict = verdicts.get(name, Verdict(outcome="blank"))
            self.points[name] = float(question.points) if verdict.outcome == "right" else 0.0
            mark = marks.given.get((self._name_in(marks, name), name), Mark(None))
            if mark.points is not None or mark.comment:
                self.marks[name] = mark
            if mark.points is not None:
                if not is_written(question):
                    self.notes.append(f"{name} was overridden: the check gave {self.points[name]:g}.")
                elif verdicts and mark.answer_code not in ("", answer_code(verdict.answer)):
                    self.doubts.append(f"{name} has changed since it was marked.")
                self.points[name] = mark.points
            elif is_written(question) and verdict.outcome != "blank":
                self.points[name] = None
                self.waiting.append(name)
            elif is_written(question) and name not in being_marked:
                self.points[name] = None

    def _name_in(self, marks: Marks, question: str) -> str:
        """A member's own row comes before their team's."""
        who = self.submission
        own = marks.given.get((who.student, question), Mark(None))
        has_only_team_mark = own.points is None and (who.marked_as, question) in marks.given
        return who.marked_as if has_only_team_mark else who.student

    def _override(self, questions: Questions, marks: Marks) -> bool:
        """One that fits what is marked so far leaves the rest to be added. Any other is the final score."""
        student = self._name_in(marks, TOTAL)
        override = marks.given.get((student, TOTAL), Mark(None))
        if override.points is None:
            self.notes += filter(None, [override.comment])
            return False
        if self.waiting and override.not_counting is None and 0 < override.points <= self.max_score:
            marks.leave_out_of_override(student, self.waiting)
        apart = marks.given[student, TOTAL].not_counting or ()
        added = sum(self.points[name] or 0 for name in apart)
        told = f"The score was overridden: it was {self.score - added:g}"
        self.notes.append(f"{told}{', before ' + ' and '.join(apart) if apart else ''}. {override.comment}".strip())
        self.score = override.points + added
        if not apart:
            self._close_the_score(questions)
        if self.score > self.max_score:
            raise BadInput(
                f"{marks.path}, line {override.line}: the score of {student} leaves out {' and '.join(apart)}, so it "
                f"cannot be {override.points:g}. If it is the final score, write `nothing` in its {NOT_COUNTING} cell."
            )
        return True

    def _close_the_score(self, questions: Questions) -> None:
        self.waiting = []
        self.unmarked = 0.0
        self.max_score = full_marks(questions)
        marked = [name for name, mark in self.marks.items() if is_written(questions[name]) and mark.points]
        if marked:
            self.submission.flags.append(f"The override is the final score: the mark for {marked[0]} is not added.")

    def _take_penalty(self, marks: Marks) -> None:
        own = marks.penalties.get(self.submission.student)
        teams = marks.penalties.get(self.submission.team)
        if own and teams and own is not teams:
            self.submission.flags.append(f"Their own penalty replaces the team's {teams.points:g}%.")
        penalty = own or teams
        if penalty and penalty.points:
            self.notes.append(
                f"A penalty of {penalty.points:g}% was taken from {self.score:g}. {penalty.comment}".strip()
            )
            self.score = round(self.score * (1 - penalty.points / 100), 4)


def is_written(question: Verdict) -> bool:
    return question.outcome == "recorded"


def full_marks(questions: Questions) -> float:
    return sum(question.points for question in questions.values())


def marking_has_begun(questions: Questions, marks: Marks) -> bool:
    """Until then, the LMS gets each student's share of the checked questions alone."""
    marked = {name for (_, name), mark in marks.given.items() if mark.points is not None}
    return any(is_written(questions[name]) for name in marked & questions.keys())


def waiting_answers(grades: Sequence[Grade]) -> set[tuple[str, str]]:
    return {(grade.submission.marked_as, name) for grade in grades for name in grade.waiting}


def grades_table(grades: Sequence[Grade]) -> bytes:
    has_names = any(grade.submission.person.get("name") for grade in grades)
    name_heading = ["name"] if has_names else []
    rows: list[list[object]] = [
        ["student", "score", "max_score", *grades[0].points, "unmarked", *name_heading, "notes"]
    ]
    for grade in grades:
        who = grade.submission
        points = ["" if points is None else points for points in grade.points.values()]
        name = [who.person.get("name", "")] if has_names else []
        notes = " ".join(grade.notes + grade.doubts + who.flags).replace("\n", " ")
        rows.append([who.student, grade.score, grade.max_score, *points, grade.unmarked, *name, notes])
    return table_bytes(rows)
