"""Misconceptions about the classical searches."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from tot_lab.run import Node, Run
from tot_lab.search.classical import ASTAR, BFS, DFS, GREEDY, STRATEGIES, UCS, Strategy, search
from tot_lab.search.problems import Problem

Step = tuple[str, Any, float]  # an action, the state that it leads to, and its cost


def mistaken_orders(run: Run, name: str) -> list[list[Any]]:
    """Some mistakes only list the right search wrongly. The others search in another way."""
    if name == "stale entries listed":
        return [_states_that_left(run, ("take", "skip"))]
    if name == "path for order":
        return [run.path] if len(run.path) > 1 else []
    if name == "goal test on generation":
        return _stopped_when_the_goal_was_made(run)
    return [mistaken.order for mistaken in mistaken_runs(run, name)]


def mistaken_runs(run: Run, name: str) -> list[Run]:
    right = replace(STRATEGIES[run.algorithm], reopens=run.settings["reopens"])

    def rerun(strategy: Strategy = right, problem: Problem = run.problem, **changes: Any) -> Run:
        return search(problem, replace(strategy, **changes), run.heuristic)

    backwards = _Altered(run.problem, lambda steps: steps[::-1])
    match name:
        case "stack for queue":
            return [rerun(DFS), rerun(DFS, backwards)]  # a real stack has the last child on top
        case "queue for stack" | "costs ignored":
            return [rerun(BFS)]
        case "g added to h":
            return [rerun(ASTAR)]
        case "h without g":
            return [rerun(GREEDY)]
        case "g without h":
            return [rerun(UCS)]
        case "last step for g":
            return [rerun(priority=_last_step_plus_h, reopens=False)]
        case "h summed along the path":
            return [rerun(priority=_g_plus_every_h)]
        case "no reopening":
            return [rerun(reopens=False)]
        case "children reversed":
            return [rerun(problem=backwards)]
        case "ties to the newer":
            return [rerun(priority=lambda node: (right.priority(node), -node.id))]
        case "ties by name":
            return [rerun(priority=lambda node: (right.priority(node), node.label))]
        case "seen on generation":
            return [rerun(problem=_Altered(run.problem, _first_time_only(run.problem.start)))]
    return []


def first_goal_made(run: Run) -> Node | None:
    for node in run.nodes:
        if run.problem.is_goal(node.state):
            return node
    return None


def _states_that_left(run: Run, verbs: tuple[str, ...]) -> list[Any]:
    return [event.nodes[0].state for event in run.events if event.verb in verbs]


def _stopped_when_the_goal_was_made(run: Run) -> list[list[Any]]:
    goal = first_goal_made(run)
    if run.goal is None or goal is None or goal.parent is None:
        return []
    taken = [event.nodes[0] for event in run.events if event.verb == "take"]
    until_made = run.order[: taken.index(goal.parent) + 1]
    orders = [[*until_made, goal.state]]
    if len(until_made) < len(taken) - 1:  # otherwise the student has only left the goal off the end
        orders.append(until_made)
    return orders


def _last_step_plus_h(node: Any) -> float:
    last_step = node.g - node.parent.g if node.parent else 0
    return last_step + (node.h or 0)


def _g_plus_every_h(node: Any) -> float:
    return node.g + sum(each.h for each in node.lineage())


class _Altered(Problem):
    """The same problem, with each list of successors changed."""

    def __init__(self, problem: Problem, alter: Callable[[list[Step]], list[Step]]) -> None:
        self.start = problem.start
        self.is_goal = problem.is_goal
        self.problem = problem
        self.alter = alter

    def successors(self, state: Any) -> Iterator[Step]:
        steps = list(self.problem.successors(state))
        return iter(self.alter(steps))


def _first_time_only(start: Any) -> Callable[[list[Step]], list[Step]]:
    made = {start}

    def alter(steps: list[Step]) -> list[Step]:
        new = [(action, state, cost) for action, state, cost in steps if state not in made]
        made.update(state for _, state, _ in new)
        return new

    return alter
