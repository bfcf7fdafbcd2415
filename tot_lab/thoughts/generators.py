"""Two ways to get next thoughts from a model."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tot_lab.errors import require_count
from tot_lab.models.model import Model, Prompt
from tot_lab.models.together import together
from tot_lab.thoughts.task import Generator, Task, prompt_for


def propose_generator(task: Task, model: Model, k: int | None = None) -> Generator:
    """Ask once for a list of different next steps, and take the first k (by default, all)."""
    if k is not None:
        require_count("k", k)

    def generate(state: Any) -> list[Any]:
        prompt = prompt_for(task, "propose", state)
        (steps,) = model.ask_and_read(prompt, lambda reply: task.read_steps(reply, state))
        return steps[:k]

    return generate


def sample_generator(
    task: Task, model: Model, k: int = 5, *, separately: bool = False
) -> Generator:
    """Ask for one next step, k times: in one call, or `separately`. Repeats are left in."""
    require_count("k", k)
    samples_in_each_call = [1] * k if separately else [k]

    def generate(state: Any) -> list[Any]:
        prompt = prompt_for(task, "sample", state)
        ask = partial(sample_steps, model, prompt, task.read_steps)
        states = []
        for states_of_a_call in together(ask, samples_in_each_call):
            states += states_of_a_call
        return states

    return generate


def sample_steps(
    model: Model, prompt: Prompt, read_steps: Callable[[str, Any], list[Any]], k: int = 1
) -> list[Any]:
    """Ask for k replies in one call. Return the first step of each reply that can be read."""
    steps_of_each = model.ask_and_read(prompt, lambda reply: read_steps(reply, prompt.state), k)
    return [steps[0] for steps in steps_of_each if steps]
