"""Graph-of-Thoughts (Besta et al., 2024). A plan is a plain function that uses these operations."""

from collections.abc import Callable, Sequence
from typing import Any

from tot_lab.errors import BadInput, require_count
from tot_lab.models.meter import metered
from tot_lab.models.model import Model
from tot_lab.run import Node, Run
from tot_lab.thoughts.explorer import Explorer, add_thought, prepare, require_model
from tot_lab.thoughts.generators import sample_steps
from tot_lab.thoughts.task import Task, prompt_for


class Operations:
    """Each takes thoughts, gives thoughts, and records what it does.

    A thought is a Node, so a plan can read its `state` and its `V`.
    """

    def __init__(self, explorer: Explorer, model: Model) -> None:
        self._explorer = explorer
        self._run = explorer.run
        self._task = explorer.task
        self._model = model

    def split(self, thought: Node, parts: int = 2) -> list[Node]:
        """The task cuts it up, with no call."""
        require_count("parts", parts)
        _require_thoughts([thought])
        return self._add("split", [thought], self._task.split(thought.state, parts))

    def generate(self, thought: Node, k: int = 1) -> list[Node]:
        return self._ask("generate", [thought], k)

    def aggregate(self, thoughts: Sequence[Node], k: int = 1) -> list[Node]:
        """Each of the k new thoughts has all of these as its parents."""
        return self._ask("aggregate", thoughts, k)

    def refine(self, thought: Node, k: int = 1) -> list[Node]:
        return self._ask("refine", [thought], k)

    def score(self, thoughts: Sequence[Node]) -> list[Node]:
        _require_thoughts(thoughts)
        unscored = [thought for thought in thoughts if thought.V is None]
        if unscored:
            self._explorer.score(unscored)
        return list(thoughts)

    def validate(self, thoughts: Sequence[Node]) -> list[Node]:
        """Those that keep the task's rules, which may be none."""
        _require_thoughts(thoughts)
        valid = [thought for thought in thoughts if self._task.is_valid(thought.state)]
        return self._run.record("validate", thoughts, valid)

    def keep_best(self, thoughts: Sequence[Node]) -> Node:
        """It scores any that have no V yet. A tie goes to the older."""
        (best,) = self._run.keep(self.score(thoughts), 1)
        return best

    def repeat(self, operation: Callable[[Node], Node], thought: Node, times: int) -> Node:
        require_count("times", times, least=0)
        for _ in range(times):
            thought = operation(thought)
        return thought

    def _ask(self, role: str, parents: Sequence[Node], k: int) -> list[Node]:
        _require_thoughts(parents)
        states = tuple(parent.state for parent in parents)
        asked_about = states if role == "aggregate" else states[0]
        prompt = prompt_for(self._task, role, asked_about)
        new_states = sample_steps(self._model, prompt, self._task.read_steps, k)
        children = self._add(role, parents, new_states)
        if not children:
            raise _NothingReadable
        return children

    def _add(self, operation: str, parents: Sequence[Node], states: Sequence[Any]) -> list[Node]:
        children = [add_thought(self._run, self._task, state, parents[0]) for state in states]
        for child in children:
            child.parents = tuple(parents)
            child.thought = operation
            child.depth = 1 + max(parent.depth for parent in parents)
        return self._run.record("expand", parents, children, detail=operation)


class _NothingReadable(BaseException):
    """A plan has no other branch to go on with, so this ends the run."""


def _require_thoughts(thoughts: Any) -> None:
    is_a_list = isinstance(thoughts, list | tuple) and len(thoughts) > 0
    if not is_a_list or not all(isinstance(thought, Node) for thought in thoughts):
        raise BadInput(
            "split, generate and refine take one thought, and the others a list of one or more. "
            f"keep_best turns a list into one thought. This got {repr(thoughts)[:80]}."
        )


def graph_of_thoughts(
    task: Task, model: Model, plan: Callable[[Operations, Node], Node], **caps: float
) -> Run:
    """`plan(operations, start)` returns the final thought. Right or wrong, that is the answer."""
    require_model("Graph-of-Thoughts", model)
    explorer = prepare("Graph-of-Thoughts", task, model, generate=None, evaluate=None, T=None)
    run = explorer.run
    with metered(run, **caps):
        try:
            final = plan(Operations(explorer, model), run.root)
        except _NothingReadable:
            return run.finish(None)
        if not isinstance(final, Node):
            raise BadInput(
                "A plan must return one thought, as keep_best does; "
                f"it returned {repr(final)[:80]}."
            )
        explorer.finish(explorer.check([final]))
        run.answer = task.answer(final.state)
    return run
