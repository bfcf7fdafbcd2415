"""marks.csv: a person's marks for written answers, their overrides and their penalties.

The grader never changes a mark.
"""

import hashlib
import math
import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from tot_lab.course.feedback import Wrong
from tot_lab.course.typed import read_number
from tot_lab.errors import BadInput
from tot_lab.grading.tables import OPEN_QUOTE, Table, key, read_csv, table_bytes
from tot_lab.overwriting import write_whole

HEADER = ["student", "question", "mark", "comment", "out_of", "answer_code"]  # format version 1
MISSED = "missed"  # version 2 adds these columns, each only when it is needed
NOT_COUNTING = "not_counting"
TOTAL = "score"  # in place of a question, overrides the whole score
PENALTY = "penalty"  # in place of a question or as a column, takes this percent off the score


class Mark(NamedTuple):
    points: float | None  # None beside a comment alone
    comment: str = ""
    answer_code: str = ""
    missed: tuple[int, ...] = ()  # places in the rubric
    not_counting: tuple[str, ...] | None = None  # of an override: the questions still to be added
    line: int = 0


def answer_code(answer: str) -> str:
    """Tells whether the answer is still the one that was marked."""
    return "#" + hashlib.sha256(answer.encode(errors="replace")).hexdigest()[:6]


class Marks:
    def __init__(
        self,
        path: Path,
        points: Mapping[str, float],
        students: Mapping[str, str],
        encoding: str = "",
    ) -> None:
        """`students` maps each name that the file may use to the student's name in this run."""
        self.path = path
        self.table = Table(list(HEADER), {})
        self.given: dict[tuple[str, str], Mark] = {}
        self.penalties: dict[str, Mark] = {}
        self.strangers: list[str] = []
        self._points = points
        self._students = students
        self._loosely: dict[str, set[str]] = defaultdict(set)
        for name, student in students.items():
            self._loosely[_loose(name)].add(student)
        self._questions = {name.casefold(): name for name in [TOTAL, PENALTY, *points]}
        self._lines: dict[tuple[str, str], int] = {}  # of the row that counts
        self._has_changed = not path.exists()
        if path.exists():
            wanted = "the columns student, question and mark"
            self.table = read_csv(path, _is_header, wanted, encoding)
        for line, row in self.table.rows.items():
            try:
                self._require_cells_in_place(row)
                self._read_row(line, row)
            except BadInput as error:
                raise BadInput(f"{path}, line {line}: {error}") from None

    def entries(self) -> set[tuple[str, str]]:
        """The student and the question of each mark and each penalty."""
        marked = {place for place, mark in self.given.items() if mark.points is not None}
        return marked | {(student, PENALTY) for student in self.penalties}

    def row_of(self, student: str, question: str) -> int:
        """Its place among the rows."""
        return list(self.table.rows).index(self._lines[student, question])

    def add_rows(self, written: Iterable[tuple[str, str, str]]) -> None:
        """One for each student, question and answer that has none yet."""
        for student, question, answer in written:
            if (student, question) not in self._lines:
                line = max(self.table.rows, default=1) + 1
                self.table.rows[line] = [""] * len(self.table.header)
                self._lines[student, question] = line
                out_of = f"{self._points[question]:g}"
                self._fill(line, student=student, question=question, out_of=out_of)
            if self.given.get((student, question), Mark(None)).points is None:
                self._fill(self._lines[student, question], answer_code=answer_code(answer))

    def leave_out_of_override(self, student: str, questions: list[str]) -> None:
        """So that the marks which come later are added to it."""
        override = self.given[student, TOTAL]
        self.given[student, TOTAL] = override._replace(not_counting=tuple(questions))
        if self.table.column(NOT_COUNTING) is None:
            width = len(self.table.header)
            for row in [self.table.header, *self.table.rows.values()]:
                row.insert(width, "")
            self.table.header[width] = NOT_COUNTING
        self._fill(override.line, not_counting=" ".join(questions))

    def save(self, backup: Path) -> None:
        if not self._has_changed:
            return
        content = table_bytes([self.table.header, *self.table.rows.values()])
        if self.path.exists():
            before = self.path.read_bytes()
            write_whole(backup, before)
            if before.startswith(BOM_UTF8):  # Excel needs it to show accents
                content = BOM_UTF8 + content
        write_whole(self.path, content)

    def _fill(self, line: int, **cells: str) -> None:
        for heading, text in cells.items():
            place = self.table.column(heading)
            if place is not None and self.table.rows[line][place] != text:
                self.table.rows[line][place] = text
                self._has_changed = True

    def _cell(self, row: list[str], heading: str) -> str:
        place = self.table.column(heading)
        return "" if place is None else row[place]

    def _require_cells_in_place(self, row: list[str]) -> None:
        separator = re.escape(self.table.separator)
        questions = "|".join(self._questions)
        another_row = re.compile(rf"\n[^\n]*{separator} *(?:{questions}) *{separator}", re.I)
        if any(map(another_row.search, row)):
            raise BadInput(OPEN_QUOTE)
        for heading in ("mark", PENALTY):
            place = self.table.column(heading)
            if place is not None and self._is_split_number(row, place):
                whole, part = row[place : place + 2]
                raise BadInput(
                    f"is this {whole}.{part}, or {whole} with the comment {part}? "
                    "Write the number with a point, or the comment in words."
                )
        out_of = self._cell(row, "out_of")
        if any(row[len(self.table.header) :]) or (out_of and not re.fullmatch(r"[\d.,]+", out_of)):
            raise BadInput(
                "its cells are not under their headings. "
                f"Put quotes around text that holds a {self.table.separator!r}."
            )

    def _is_split_number(self, row: list[str], place: int) -> bool:
        """As `2,5` is, in a file whose cells are separated by commas."""
        has_no_heading = place + 1 >= len(self.table.header)
        is_text_next = has_no_heading or self.table.column("comment") == place + 1
        pair = ",".join(row[place : place + 2])
        looks_like_a_number = bool(re.fullmatch(r"\d+,\d+ ?%?", pair))
        return self.table.separator == "," and is_text_next and looks_like_a_number

    def _read_row(self, line: int, row: list[str]) -> None:
        typed, question, mark, comment, _, code = (self._cell(row, heading) for heading in HEADER)
        student = self._students.get(typed) or _only(self._loosely[_loose(typed)]) or typed
        question = self._questions.get(question.casefold(), question)
        self._require_whole_row(typed, question, mark, comment)
        if self._cell(row, PENALTY):
            self._add_penalty(student, Mark(_read_percent(self._cell(row, PENALTY))))
        if question == PENALTY and PENALTY not in self._points:
            if mark:
                self._add_penalty(student, Mark(_read_percent(mark), comment))
            return
        earlier = self.given.get((student, question), Mark(None))
        if earlier.points is None:
            self._lines[student, question] = line
        if not mark and not (comment and question in self._questions.values()):
            return
        points = self._read_mark(mark, question) if mark else None
        if None not in (points, earlier.points) and points != earlier.points:
            raise BadInput(f"{student} has another mark for {question} above. Keep one.")
        comments = " ".join(dict.fromkeys([earlier.comment, comment])).strip()
        missed = _read_missed(self._cell(row, MISSED))
        listed = self._cell(row, NOT_COUNTING).split()
        not_counting = tuple(name for name in listed if name in self._points) if listed else None
        kept = earlier
        if earlier.points is None:
            kept = Mark(points, "", code, missed, not_counting, line)
        self.given[student, question] = kept._replace(comment=comments)
        self._note_if_stranger(student)

    def _require_whole_row(self, student: str, question: str, mark: str, comment: str) -> None:
        words = re.findall(r"\w+", student.casefold())
        if not question and not mark and any(word in self._questions for word in words[1:]):
            raise BadInput(
                "this row is all in one cell. "
                f"This file separates cells with {self.table.separator!r}."
            )
        if mark and not student:
            raise BadInput("this mark has no student.")
        is_penalty = question == PENALTY and PENALTY not in self._points
        if not mark and (re.fullmatch(r"[\d.,]+ ?%?", comment) or (is_penalty and comment)):
            raise BadInput(
                f"the mark is empty, and the comment is {comment!r}. Put the number under `mark`."
            )

    def _add_penalty(self, student: str, penalty: Mark) -> None:
        if self.penalties.setdefault(student, penalty).points != penalty.points:
            raise BadInput(f"{student} has another penalty above. Keep one.")
        self._note_if_stranger(student)

    def _note_if_stranger(self, student: str) -> None:
        if student not in self._students and student not in self.strangers:
            self.strangers.append(student)

    def _read_mark(self, mark: str, question: str) -> float:
        if question != TOTAL and question not in self._points:
            choices = ", ".join([*self._points, TOTAL])
            raise BadInput(
                f"there is no question {question!r}. Choose from {choices} or {PENALTY}."
            )
        most = self._points.get(question, sum(self._points.values()))
        earned = _plain_number(mark)
        if not 0 <= earned <= most:
            raise BadInput(
                f"the mark {mark!r} for {question} must be a plain number from 0 to {most:g}."
            )
        return earned


