"""A student's answers, as a check gets them: a value, or a function in the student's process."""

import re
import time
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from tot_lab.course.feedback import Blank, Wrong
from tot_lab.course.guard import RemoteFunction
from tot_lab.course.questions import Question
from tot_lab.grading.choosing import Page, attempts, with_experiments_first
from tot_lab.grading.first_run import run_notebook
from tot_lab.grading.job import Job
from tot_lab.grading.sandbox import Sandbox
from tot_lab.grading.steps import Step, names_bound_in
from tot_lab.grading.student import Lost, StudentProcess
from tot_lab.grading.surroundings import Surroundings
from tot_lab.grading.wire import FunctionSeen, Opaque, Unsendable


class Answers:
    def __init__(self, job: Job, sandbox: Sandbox) -> None:
        self._page = Page(job.cells)
        self.record, self._process = run_notebook(job, sandbox, self._page)
        # By answer: how it was chosen, where a person might choose differently.
        self.choices: dict[str, str] = {}
        self._job = job
        self._sandbox = sandbox
        self._given_by: dict[str, Step] = {}
        self._steps_run = self.record.steps  # by the process, as it is now
        self._seconds_left = 0.0

    def answer_to(self, question: Question) -> Any:
        """This starts the time that the check's calls have."""
        name = question.name
        self._seconds_left = self._job.limits.seconds_per_check
        all_steps = self.record.steps
        steps = attempts(name, all_steps, self._page, partial(_is_scratch, question))
        steps = with_experiments_first(name, steps, all_steps, self._page, self._job.answers)
        if not steps:
            return None
        self._given_by[name] = steps[-1]
        answer = steps[-1].answers[name]
        self._note_rivals(name, steps)
        if isinstance(answer, Unsendable):
            raise Wrong(f"Your answer cannot be checked: {answer}.")
        if isinstance(answer, FunctionSeen):
            return _Function(self, name, self._steps_for(name), answer)
        return answer

    def source_of(self, name: str) -> str:
        """Of the cell that gave this answer."""
        return self._page.cells[self._given_by[name].cell].source if name in self._given_by else ""

    def near_miss(self, name: str) -> str:
        """A name of the student's that may be this one, misspelt."""
        unexpected = names_bound_in(self.record.steps)
        unexpected = unexpected - set(self._job.answers) - set(self.record.given_names)
        others = {each.lower(): each for each in unexpected}
        close = get_close_matches(name.lower(), others, n=1, cutoff=0.85)
        return others[close[0]] if close else ""

    def fault_in_defining(self, name: str) -> tuple[str, str]:
        """Why the cell meant to define this name did not, and its source. Empty if none failed."""
        if name in self._job.syntax_errors:
            told, source = self._job.syntax_errors[name]
            return told, source
        defines_it = re.compile(rf"^\s*((def|class)\s+{name}\b|{name}\s*[=:,])", re.M)
        for cell in reversed(self._job.cells):
            if cell.number in self.record.notes and defines_it.search(cell.source):
                return self.record.notes[cell.number], cell.source
        return "", ""

    def call(self, steps: list[Step], name: str, *details: Any) -> Any:
        try:
            self._bring_about(steps)
        except Lost as how:
            self.record.ran_out_of_time |= how.was_late
            raise Wrong(f"A cell that your answer needs {how}.") from None
        began = time.monotonic()
        try:
            kind, value = self._process.ask(("call", name, *details), self._seconds_left)
        except Lost as how:
            self.record.ran_out_of_time |= how.was_late
            if how.was_late:
                seconds = self._job.limits.seconds_per_check
                raise Wrong(f"Your answer took over {seconds:g} s on this check.") from None
            raise Wrong(f"Your answer {how}.") from None
        finally:
            self._seconds_left -= time.monotonic() - began
        if kind == "blank":
            raise Blank(str(value)[:200])
        if kind == "wrong":
            raise Wrong(str(value)[:2000])
        return value

    def close(self) -> None:
        self._process.end()

    def _note_rivals(self, name: str, steps: list[Step]) -> None:
        judged = steps[-1]
        is_function = isinstance(judged.answers[name], FunctionSeen)
        rival_cells = set()
        for step, following in pairwise(steps):
            was_replaced = name in following.binds or name not in following.edits
            if was_replaced and (is_function or step.answers[name] != judged.answers[name]):
                rival_cells.add(step.cell)
        others = " or ".join(map(str, sorted(rival_cells - {judged.cell})))
        if others:
            note = f"`{name}` was taken from cell {judged.cell}, and not from cell {others}."
            self.choices[name] = note

    def _steps_for(self, name: str) -> list[Step]:
        answers = self._job.answers
        surroundings = Surroundings(name, self._given_by, answers, self.record, self._page)
        for helper in surroundings.rival_definitions():
            note = f"`{name}` was checked with the last of the definitions of `{helper}`."
            self.choices.setdefault(name, note)
        return surroundings.steps if surroundings.differs_from_the_end() else self.record.steps

    def _bring_about(self, steps: list[Step]) -> None:
        """Make sure that the process has run these steps and no others."""
        if self._process.is_alive and (steps == self._steps_run or self._process.is_busy):
            return
        self._process.end()
        self._steps_run = steps
        self._process = StudentProcess(self._job, self._sandbox)
        by_cell = groupby(steps, key=lambda step: (step.cell, step.is_second_try))
        for (number, _), of_one_cell in by_cell:
            places = [step.place for step in of_one_cell]
            request = ("replay", self._page.cells[number].source, places)
            self._process.ask(request, self._job.limits.timeout)


class _Function(RemoteFunction):
    def __init__(self, answers: Answers, name: str, steps: list[Step], seen: FunctionSeen) -> None:
        self._answers = answers
        self._name = name
        self._steps = steps
        self._seen = seen

    def call(self, arguments: Sequence[Any], forbid: Sequence[str]) -> Any:
        return self._answers.call(self._steps, self._name, arguments, {}, forbid)

    def misfit(self, arguments: int) -> str:
        return self._seen.misfit(arguments)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._answers.call(self._steps, self._name, arguments, keywords, ())

    def __repr__(self) -> str:
        return f"<function {self._name}>"


def _is_scratch(question: Question, value: Any, earlier: Any) -> bool:
    if isinstance(value, Opaque):
        return True
    if not question.reader and not question.is_written:
        return callable(value) != callable(earlier)
    try:
        return question.is_scratch(value)
    except Exception:  # a master's own reader need not expect every kind of value
        return True
