"""The usual misconceptions, each as the trace that it leads to.

They are the real searches, run with one thing changed. An algorithm's description names its own.
"""

from typing import Any, NamedTuple

from tot_lab.descriptions.registry import description_of
from tot_lab.mistakes import on_graphs, on_trees
from tot_lab.mistakes.advice import ADVICE
from tot_lab.run import Run
from tot_lab.search.problems import GraphProblem
from tot_lab.thoughts.thought_tree import ThoughtTree

__all__ = ["ADVICE", "Mistake", "mistaken_costs", "mistaken_traces"]


class Mistake(NamedTuple):
    name: str
    order: list[Any]


def mistaken_traces(run: Run) -> list[Mistake]:
    """Each misconception that changes this run's `order`."""
    right = run.order
    mistakes = []
    for name in description_of(run).mistakes:
        for order in _orders(run, name):
            if order != right:
                mistakes.append(Mistake(name, order))
    return mistakes


def mistaken_costs(run: Run) -> dict[str, float | None]:
    """The cost of the path that each misconception returns, for a run on a graph."""
    costs = {}
    for name in description_of(run).mistakes:
        for mistaken in on_graphs.mistaken_runs(run, name):
            costs[name] = mistaken.cost
    first_goal = on_graphs.first_goal_made(run)
    costs["goal test on generation"] = first_goal.g if first_goal else None
    return costs


def _orders(run: Run, name: str) -> list[list[Any]]:
    """Only a graph or a ThoughtTree is safe to search again."""
    if isinstance(run.problem, ThoughtTree):
        return on_trees.mistaken_orders(run, name)
    if not isinstance(run.problem, GraphProblem):
        return []
    if run.status == "budget" or run.settings["keep_repeats"]:
        return []
    return on_graphs.mistaken_orders(run, name)
