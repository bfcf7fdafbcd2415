"""A question: one student's variant of it, how it is shown, and how an answer is judged."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from IPython.display import Markdown, display

from tot_lab.bill import count
from tot_lab.course import forms
from tot_lab.course.feedback import Blank, Feedback, Wrong, quoted
from tot_lab.course.guard import is_stub
from tot_lab.course.tutor import expect_trace, read_trace
from tot_lab.course.variants import random_run
from tot_lab.errors import BadInput, require_between
from tot_lab.run import Run
from tot_lab.search.problems import GraphProblem
from tot_lab.views.trace import Trace

if TYPE_CHECKING:
    from tot_lab.course.sheet import Sheet

Judge = Callable[[Any, Any], str | None]  # of the answer and the Given; may return a remark on a right answer
_TRACE_HINTS = {
    "classical": [
        "On paper, keep the frontier as a list, oldest first, and write each node's parent and score beside it.",
        "At each step cross out the node you take, skip it if it is stale, and add its children at the end.",
        "Click through the picture above. It checks each step as you make it.",
    ],
    "thoughts": [
        "Only the children of a node that the search went on with are ever made. Ignore the rest of the picture.",
        "Click through the picture above. It checks each step as you make it.",
    ],
}


class Given:
    """What one student is given: Markdown, perhaps a picture, and named values that become attributes."""

    seed = ""

    def __init__(self, text: str = "", picture: Any = None, **values: Any) -> None:
        self.text, self.picture = text, picture
        vars(self).update(values)

    @property
    def dice(self) -> Random:
        """For drawing a check's cases. Each use starts afresh, so a check that is run twice says the same."""
        return Random(f"{self.seed} cases")


class Question:
    is_written = False

    def __init__(self, sheet: Sheet, name: str, points: float, draw: Callable[[Random], Given] | None) -> None:
        if not isinstance(name, str) or not name.isidentifier():
            raise BadInput(f"A question is named after the variable or function that answers it; got {name!r}.")
        require_between("points", points, 0, 1000)
        self.sheet, self.name, self.points, self._draw = sheet, name, points, draw
        self.judge: Judge | None = None
        self.hints: Sequence[str] = ()
        self.reader: forms.Reader | None = None
        self.asks_for_function = False
        self.given, self._practised = self.variant(0), 0

    def variant(self, number: int) -> Given:
        """Number 0 is the student's own, and the others are for practice."""
        seed = repr((self.sheet.name, self.sheet.graded, self.sheet.student, self.name, number))
        given = self._draw(Random(seed)) if self._draw else Given()
        if not isinstance(given, Given):
            raise BadInput(f"The draw function of {self.name} must return a Given; it returned {given!r}.")
        given.seed = seed
        return given

    def expects(self, form: str | forms.Reader, *details: Any) -> None:
        """The answer's form, by its name or as a function that reads it. A copy for marks warns of any other."""
        if not callable(form) and form not in forms.FORMS:
            raise BadInput(f"A form is a function, or one of {', '.join(forms.FORMS)}; got {form!r}.")
        reader = form if callable(form) else forms.FORMS[form]
        self.reader = lambda answer: reader(answer, *details)
        self.asks_for_function = form == "function"

    def is_scratch(self, value: Any) -> bool:
        """Whether a value that came after an answer only borrows the answer's name."""
        if is_blank(value):
            return True
        try:
            self.read(value)
        except AssertionError:
            return True
        return False

    def read(self, answer: Any) -> Any:
        """The answer as it is understood. Raises an AssertionError that says why, if it cannot be read."""
        if not self.reader:
            return answer
        if not self.asks_for_function:
            forms.any_value(answer)
        return self.reader(answer)

    def check(self, judge: Judge | None = None, hints: Sequence[str] = ()) -> None:
        """Find the answer by its name, and show the verdict. Under pytest, raise unless it is right."""
        self.judge, self.hints = judge or self.judge, hints or self.hints
        self.sheet.report(self, self.mark(self.sheet.answer_to(self.name), self.given))

    def state_now(self) -> Feedback:
        """In a copy for marks: what the grader would find, even if the check has not been run since."""
        answer = self.sheet.answer_to(self.name)
        if self.name in self.sheet.results and self.is_scratch(answer):
            return self.sheet.results[self.name]
        return self.mark(answer, self.given)

    def mark(self, answer: Any, given: Given) -> Feedback:
        hints = self.hints if self.sheet.has_tutor else ()
        try:
            if is_blank(answer):
                raise Blank(self.name)
            return self._verdict(answer, given) if self.sheet.gives_verdicts else self._receipt(answer)
        except Blank as stub:
            return Feedback("blank", f"Fill in `{stub}`, run its cell, and run this one again.", hints)
        except AssertionError as fault:
            pictures, mistakes = (fault.pictures, fault.mistakes) if isinstance(fault, Wrong) else ((), ())
            return Feedback("wrong", str(fault) or "It fails the check.", hints, pictures, mistakes, self._invitation())

    def another(self) -> Practice:
        """A fresh problem of the same kind, which counts for nothing."""
        if not self._draw or not self.sheet.has_tutor:
            raise BadInput("This question has no other problems to practise on.")
        self._practised += 1
        return Practice(self, self.variant(self._practised))

    def show(self, given: Given, answer_name: str) -> None:
        if given.text:
            display(Markdown(given.text))
        if given.picture is not None:
            display(given.picture)

    def _ipython_display_(self) -> None:
        display(Markdown(f"*{self.points:g} point{'s' * (self.points != 1)}. Your answer is* `{self.name}`."))
        self.show(self.given, self.name)

    def _verdict(self, answer: Any, given: Given) -> Feedback:
        if self.judge is None:
            raise BadInput(f"Run the cell that checks {self.name} first, and then this one again.")
        remark = self.judge(answer, given)
        if not isinstance(remark, str | None):
            raise BadInput(
                f"The judge of {self.name} returned {remark!r}. It must raise, or assert, on a wrong answer."
            )
        return Feedback("right", remark or "")

    def _receipt(self, answer: Any) -> Feedback:
        if is_stub(answer):
            return Feedback("blank", f"Replace the line `raise NotImplementedError` in `{self.name}` with your code.")
        try:
            understood = self.read(answer)
        except AssertionError as fault:
            return Feedback("unreadable", f"{fault}\nAs it is, it would get no points.")
        if callable(answer):
            found = "Your function is here"
        elif self.is_written:
            found = f"Your answer has {count(len(answer.split()), 'word')}"
        else:
            found = f"Your answer is {quoted(understood)}"
        return Feedback("recorded", f"{found}. It will be marked after you hand in.")

    def _invitation(self) -> str:
        if not self._draw or not self.sheet.has_tutor:
            return ""
        return f'For a fresh problem to practise on, run `sheet.another("{self.name}")` in a new cell.'


