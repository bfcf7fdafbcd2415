"""Checks of a student's own classical search. It is watched through its problem, and drawn beside the kit's run."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

import networkx as nx

from tot_lab.course.checks import causes
from tot_lab.course.code_checks import READY_MADE, common_causes
from tot_lab.course.feedback import Wrong, quoted
from tot_lab.course.guard import call
from tot_lab.course.typed import as_list
from tot_lab.errors import BadInput
from tot_lab.mistakes import ADVICE, mistaken_costs
from tot_lab.run import Run
from tot_lab.search.classical import astar, bfs, ucs
from tot_lab.search.problems import GraphProblem, Problem
from tot_lab.views.state_graph import GraphDrawer
from tot_lab.views.svg import still_picture

CASES_PER_SIZE = 30


def expect_search(answer: Any, dice: Random, kind: str) -> None:
    """`answer(problem)`, or for "astar" `answer(problem, h)`, returns the states of a best path, or [] for none.

    Any best path passes, however ties were broken. For "bfs" the best has the fewest steps.
    """
    if kind not in ("bfs", "ucs", "astar"):
        raise BadInput(f'kind is "bfs", "ucs" or "astar"; got {kind!r}.')
    graphs = sorted(_graphs(dice, kind), key=lambda case: len(case[0].graph) + case[0].graph.size())
    runs = [astar(problem, h) if kind == "astar" else {"bfs": bfs, "ucs": ucs}[kind](problem) for problem, h in graphs]

    def theirs(run: Run, expanded: list[str]) -> Any:
        h = [{state: run.heuristic(state) for state in run.problem.graph}] if run.heuristic else []
        path = call(answer, _Watched(run.problem, expanded), *h, forbid=READY_MADE)
        return [] if path is None else as_list(path)

    def explaining(run: Run) -> list[str]:
        cost = _cost_of(theirs(run, []), run)
        return [name for name, mistaken in mistaken_costs(run).items() if mistaken == cost]

    for run in runs:
        expanded: list[str] = []
        path: Any = []
        try:
            _judge_path(path := theirs(run, expanded), expanded, run)
        except Wrong as fault:
            is_dearer = _cost_of(path, run) not in (None, run.cost)
            names = common_causes(explaining, [run, *runs]) if is_dearer else []
            scene, pictures = "The smallest graph that fails is below.", _graphs_side_by_side(run, expanded, path)
            advice = causes([ADVICE[name] for name in names])
            raise Wrong(scene, str(fault), *advice, mistakes=names, pictures=pictures) from None


def _graphs(dice: Random, kind: str) -> Iterator[tuple[GraphProblem, dict[str, int]]]:
    """With cycles, dead ends, unreachable goals and, for A*, an admissible h that is often inconsistent."""
    for size in range(1, 9):
        for _ in range(CASES_PER_SIZE):
            states = ["S", *"ABCDEF"[: max(size - 2, 0)], "G"][:size]
            graph = nx.DiGraph()
            graph.add_nodes_from(states)
            pairs = [(u, v) for u in states for v in states if u != v and dice.random() < min(0.5, 2.2 / size)]
            graph.add_edges_from((u, v, {} if kind == "bfs" else {"weight": dice.randint(1, 9)}) for u, v in pairs)
            truth = nx.shortest_path_length(graph, target=states[-1], weight="weight")
            h = {state: dice.choice([0, 1, 1]) * truth.get(state, 20) for state in states}
            yield GraphProblem(graph, "S", states[-1]), h
    # Random graphs this small seldom have a cheaper way round a short cut, or need a state reopened.
    step, detour = dice.randint(1, 3), dice.randint(2, 4)
    traps: list[Any] = [([("S", "A", step), ("A", "G", detour), ("S", "G", 9)], {})]
    for a, b in ("AB", "BA"):
        traps.append(([("S", a, step), ("S", b, step), (a, "C", 1), (b, "C", 1 + detour), ("C", "G", 9)], {a: 10}))
    for edges, h in traps:
        graph = nx.DiGraph([(u, v, {} if kind == "bfs" else {"weight": w}) for u, v, w in sorted(edges)])
        yield GraphProblem(graph, "S", "G"), dict.fromkeys(graph, 0) | h


class _Watched(Problem):
    """An action is no state here, so the search has to use `result` and `step_cost` as the lesson does."""

    def __init__(self, problem: GraphProblem, expanded: list[str]) -> None:
        self._steps = {
            state: {f"go to {child}": (child, cost) for _, child, cost in problem.successors(state)}
            for state in problem.graph
        }
        self._goals, self._note = problem.goals, lambda state: expanded.append(state)
        super().__init__(problem.start, self._actions, self._result, self._is_goal, self._step_cost)

    def _is_goal(self, state: Any) -> bool:
        return self._known(state) in self._goals

    def _actions(self, state: Any) -> list[str]:
        self._note(self._known(state))
        return list(self._steps[state])

    def _result(self, state: Any, action: Any) -> str:
        return self._step(state, action)[0]

    def _step_cost(self, state: Any, action: Any, next_state: Any) -> float:
        return self._step(state, action)[1]

    def _step(self, state: Any, action: Any) -> tuple[str, float]:
        if action not in list(self._steps[self._known(state)]):
            raise Wrong(f"{quoted(action)} is not one of `problem.actions({state!r})`. The state goes first.")
        return self._steps[state][action]

    def _known(self, state: Any) -> str:
        if state in list(self._steps):
            return state
        is_action = isinstance(state, str) and state.startswith("go to")
        fix = "It is an action: `problem.result(state, action)` is where it leads." * is_action
        raise Wrong(f"You passed {quoted(state)} where the problem needs one state. {fix}".strip())


def _is_list_of_states(path: Any, graph: nx.Graph) -> bool:
    return isinstance(path, list) and all(isinstance(state, str) and state in graph for state in path)


def _judge_path(path: Any, expanded: list[str], expected: Run) -> None:
    problem, graph = expected.problem, expected.problem.graph
    if not _is_list_of_states(path, graph):
        raise Wrong(f"Your function returned {quoted(path)}. It should return just the path, as a list of states.")
    if not path:
        if len(expected.path) == 1:
            raise Wrong(
                f"Your function found no path. The start is itself the goal, so the path is {quoted(expected.path)}.",
                "Test each state with `problem.is_goal`, the start too, and keep the start in the path.",
            )
        if expected.path:
            raise Wrong("Your function found no path, but there is one. Does it give up too soon, or lack a `return`?")
        return
    told = f"Your function returned {' → '.join(path)}"
    if not expected.path:
        raise Wrong(f"{told}, but no path leads to the goal. Return `[]` when the frontier runs out.")
    if path[0] != problem.start or not problem.is_goal(path[-1]):
        backwards = " Parent pointers give it backwards, so reverse it." * (path[-1] == problem.start)
        raise Wrong(f"{told}. A path begins with the start and ends with the goal.{backwards}")
    if gap := next((step for step in pairwise(path) if not graph.has_edge(*step)), None):
        raise Wrong(
            f"{told}, but no edge leads from {gap[0]} to {gap[1]}.",
            "Is this the order of the search and not the path? Or do several paths share one list, through `append`?",
        )
    cost = _cost_of(path, expected)
    if cost != expected.cost and expected.algorithm == "BFS":
        raise Wrong(
            f"{told}, which has {cost} steps. The best has {expected.cost}.",
            "Is your frontier a queue? Take the oldest node, and never replace a state's first parent.",
        )
    if cost != expected.cost:
        raise Wrong(f"{told}, which costs {cost}. The best costs {expected.cost}.")
    if expected.algorithm == "A*":
        g = nx.shortest_path_length(graph, problem.start, weight="weight")
        if wasted := [s for s in expanded if s in g and g[s] + expected.heuristic(s) > cost]:
            raise Wrong(
                f"Your path is right, but you expanded {wasted[0]}, whose f is more than the path's cost of {cost}. "
                "A* never does. Is the frontier ordered by g + h, and does the search stop at the goal?"
            )


def _cost_of(path: Any, run: Run) -> Any:
    """None unless it is a path from the start to a goal."""
    problem, graph = run.problem, run.problem.graph
    if not (_is_list_of_states(path, graph) and path and nx.is_path(graph, path)):
        return None
    joins_the_ends = path[0] == problem.start and problem.is_goal(path[-1])
    return sum(graph.edges[step].get("weight", 1) for step in pairwise(path)) if joins_the_ends else None


def _graphs_side_by_side(expected: Run, expanded: list[Any], path: Any) -> list[str]:
    graph = expected.problem.graph
    drawer = GraphDrawer(expected.problem, expected.heuristic is not None)
    theirs = [state for state in expanded[:13] if isinstance(state, str) and state in graph]
    ours = [event.nodes[0].state for event in expected.events if event.verb == "expand"]

    def picture(who: str, order: list[str], route: list[str]) -> str:
        drawing = drawer.draw(expected.heuristic, dict.fromkeys(order, "done") | dict.fromkeys(route, "path"), route)
        listed = " ".join(order[:12]) + " …" * (len(order) > 12)
        return still_picture(
            drawing, [f"{who} expands {listed or 'nothing'}", f"and returns {' '.join(route[:12]) or 'nothing'}"]
        )

    return [
        picture("Yours", theirs, path if _is_list_of_states(path, graph) else []),
        picture("Ours", ours, expected.path),
    ]
