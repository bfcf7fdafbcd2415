"""The baselines: answers sampled whole, with no search among their steps."""

from collections import Counter
from collections.abc import Callable

from tot_lab.models.meter import metered
from tot_lab.models.model import Model
from tot_lab.run import Node, Run
from tot_lab.thoughts.explorer import add_thought, new_run, require_model
from tot_lab.thoughts.task import Task, prompt_for


def io(task: Task, model: Model, **caps: float) -> Run:
    """Input to output: ask for the answer alone."""
    return _sample("IO", task, model, "io", 1, caps, take_the_answer)


def cot(task: Task, model: Model, *, examples: bool = True, **caps: float) -> Run:
    """Chain of thought: ask for the steps, then the answer. `examples=False` is zero-shot."""
    role = "cot" if examples else "zero-shot"
    return _sample("CoT", task, model, role, 1, caps, take_the_answer)


def cot_sc(task: Task, model: Model, n: int = 10, **caps: float) -> Run:
    """Self-consistency: the commonest answer of n chains. A tie goes to the one seen first."""
    return _sample("CoT-SC", task, model, "cot", n, caps, take_the_commonest)


def best_of(task: Task, model: Model, n: int = 10, **caps: float) -> Run:
    """The first of n chains whose answer passes the exact check."""
    return _sample("Best-of-N", task, model, "cot", n, caps, take_a_right_one)


def _sample(
    algorithm: str,
    task: Task,
    model: Model,
    role: str,
    n: int,
    caps: dict[str, float],
    choose: Callable[[Run, list[Node]], None],
) -> Run:
    require_model(algorithm, model)
    run = new_run(algorithm, task, n=n)
    with metered(run, **caps):
        prompt = prompt_for(task, role, task.start)
        answers = model.ask_and_read(prompt, task.read_answer, n)
        replies = run.calls[-1].replies
        choose(run, add_chains(run, task, replies, answers))
    return run


def add_chains(run: Run, task: Task, replies: list[str], answers: list[str | None]) -> list[Node]:
    """Record each reply as a chain from the root. Return the chains' last nodes: the answers."""
    leaves = []
    for reply, answer in zip(replies, answers):
        node = run.root
        for state in task.read_chain(reply):
            child = add_thought(run, task, state, node)
            run.expand(node, [child])
            node = child
        leaves.append(add_answer(run, task, answer, node))
    return leaves


def add_answer(run: Run, task: Task, answer: str | None, parent: Node) -> Node:
    leaf = run.add(answer, parent, "answer")
    leaf.text = answer or "none given"
    leaf.winnable = is_right(task, leaf)
    run.expand(parent, [leaf])
    return leaf


def is_right(task: Task, leaf: Node) -> bool:
    """A leaf's state is an answer, or None if the reply gave none."""
    return leaf.state is not None and task.is_answer(leaf.state)


# Three ways to end a run, given its leaves.


def take_a_right_one(run: Run, leaves: list[Node]) -> None:
    """The first that passes the check. If none does, there is no answer."""
    right = [leaf for leaf in leaves if is_right(run.problem, leaf)]
    run.record("check", leaves, right)
    if right:
        run.finish(right[0], right[0].state)
    else:
        run.finish(None)


def take_the_answer(run: Run, leaves: list[Node]) -> None:
    """There is one leaf. It is the answer even if it fails the check."""
    (leaf,) = leaves
    take_a_right_one(run, [leaf])
    run.answer = leaf.state


def take_the_commonest(run: Run, leaves: list[Node]) -> None:
    """A leaf's V is the share of the leaves that have its answer."""
    votes = Counter(leaf.state for leaf in leaves if leaf.state)
    shares = [votes[leaf.state] / len(leaves) for leaf in leaves]
    run.score(leaves, shares)
    take_the_answer(run, run.keep(leaves, 1))
