"""Mark a typed trace: find its first wrong step, and name each misconception that gives it."""

from typing import Any

from tot_lab.bill import count
from tot_lab.course.checks import causes
from tot_lab.course.feedback import Wrong
from tot_lab.course.typed import read_names
from tot_lab.mistakes import ADVICE, mistaken_traces
from tot_lab.run import Run
from tot_lab.views.trace_steps import trace_rules, trace_steps


def read_trace(answer: Any, run: Run) -> list[str]:
    states = run.problem.graph if run.has_path_costs else run.problem.depth
    return read_names(answer, states)


def expect_trace(answer: Any, run: Run) -> None:
    """`run` searched a GraphProblem or a ThoughtTree whose states are names."""
    theirs = _steps(read_trace(answer, run), run)
    right = _steps(run.order, run)
    if theirs == right:
        return
    has_a_wrong_step = theirs != right[: len(theirs)]
    names = []
    for name, order in mistaken_traces(run):
        mistaken = _steps(order, run)
        if has_a_wrong_step:  # then even an unfinished trace can be explained
            mistaken = mistaken[: len(theirs)]
        if theirs == mistaken and name not in names:
            names.append(name)
    first_fault = _first_wrong_level if trace_rules(run) == "beam" else _first_wrong_step
    advice = causes([ADVICE[name] for name in names])
    raise Wrong(first_fault(theirs, right, run), *advice, mistakes=names)


def _steps(order: list[str], run: Run) -> list[Any]:
    """For a beam, a step is what survives a level, in any order. Its root may be left out."""
    if trace_rules(run) != "beam":
        return order
    depth = run.problem.depth
    deepest = max((depth[state] for state in order), default=0)
    return [{state for state in order if depth[state] == level} for level in range(1, deepest + 1)]


def _agreed(theirs: list[Any], right: list[Any]) -> int:
    """How many steps are right before the first that is not."""
    for index, (their_step, right_step) in enumerate(zip(theirs, right)):
        if their_step != right_step:
            return index
    return min(len(theirs), len(right))


def _praise(n: int, unit: str) -> str:
    if n == 0:
        return ""
    if n == 1:
        return f"{unit} 1 is right. "
    return f"{unit}s 1 {'and' if n == 2 else 'to'} {n} are right. "


def _first_wrong_step(theirs: list[str], right: list[str], run: Run) -> str:
    n = _agreed(theirs, right)
    praise = _praise(n, "Step")
    if run.has_path_costs:
        has_ended = "a goal has left the frontier"
        will_end = "a goal leaves the frontier"
        scene = "from the frontier [{}], oldest first"
    else:
        has_ended = "every node left has been pruned"
        will_end = "no node above v_th is left to visit"
        scene = "with [{}] unvisited"

    if n == 0:
        return f"The first node to be taken is the start itself, {run.root.label}."
    if n == len(right):
        return (
            f"{praise}The search ends there, because {has_ended}, but you went on to {theirs[n]}."
        )
    if n == len(theirs):
        return f"{praise}You stopped there, but the search goes on until {will_end}."
    step = list(trace_steps(run))[n]
    waiting = ", ".join(step.entry(node) for node in step.choices if step.status[node] != "stale")
    what_happened = f"At step {n + 1} you took {theirs[n]}, {scene.format(waiting)}."
    return f"{praise}{what_happened} {step.why_not(theirs[n])}"


def _first_wrong_level(theirs: list[set[str]], right: list[set[str]], run: Run) -> str:
    n = _agreed(theirs, right)
    praise = _praise(n, "Level")
    if n == len(theirs) or not theirs[n]:
        return f"{praise}You gave nothing for level {n + 1}."
    kept = f"{praise}At level {n + 1} you kept {', '.join(sorted(theirs[n]))}."
    steps = [step for step in trace_steps(run) if step.answer.depth == n + 1]
    made = {node.label for step in steps for node in step.choices}
    never_made = sorted(theirs[n] - made)
    if never_made:
        return f"{kept} {never_made[0]} is never made, because its parent was pruned."
    if len(theirs[n]) != len(right[n]):
        size = count(len(theirs[n]), "state")
        return f"{kept} That is {size}, and the beam holds {len(right[n])}."
    first_missed = next(step for step in steps if step.answer.label not in theirs[n])
    return f"{kept} {first_missed.why_not(min(theirs[n] - right[n]))}"
