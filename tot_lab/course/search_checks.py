"""Checks of a student's own classical search.

The search is watched through its problem, and drawn beside the kit's run.
"""

from collections.abc import Iterator
from itertools import pairwise, permutations
from random import Random
from typing import Any

import networkx as nx

from tot_lab.course.checks import causes
from tot_lab.course.code_checks import READY_MADE, common_causes
from tot_lab.course.feedback import Wrong, quoted
from tot_lab.course.guard import call
from tot_lab.course.typed import as_list
from tot_lab.descriptions.registry import description_of
from tot_lab.errors import BadInput
from tot_lab.mistakes import ADVICE, mistaken_costs
from tot_lab.run import Run
from tot_lab.search.classical import astar, bfs, ucs
from tot_lab.search.problems import GraphProblem, Problem
from tot_lab.views.state_graph import GraphDrawer
from tot_lab.views.svg import still_picture

CASES_PER_SIZE = 30
_MOST_LISTED = 12  # states in a picture's caption

_Case = tuple[GraphProblem, dict[str, int]]  # a problem and its heuristic


def expect_search(answer: Any, dice: Random, kind: str) -> None:
    """`answer(problem)` returns the states of a best path, or [] for none.

    For "astar" the call is `answer(problem, h)`. For "bfs" the best path has the fewest steps.
    Any best path passes, however ties were broken.
    """
    if kind not in ("bfs", "ucs", "astar"):
        raise BadInput(f'kind is "bfs", "ucs" or "astar"; got {kind!r}.')
    cases = sorted(_cases(dice, weighted=kind != "bfs"), key=_size_of)
    runs = [_our_run(kind, problem, h) for problem, h in cases]

    def explaining(run: Run) -> list[str]:
        cost = _cost_of(_their_path(answer, run, []), run)
        return [name for name, mistaken in mistaken_costs(run).items() if mistaken == cost]

    for run in runs:
        expanded: list[str] = []
        path: Any = []
        try:
            path = _their_path(answer, run, expanded)
            _judge_path(path, expanded, run)
        except Wrong as fault:
            costs_too_much = _cost_of(path, run) not in (None, run.cost)
            names = common_causes(explaining, [run, *runs]) if costs_too_much else []
            scene = "The smallest graph that fails is below."
            pictures = _graphs_side_by_side(run, expanded, path)
            advice = causes([ADVICE[name] for name in names])
            raise Wrong(scene, str(fault), *advice, mistakes=names, pictures=pictures) from None


def _our_run(kind: str, problem: GraphProblem, h: dict[str, int]) -> Run:
    if kind == "astar":
        return astar(problem, h)
    if kind == "ucs":
        return ucs(problem)
    return bfs(problem)


def _their_path(answer: Any, run: Run, expanded: list[str]) -> Any:
    arguments: list[Any] = [_Watched(run.problem, expanded)]
    if run.heuristic:
        arguments.append({state: run.heuristic(state) for state in run.problem.graph})
    path = call(answer, *arguments, forbid=READY_MADE)
    return [] if path is None else as_list(path)


def _size_of(case: _Case) -> int:
    problem, _ = case
    return problem.graph.number_of_nodes() + problem.graph.number_of_edges()


def _cases(dice: Random, weighted: bool) -> Iterator[_Case]:
    for size in range(1, 9):
        for _ in range(CASES_PER_SIZE):
            yield _random_case(dice, size, weighted)
    yield from _traps(dice, weighted)


def _random_case(dice: Random, size: int, weighted: bool) -> _Case:
    """It may have cycles, dead ends or no path. Its h is admissible, and often inconsistent."""
    states = ["S"] if size == 1 else ["S", *"ABCDEF"[: size - 2], "G"]
    goal = states[-1]
    edge_chance = min(0.5, 2.2 / size)
    edges = [pair for pair in permutations(states, 2) if dice.random() < edge_chance]
    graph = nx.DiGraph()
    graph.add_nodes_from(states)
    for state, child in edges:
        attributes = {"weight": dice.randint(1, 9)} if weighted else {}
        graph.add_edge(state, child, **attributes)
    true_cost = nx.shortest_path_length(graph, target=goal, weight="weight")
    h = {state: dice.choice([0, 1, 1]) * true_cost.get(state, 20) for state in states}
    return GraphProblem(graph, "S", goal), h


def _traps(dice: Random, weighted: bool) -> Iterator[_Case]:
    """Small random graphs seldom have a longer path that is cheaper, or need a state reopened."""
    step = dice.randint(1, 3)
    detour = dice.randint(2, 4)
    yield _fixed_case([("S", "A", step), ("A", "G", detour), ("S", "G", 9)], {}, weighted)
    for cheap, costly in ("AB", "BA"):
        edges = [
            ("S", cheap, step),
            ("S", costly, step),
            (cheap, "C", 1),
            (costly, "C", 1 + detour),
            ("C", "G", 9),
        ]
        yield _fixed_case(edges, {cheap: 10}, weighted)


def _fixed_case(edges: list[tuple[str, str, int]], h: dict[str, int], weighted: bool) -> _Case:
    """A state that `h` leaves out has h = 0."""
    graph = nx.DiGraph()
    for state, child, cost in sorted(edges):
        attributes = {"weight": cost} if weighted else {}
        graph.add_edge(state, child, **attributes)
    return GraphProblem(graph, "S", "G"), dict.fromkeys(graph, 0) | h