class TraceQuestion(Question):
    def __init__(self, sheet: Sheet, name: str, points: float, kind: str) -> None:
        super().__init__(sheet, name, points, lambda dice: _given_run(random_run(dice, kind)))
        self.judge = lambda answer, given: expect_trace(answer, given.run)
        self.expects(lambda answer: " ".join(read_trace(answer, vars(self.given)["run"])))
        self.hints = _TRACE_HINTS["thoughts" if kind.startswith("tot") else "classical"]

    def show(self, given: Any, answer_name: str) -> None:
        super().show(given, answer_name)
        display(Trace(given.run, given.run.root.g is None, answer_name, tutor=self.sheet.has_tutor))


class WrittenQuestion(Question):
    """A person marks it. A student working alone gets the rubric once they have written something."""

    is_written = True
    rubric: Sequence[str] = ()

    def read(self, answer: Any) -> str:
        return forms.text(answer)

    def check(self, rubric: Sequence[str] = (), hints: Sequence[str] = ()) -> None:  # type: ignore[override]
        self.rubric = rubric
        super().check(hints=hints)

    def _verdict(self, answer: Any, given: Given) -> Feedback:
        self.read(answer)
        points = [f"☐ {point}" for point in self.rubric]
        return Feedback("recorded", "\n".join(["No program can mark this one. A full answer:", *points]))


class Practice:
    def __init__(self, question: Question, given: Given) -> None:
        self.question, self.given = question, given
        question.sheet.practice = self

    def check(self, answer: Any) -> None:
        display(self.question.mark(answer, self.given))

    def _ipython_display_(self) -> None:
        display(Markdown("*Practice only. To check an answer, run* `sheet.practice.check(your answer)`."))
        self.question.show(self.given, "")


def is_blank(answer: Any) -> bool:
    if isinstance(answer, dict) and answer:
        return all(map(is_blank, answer.values()))
    return answer is None or answer is ... or (isinstance(answer, str) and answer.strip() in ("", "..."))


def _given_run(run: Run) -> Given:
    if run.root.g is None:
        setting = f"$b = {run.settings['b']}$" if "b" in run.settings else f"$v_{{th}} = {run.settings['v_th']}$"
        return Given(f"{setting}. Of two nodes that tie, the older is drawn higher.", run=run, problem=run.problem)
    h = run.heuristic and {state: run.heuristic(state) for state in run.problem.graph}
    return Given(edge_list(run.problem), run=run, problem=run.problem, h=h)


def edge_list(problem: GraphProblem) -> str:
    """The graph in words, for anyone who cannot see its picture or doubts an arrow."""
    graph = problem.graph
    lists = [
        f"**{u}** → " + ", ".join(f"{v} ({edge['weight']})" if edge else str(v) for v, edge in graph[u].items())
        for u in graph
        if graph[u]
    ]
    return "Children, in order: " + "; ".join(lists) + "."
