"""Which of the values that an answer's name has held is the answer?

Nothing here knows which value is right.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from numbers import Real
from typing import Any

from tot_lab.course.questions import is_blank
from tot_lab.grading.job import StudentCell
from tot_lab.grading.steps import Step, needs
from tot_lab.grading.wire import FunctionSeen


class Page:
    """Where each cell is, and in which order the student ran them."""

    def __init__(self, cells: Sequence[StudentCell]) -> None:
        self.cells = {cell.number: cell for cell in cells}
        self._turns = {cell.number: cell.turn for cell in cells if cell.turn is not None}
        # If two cells have the same turn, the kernel was restarted, and turns say nothing.
        if len(set(self._turns.values())) < len(self._turns):
            self._turns = {}
        self._checks: dict[str, list[int]] = defaultdict(list)
        for cell in cells:
            for name in cell.checks:
                self._checks[name].append(cell.number)

    def ran_before(self, first: int, second: int) -> bool:
        """False if that is not known."""
        if first not in self._turns or second not in self._turns:
            return False
        return self._turns[first] < self._turns[second]

    def in_order_of_turns(self) -> list[StudentCell]:
        """Those that were never run come last."""
        return sorted(self.cells.values(), key=lambda cell: self._turns.get(cell.number, math.inf))

    def ran_well(self, number: int) -> bool:
        return number in self._turns and not self.cells[number].saved_error

    def ran_before_check(self, number: int, name: str) -> bool:
        return any(self.ran_before(number, check) for check in self._checks[name])

    def ran_after_check(self, number: int, name: str) -> bool:
        checks = self._checks[name]
        return bool(checks) and all(self.ran_before(check, number) for check in checks)

    def is_seen_by_check(self, number: int, name: str) -> bool:
        is_above_a_check = any(number <= check for check in self._checks[name])
        return is_above_a_check or self.ran_before_check(number, name)


def attempts(
    name: str, steps: Sequence[Step], page: Page, is_scratch: Callable[[Any, Any], bool]
) -> list[Step]:
    """The steps that were meant to give this answer. The last one counts.

    `is_scratch` takes a value and the answer before it.
    """
    sightings = [step for step in steps if name in step.answers]
    meant = _without_drafts(_givings(name, sightings, page), page) or sightings
    chosen: list[Step] = []
    for step in sorted(meant, key=lambda step: step.cell):
        value = step.answers[name]
        if is_blank(value):
            continue
        earlier = chosen[-1].answers[name] if chosen else value
        is_seen = page.is_seen_by_check(step.cell, name)
        was_checked = is_seen and not page.ran_after_check(step.cell, name)
        is_a_slip = was_checked and _is_of_a_kind(value, earlier)
        may_be_scratch = bool(chosen) and not is_a_slip
        if may_be_scratch and is_scratch(value, earlier) and not is_scratch(earlier, earlier):
            continue  # scratch work does not replace a real answer
        chosen.append(step)
    return _with_the_last_checked_last(name, chosen, page)


def with_experiments_first(
    name: str, chosen: list[Step], steps: Sequence[Step], page: Page, variables: Mapping[str, str]
) -> list[Step]:
    """An unchecked `bfs_order = my_bfs(problem)` tries out another answer, and replaces nothing.

    `variables` has the variable of each answer's question.
    """
    functions: set[str] = set()
    for step in steps:
        functions |= step.tools & variables.keys()
    other_questions = set(variables.values()) - {variables[name]}

    def is_experiment(step: Step) -> bool:
        if name in functions or step.cell == chosen[0].cell:
            return False
        if page.is_seen_by_check(step.cell, name):
            return False
        cell = [each for each in steps if each.cell == step.cell]
        used = needs(step.reads, cell[: cell.index(step)])
        is_of_another_problem = used & other_questions and variables[name] not in used
        if is_of_another_problem or used & functions:
            return True
        later = [each for each in cell if each.place > step.place and not each.tools]
        return any(name in each.reads and each.reads & functions for each in later)

    return sorted(chosen, key=lambda step: not is_experiment(step))


def _is_of_a_kind(value: Any, earlier: Any) -> bool:
    """Any answer may be typed as text."""
    if isinstance(value, str):
        return True
    kinds = (Real, Collection, FunctionSeen)
    return any(isinstance(value, kind) and isinstance(earlier, kind) for kind in kinds)


def _givings(name: str, sightings: Sequence[Step], page: Page) -> list[Step]:
    """The steps that give the answer a value.

    `for strategy in ...` does not. Nor does a later `order.pop()`, unless a check saw its effect.
    """
    givings = []
    binding = None
    for step in sightings:
        if name in step.binds:
            binding = step
        if binding is None or name in binding.borrows:
            continue
        is_same_cell = step.cell == binding.cell
        is_next_cell = step.cell == binding.cell + 1
        is_near = is_same_cell or (is_next_cell and not page.is_seen_by_check(binding.cell, name))
        if name in step.writes or is_near or page.is_seen_by_check(step.cell, name):
            givings.append(step)
    return givings


def _without_drafts(givings: list[Step], page: Page) -> list[Step]:
    """Leave out a cell that works only at a second try.

    It is kept if it worked for the student, or if no other cell gives the answer.
    """
    cells_that_worked = {step.cell for step in givings if not step.is_second_try}
    kept = []
    for step in givings:
        has_rival = bool(cells_that_worked - {step.cell})
        is_draft = step.is_second_try and has_rival and not page.ran_well(step.cell)
        if not is_draft:
            kept.append(step)
    return kept


def _with_the_last_checked_last(name: str, chosen: list[Step], page: Page) -> list[Step]:
    """The student may have gone back up the page, changed the answer there, and checked it."""
    last = chosen[-1:]
    for step in chosen:
        is_as_late = step.cell == last[0].cell or page.ran_before(last[0].cell, step.cell)
        if is_as_late and page.ran_before_check(step.cell, name):
            last = [step]
    return [step for step in chosen if step not in last] + last
