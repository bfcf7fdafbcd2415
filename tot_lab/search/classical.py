"""Five searches, one loop. A strategy is an ordering of the frontier."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any, TypedDict, Unpack

from tot_lab.errors import require_count
from tot_lab.run import Node, Run
from tot_lab.search.garbage import garbage_collector_paused
from tot_lab.search.problems import Heuristic, Problem, checked_heuristic

MAX_EXPANSIONS = 1_000_000


@dataclass(frozen=True)
class Strategy:
    name: str
    priority: Callable[[Any], Any]  # of a node; the lowest leaves the frontier first
    reopens: bool = False  # whether a state is expanded again when a cheaper path reaches it


BFS = Strategy("BFS", lambda node: node.depth)
DFS = Strategy("DFS", lambda node: -node.depth)
UCS = Strategy("UCS", lambda node: node.g, reopens=True)
GREEDY = Strategy("Greedy", lambda node: node.h)
ASTAR = Strategy("A*", lambda node: node.g + node.h, reopens=True)
STRATEGIES = {strategy.name: strategy for strategy in (BFS, DFS, UCS, GREEDY, ASTAR)}


class Options(TypedDict, total=False):
    """What each search passes on to `search`."""

    keep_repeats: bool
    reopen: bool
    max_expansions: int


@garbage_collector_paused()
def search(
    problem: Problem,
    strategy: Strategy,
    h: Callable[[Any], float] | None = None,
    *,
    keep_repeats: bool = False,
    reopen: bool = True,
    max_expansions: int = MAX_EXPANSIONS,
) -> Run:
    """`keep_repeats` gives plain Tree-Search, which remembers no state.

    Otherwise a state is expanded again only on a cheaper path, and only if the strategy does that
    and `reopen` allows it.
    """
    require_count("max_expansions", max_expansions)
    reopens = reopen and strategy.reopens
    settings = {"keep_repeats": keep_repeats, "reopens": reopens}
    run = Run(strategy.name, settings, problem=problem, heuristic=h)
    frontier: list[tuple[float, int, Any]] = []  # a heap of (priority, id, node)
    # For each state that has left the frontier: the g that another path to it must be under.
    g_to_beat: dict[Any, float] = {}

    def push(state: Any, parent: Node | None, action: str, g: float) -> Node:
        node = run.add(state, parent, action)
        node.g = g
        if h:
            node.h = h(state)
        node.priority = strategy.priority(node)
        heappush(frontier, (node.priority, node.id, node))  # the id gives a tie to the older
        return node

    push(problem.start, None, "", 0)
    expansions = 0
    while frontier:
        _, _, node = heappop(frontier)
        if node.state in g_to_beat and node.g >= g_to_beat[node.state]:
            run.skip(node)
            continue
        if not keep_repeats:
            g_to_beat[node.state] = node.g if reopens else -math.inf
        run.take(node)
        if problem.is_goal(node.state):
            return run.finish(node)
        if expansions == max_expansions:
            return run  # with the status "budget"
        expansions += 1
        children = []
        for action, state, cost in problem.successors(node.state):
            g = node.g + cost
            if state not in g_to_beat or g < g_to_beat[state]:
                children.append(push(state, node, action, g))
        run.expand(node, children)
    return run.finish(None)


def bfs(problem: Problem, **options: Unpack[Options]) -> Run:
    """Breadth-first search: the shallowest first. Options: `keep_repeats`, `max_expansions`."""
    return search(problem, BFS, **options)


def dfs(problem: Problem, **options: Unpack[Options]) -> Run:
    """Depth-first search: the deepest first. Options: `keep_repeats`, `max_expansions`."""
    return search(problem, DFS, **options)


def ucs(problem: Problem, **options: Unpack[Options]) -> Run:
    """Uniform-cost search: the lowest g first. Options: `keep_repeats`, `max_expansions`."""
    return search(problem, UCS, **options)


def greedy(problem: Problem, h: Heuristic, **options: Unpack[Options]) -> Run:
    """Greedy best-first search: the lowest h first. Options: `keep_repeats`, `max_expansions`."""
    return search(problem, GREEDY, checked_heuristic(problem, h), **options)


def astar(problem: Problem, h: Heuristic, **options: Unpack[Options]) -> Run:
    """A*: the lowest f = g + h first. Options: `reopen`, `keep_repeats`, `max_expansions`."""
    return search(problem, ASTAR, checked_heuristic(problem, h), **options)