class _Watched(Problem):
    """An action is not a state here, so the search must use `result` and `step_cost`."""

    def __init__(self, problem: GraphProblem, expanded: list[str]) -> None:
        self._steps = {}
        for state in problem.graph:
            successors = problem.successors(state)
            self._steps[state] = {f"go to {child}": (child, cost) for _, child, cost in successors}
        self._goals = problem.goals
        # A closure stays with the check when the grader sends this problem to a student's process.
        self._note = lambda state: expanded.append(state)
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
            actions = f"`problem.actions({state!r})`"
            raise Wrong(f"{quoted(action)} is not one of {actions}. The state goes first.")
        return self._steps[state][action]

    def _known(self, state: Any) -> str:
        if state in list(self._steps):
            return state
        message = f"You passed {quoted(state)} where the problem needs one state."
        if isinstance(state, str) and state.startswith("go to"):
            message += " It is an action: `problem.result(state, action)` is where it leads."
        raise Wrong(message)


def _is_state(value: Any, graph: nx.Graph) -> bool:
    return isinstance(value, str) and value in graph


def _is_list_of_states(path: Any, graph: nx.Graph) -> bool:
    return isinstance(path, list) and all(_is_state(state, graph) for state in path)


def _judge_path(path: Any, expanded: list[str], expected: Run) -> None:
    if not _is_list_of_states(path, expected.problem.graph):
        advice = "It should return just the path, as a list of states."
        raise Wrong(f"Your function returned {quoted(path)}. {advice}")
    if not path:
        _require_no_path(expected)
        return
    _require_real_path(path, expected)
    _require_best_cost(path, expected)
    if description_of(expected).ordered_by == "f":
        _require_no_wasted_expansion(expanded, _cost_of(path, expected), expected)


def _require_no_path(expected: Run) -> None:
    if len(expected.path) == 1:
        raise Wrong(
            "Your function found no path. "
            f"The start is itself the goal, so the path is {quoted(expected.path)}.",
            "Test each state with `problem.is_goal`, the start too, "
            "and keep the start in the path.",
        )
    if expected.path:
        advice = "Does it give up too soon, or lack a `return`?"
        raise Wrong(f"Your function found no path, but there is one. {advice}")


def _require_real_path(path: list[str], expected: Run) -> None:
    problem = expected.problem
    if not expected.path:
        advice = "Return `[]` when the frontier runs out."
        raise Wrong(f"{_returned(path)}, but no path leads to the goal. {advice}")
    if not _joins_the_ends(path, problem):
        message = f"{_returned(path)}. A path begins with the start and ends with the goal."
        if path[-1] == problem.start:
            message += " Parent pointers give it backwards, so reverse it."
        raise Wrong(message)
    for state, next_state in pairwise(path):
        if not problem.graph.has_edge(state, next_state):
            raise Wrong(
                f"{_returned(path)}, but no edge leads from {state} to {next_state}.",
                "Is this the order of the search and not the path? "
                "Or do several paths share one list, through `append`?",
            )


def _require_best_cost(path: list[str], expected: Run) -> None:
    cost = _cost_of(path, expected)
    if cost == expected.cost:
        return
    if not description_of(expected).ordered_by:  # it goes by depth, and not by cost
        raise Wrong(
            f"{_returned(path)}, which has {cost} steps. The best has {expected.cost}.",
            "Is your frontier a queue? "
            "Take the oldest node, and never replace a state's first parent.",
        )
    raise Wrong(f"{_returned(path)}, which costs {cost}. The best costs {expected.cost}.")


def _require_no_wasted_expansion(expanded: list[str], cost: float, expected: Run) -> None:
    problem = expected.problem
    g = nx.shortest_path_length(problem.graph, problem.start, weight="weight")
    for state in expanded:
        if state in g and g[state] + expected.heuristic(state) > cost:
            raise Wrong(
                f"Your path is right, but you expanded {state}, "
                f"whose f is more than the path's cost of {cost}. A* never does. "
                "Is the frontier ordered by g + h, and does the search stop at the goal?"
            )


def _returned(path: list[str]) -> str:
    return f"Your function returned {' → '.join(path)}"


def _joins_the_ends(path: list[str], problem: Problem) -> bool:
    return path[0] == problem.start and problem.is_goal(path[-1])


def _cost_of(path: Any, run: Run) -> Any:
    """None unless it is a path from the start to a goal."""
    graph = run.problem.graph
    if not _is_list_of_states(path, graph) or not path:
        return None
    if not nx.is_path(graph, path) or not _joins_the_ends(path, run.problem):
        return None
    return sum(graph.edges[step].get("weight", 1) for step in pairwise(path))


def _graphs_side_by_side(expected: Run, expanded: list[Any], path: Any) -> list[str]:
    graph = expected.problem.graph
    drawer = GraphDrawer(expected.problem, expected.heuristic is not None)
    their_order = [state for state in expanded[: _MOST_LISTED + 1] if _is_state(state, graph)]
    their_path = path if _is_list_of_states(path, graph) else []
    our_order = [event.nodes[0].state for event in expected.events if event.verb == "expand"]

    def picture(who: str, order: list[str], route: list[str]) -> str:
        status = dict.fromkeys(order, "done") | dict.fromkeys(route, "path")
        drawing = drawer.draw(expected.heuristic, status, route)
        expands = _listed(order)
        if len(order) > _MOST_LISTED:
            expands += " …"
        return still_picture(drawing, [f"{who} expands {expands}", f"and returns {_listed(route)}"])

    return [picture("Yours", their_order, their_path), picture("Ours", our_order, expected.path)]


def _listed(states: list[str]) -> str:
    return " ".join(states[:_MOST_LISTED]) or "nothing"
