"""Small random problems for tracing by hand. Each is drawn again until it makes its point.

Students' saved answers depend on these draws and on their order. A change to either needs a new
format version (see sheet.py).
"""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any

import networkx as nx

from tot_lab.errors import BadInput
from tot_lab.mistakes import mistaken_traces
from tot_lab.run import Run
from tot_lab.search.audit import audit_heuristic
from tot_lab.search.classical import astar, bfs, dfs, greedy, ucs
from tot_lab.search.problems import GraphProblem
from tot_lab.thoughts.thought_tree import ThoughtTree
from tot_lab.thoughts.tree_search import tot_bfs, tot_dfs

# There is no I or O, which look like digits.
_GRAPH_NAMES = "ABCDEFHJK"
_TREE_NAMES = "ABCDEFGHJKLMNPQRTUVWXYZ"
_LAYERS = [(2, 2, 2), (3, 3), (2, 3, 1), (3, 2, 1), (2, 3, 2), (3, 2, 2)]
MOST_EDGES = 12


def random_graph(dice: Random, weighted: bool = True) -> GraphProblem:
    """Eight or nine states in layers from S to G, with no cycle and no dead end.

    Children are in alphabetical order.
    """
    while True:
        layers = _random_layers(dice)
        edges = _random_edges(dice, layers)
        if len(edges) <= MOST_EDGES:
            break
    graph = nx.DiGraph()
    for layer in layers:
        graph.add_nodes_from(layer)
    for state, child in sorted(edges):
        attributes = {"weight": dice.randint(1, 9)} if weighted else {}
        graph.add_edge(state, child, **attributes)
    return GraphProblem(graph, "S", "G")


def _random_layers(dice: Random) -> list[list[str]]:
    sizes = dice.choice(_LAYERS)
    names = iter(dice.sample(_GRAPH_NAMES, sum(sizes)))
    layers = [["S"]]
    for size in sizes:
        layers.append([next(names) for _ in range(size)])
    layers.append(["G"])
    return layers


def _random_edges(dice: Random, layers: list[list[str]]) -> set[tuple[str, str]]:
    """Edges from each layer to the next, one that skips a layer, and one within a layer."""
    edges = set()
    for above, below in pairwise(layers):
        edges |= _staircase(dice, above, below)
    level = dice.randrange(1, len(layers) - 2)
    skip_from = dice.choice(layers[level])
    skip_to = dice.choice(layers[level + 2])
    edges.add((skip_from, skip_to))
    wide_layer = dice.choice([layer for layer in layers if len(layer) > 1])
    edges.add((wide_layer[0], wide_layer[1]))
    return edges


def _staircase(dice: Random, above: list[str], below: list[str]) -> set[tuple[str, str]]:
    """Edges that reach every state of two layers, and do not cross."""
    last_above = len(above) - 1
    last_below = len(below) - 1
    i = 0
    j = 0
    edges = {(above[0], below[0])}
    while i < last_above or j < last_below:
        step_above, step_below = dice.choice([(1, 0), (0, 1), (1, 1), (1, 1)])
        i = min(i + step_above, last_above)
        j = min(j + step_below, last_below)
        edges.add((above[i], below[j]))
    return edges


def random_heuristic(
    dice: Random, problem: GraphProblem, consistent: bool = True
) -> dict[str, int]:
    """Admissible, in whole numbers, and 0 at the goal."""
    true_cost = audit_heuristic(problem, lambda state: 0).true_cost
    h: dict[str, Any] = {}
    if not consistent:
        for state in problem.graph:
            underestimate = dice.randint(0, int(true_cost[state]))
            h[state] = dice.choice([true_cost[state], underestimate])
        return h
    for state in reversed(list(nx.topological_sort(problem.graph))):
        highest = min((cost + h[child] for _, child, cost in problem.successors(state)), default=0)
        lowest = min(highest, 1)
        h[state] = int(max(lowest, highest - dice.randint(0, 3)))
    return {state: h[state] for state in problem.graph}


