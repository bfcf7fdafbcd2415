"""A tree whose thoughts and values are all written down, to be searched with no model."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from tot_lab.errors import BadInput
from tot_lab.thoughts.task import Evaluator, Generator, Task


class ThoughtTree(Task):
    """`children` maps a state to its next states, the root first. `V` values all but the root."""

    def __init__(
        self, children: Mapping[Any, Iterable[Any]], V: Mapping[Any, float], goal: Any = None
    ) -> None:
        if not children:
            raise BadInput('children is empty. Start it with the root, as in {"S": ["A", "B"]}.')
        self.children = {state: list(below) for state, below in children.items()}
        self.V = dict(V)
        root = next(iter(children))
        self.depth = {root: 0}
        waiting = deque([root])
        while waiting:
            state = waiting.popleft()
            for child in self.generate(state):
                if child in self.depth or child not in V:
                    raise BadInput(f"{child!r} must have one parent and a value in V.")
                self.depth[child] = self.depth[state] + 1
                waiting.append(child)
        super().__init__(root, max(self.depth.values()), lambda state: state == goal)

    def generator(self, model: Any) -> Generator:
        return self.generate

    def evaluator(self, model: Any) -> Evaluator:
        return self.evaluate

    def generate(self, state: Any) -> list[Any]:
        return list(self.children.get(state, []))

    def evaluate(self, states: list[Any]) -> list[float]:
        return [self.V[state] for state in states]