def _is_header(row: list[str], _row_below: list[str]) -> bool:
    return {"student", "question", "mark"} <= set(map(key, row))


def _read_percent(text: str) -> float:
    percent = abs(_plain_number(text.removesuffix("%")))
    if not percent <= 100:
        raise BadInput(f"the penalty {text!r} must be a percent from 0 to 100.")
    if 0 < percent < 1 and "%" not in text:
        raise BadInput(
            f"is the penalty {text!r} {percent:g}% or {percent * 100:g}%? Write it with a % sign."
        )
    return percent


def _plain_number(text: str) -> float:
    if "/" in text or "%" in text or text.startswith("+"):
        return math.nan  # 2/3 could be two marks of three, and +2 could be a bonus
    try:
        return read_number(text)
    except Wrong:
        return math.nan


def _read_missed(text: str) -> tuple[int, ...]:
    """The rubric's points, by letter or by number."""
    words = re.findall(r"[^\s,;.]+", text.casefold())
    if not all(re.fullmatch(r"[a-z]|[1-9]\d?", word) for word in words):
        raise BadInput(
            f"{MISSED} takes the letters of the rubric's points, such as `a c`; got {text!r}."
        )
    return tuple(int(word) - 1 if word.isdigit() else ascii_lowercase.index(word) for word in words)


def _only(students: set[str]) -> str:
    return min(students) if len(students) == 1 else ""


def _loose(name: str) -> str:
    return name.casefold().replace("_", " ").lstrip("0")  # a spreadsheet drops zeros