def _random_tree(dice: Random) -> ThoughtTree:
    names = iter(dice.sample(_TREE_NAMES, len(_TREE_NAMES)))
    children = {}
    states = []  # all but the root
    level = ["S"]
    for fan_outs in ([3], [2], [1, 2, 2]):
        next_level = []
        for state in level:
            fan_out = dice.choice(fan_outs)  # even a choice of one uses the dice
            children[state] = [next(names) for _ in range(fan_out)]
            next_level += children[state]
        states += next_level
        level = next_level
    values = {state: dice.randint(1, 9) / 10 for state in states}
    return ThoughtTree(children, values)


def _informed(search: Callable[..., Run], consistent: bool = True) -> Callable[[Random], Run]:
    def draw(dice: Random) -> Run:
        problem = random_graph(dice)
        return search(problem, random_heuristic(dice, problem, consistent))

    return draw


def _bfs_run(dice: Random) -> Run:
    return bfs(random_graph(dice, weighted=False))


def _dfs_run(dice: Random) -> Run:
    """The graph gets a dead end, since depth-first search shows itself only when it backs up."""
    problem = random_graph(dice, weighted=False)
    before_the_goal = dfs(problem).path[-2]
    problem.graph.remove_edge(before_the_goal, "G")
    return dfs(problem)


def _ucs_run(dice: Random) -> Run:
    return ucs(random_graph(dice))


def _tot_bfs_run(dice: Random) -> Run:
    """The older of two tied nodes is always the one drawn higher, so the picture shows it."""
    while True:
        tree = _random_tree(dice)
        by_height = {}
        for place, state in enumerate(tree.depth):
            if place > 0:  # the root has no value
                by_height[state] = tree.V[state] - 1e-6 * place
        run = tot_bfs(tree, b=2)
        run_by_height = tot_bfs(ThoughtTree(tree.children, by_height), b=2)
        if run.order == run_by_height.order:
            return run


def _tot_dfs_run(dice: Random) -> Run:
    tree = _random_tree(dice)
    v_th = dice.randint(2, 4) / 10
    return tot_dfs(tree, v_th=v_th)


# How to draw a run, and the misconceptions that must each give another trace.
KINDS: dict[str, tuple[Callable[[Random], Run], set[str]]] = {
    "bfs": (_bfs_run, {"stack for queue", "children reversed", "goal test on generation"}),
    "dfs": (
        _dfs_run,
        {"queue for stack", "children reversed", "path for order", "seen on generation"},
    ),
    "ucs": (
        _ucs_run,
        {
            "costs ignored",
            "last step for g",
            "goal test on generation",
            "ties to the newer",
            "seen on generation",
        },
    ),
    "greedy": (_informed(greedy), {"g added to h", "g without h"}),
    "astar": (_informed(astar), {"h without g", "g without h", "goal test on generation"}),
    "astar-reopening": (_informed(astar, consistent=False), {"no reopening", "h without g"}),
    "tot-bfs": (
        _tot_bfs_run,
        {
            "best b per parent",
            "best child per parent",
            "pruned parents expanded",
            "ties to the newer",
        },
    ),
    "tot-dfs": (
        _tot_dfs_run,
        {"equal to v_th kept", "no pruning", "children unsorted", "stop at the first leaf"},
    ),
}


def random_run(dice: Random, kind: str) -> Run:
    """A run of five to twelve steps."""
    if kind not in KINDS:
        raise BadInput(f"There is no trace of kind {kind!r}. Choose from {', '.join(KINDS)}.")
    draw, misconceptions = KINDS[kind]
    while True:
        run = draw(dice)
        if not 5 <= len(run.order) <= 12:
            continue
        is_usable = run.goal or not run.has_path_costs
        if is_usable and misconceptions <= _misconceptions_exposed(run, kind):
            return run


def _misconceptions_exposed(run: Run, kind: str) -> set[str]:
    """Those that give a different trace from the right one."""
    # Within a level, a beam's order does not count.
    comparable = sorted if kind == "tot-bfs" else list
    right = comparable(run.order)
    return {name for name, order in mistaken_traces(run) if comparable(order) != right}
