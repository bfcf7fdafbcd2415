"""The notebook as it was when a function was given as an answer.

Later corrections count, and scratch work does not.
"""

import builtins
from collections.abc import Collection, Mapping, Sequence

from tot_lab.grading.choosing import Page
from tot_lab.grading.first_run import Record
from tot_lab.grading.steps import Step, needs


class Surroundings:
    def __init__(
        self,
        name: str,
        given_by: Mapping[str, Step],
        answers: Collection[str],
        record: Record,
        page: Page,
    ) -> None:
        """`given_by` has the step that gave this answer, and those that gave earlier answers."""
        self._name = name
        self._given_by = given_by
        self._answers = set(answers)
        self._record = record
        self._page = page
        self._giving = given_by[name]
        self._order = {step: index for index, step in enumerate(record.steps)}
        self.steps = self._steps_that_count()
        self._needed = needs({name}, self.steps)

    def differs_from_the_end(self) -> bool:
        """Whether a step that is left out may have changed something that the function uses."""
        values = {name for step in self.steps for name in step.binds - step.tools}
        values |= {name for name, is_tool in self._record.given_names.items() if not is_tool}
        left_out = self._left_out()
        written = {name for step in left_out for name in step.writes}
        used = needs({name for step in left_out for name in step.reads}, self._record.steps)
        return bool(self._needed & (written | (used & values)))

    def rival_definitions(self) -> list[str]:
        """The function's helpers that are still defined twice, where either could be meant."""
        later = [step for step in self.steps if self._order[step] > self._order[self._giving]]
        rivals = set()
        for step in later:
            if not self._page.is_seen_by_check(step.cell, self._name):
                for name in step.tools & self._needed:
                    if self._last_binding(name, step, self.steps):
                        rivals.add(name)
        return sorted(rivals - self._answers)

    def _left_out(self) -> list[Step]:
        kept = set(self.steps)
        return [step for step in self._record.steps if step not in kept]

    def _steps_that_count(self) -> list[Step]:
        end = self._order[self._giving] + 1
        earlier = self._record.steps[:end]
        later = [step for step in self._record.steps[end:] if self._name not in step.binds]
        needed = needs({self._name}, earlier)
        kept = []
        for step in earlier:
            if not self._is_scratch_added_afterwards(step, needed, earlier):
                kept.append(step)
        # A step that is kept may need others, so go round until none is added.
        while True:
            count = len(kept)
            needed = needs({self._name}, kept)
            already_kept = set(kept)
            for step in later:
                if step not in already_kept and self._counts(step, needed, kept):
                    kept.append(step)
            kept.sort(key=self._order.__getitem__)
            if len(kept) == count:
                return kept

    def _is_scratch_added_afterwards(self, step: Step, needed: set[str], kept: list[Step]) -> bool:
        """Wherever it is on the page, it was run after the function was given and checked."""
        if not self._page.ran_before(self._giving.cell, step.cell):
            return False
        if not self._page.ran_after_check(step.cell, self._name):
            return False
        return any(
            self._spoils(step, name, kept) or self._displaces(step, name, kept)
            for name in step.writes & needed
        )

    def _displaces(self, step: Step, name: str, kept: list[Step]) -> bool:
        earlier = self._last_binding(name, step, kept)
        if not earlier or name not in step.binds or name in self._answers:
            return False
        ran_later = self._page.ran_before(earlier.cell, step.cell)
        return ran_later and not self._corrects(step, name, kept)

    def _counts(self, step: Step, needed: set[str], kept: list[Step]) -> bool:
        """Of a step that ran after the answer was given."""
        written = step.writes & needed
        for name in written:
            if self._given_by.get(name) is step or self._supplies(step, name, kept):
                return True
        if step.is_second_try or any(self._spoils(step, name, kept) for name in written):
            return False
        if step.cell == self._giving.cell:
            return True
        if self._is_scratch_added_afterwards(step, needed, kept):
            return False
        if any(self._is_for_another_answer(step, name) for name in written):
            return False
        if self._page.is_seen_by_check(step.cell, self._name):
            return True
        return any(self._corrects(step, name, kept) for name in written)

    def _supplies(self, step: Step, name: str, kept: list[Step]) -> bool:
        """Whether its cell is the first to bind a name that the function lacks."""
        if name in self._record.given_names or hasattr(builtins, name):
            return False
        earlier = self._last_binding(name, step, kept)
        if earlier is None:
            return name in step.binds
        return earlier.cell == step.cell and not self._spoils(step, name, kept)

    def _spoils(self, step: Step, name: str, kept: list[Step]) -> bool:
        """As `sum = 0` does, or a change to what the hand-out gave."""
        if name in self._given_by:
            return self._order[step] > self._order[self._given_by[name]]
        if name in step.tools:
            return False
        if name in self._record.given_names and step.cell != self._giving.cell:
            return True
        earlier = self._last_binding(name, step, kept)
        was_tool = self._record.given_names.get(name, hasattr(builtins, name))
        if earlier:
            was_tool = name in earlier.tools
        return was_tool and name in step.binds and any(name in each.calls for each in kept)

    def _corrects(self, step: Step, name: str, kept: list[Step]) -> bool:
        """A helper that is written again, with the same parameters."""
        if step.parameters is None or name not in step.tools:
            return False
        earlier = self._last_binding(name, step, kept)
        if earlier:
            return earlier.parameters == step.parameters
        return name in self._record.given_names

    def _is_for_another_answer(self, step: Step, name: str) -> bool:
        if name in self._answers:
            return False
        for index, other in enumerate(self._record.steps):
            answered = (other.binds - other.borrows) & self._answers - {self._name}
            if answered and other.cell >= step.cell:
                up_to_it = self._record.steps[: max(index, self._order[step]) + 1]
                if name in needs(answered, up_to_it):
                    return True
        return False

    def _last_binding(self, name: str, before: Step, steps: Sequence[Step]) -> Step | None:
        end = self._order[before]
        earlier = [step for step in steps if name in step.binds and self._order[step] < end]
        return max(earlier, key=self._order.__getitem__, default=None)
