"""Check a heuristic against the true costs, and name every node and edge at fault."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import networkx as nx

from tot_lab.errors import BadInput
from tot_lab.search.problems import Heuristic, Problem, checked_heuristic

MAX_STATES = 200_000


class Overestimate(NamedTuple):
    node: Any
    h: float
    true_cost: float

    def __str__(self) -> str:
        claim = f"h({self.node}) = {_short(self.h)}"
        return f"{claim}, but the true cost from {self.node} is {_short(self.true_cost)}"


class SteepEdge(NamedTuple):
    source: Any
    target: Any
    drop: float
    cost: float

    def __str__(self) -> str:
        edge = f"{self.source} → {self.target}"
        return f"h drops by {_short(self.drop)} along {edge}, which costs only {_short(self.cost)}"


@dataclass(frozen=True, repr=False)
class HeuristicAudit:
    overestimates: list[Overestimate]
    steep_edges: list[SteepEdge]
    true_cost: dict[Any, float]  # h*; infinite where no goal can be reached

    @property
    def admissible(self) -> bool:
        return not self.overestimates

    @property
    def consistent(self) -> bool:
        return not self.steep_edges

    def __repr__(self) -> str:
        lines = ["admissible" if self.admissible else "not admissible:"]
        lines += [f"  {fault}" for fault in self.overestimates]
        lines.append("consistent" if self.consistent else "not consistent:")
        lines += [f"  {fault}" for fault in self.steep_edges]
        return "\n".join(lines)


def audit_heuristic(problem: Problem, h: Heuristic) -> HeuristicAudit:
    """Is h admissible, and is it consistent?

    Admissible: h never exceeds the true cost.
    Consistent: along no edge does h drop by more than the edge costs.
    """
    estimate = checked_heuristic(problem, h)
    graph = _state_graph(problem)
    true_cost = _true_costs(problem, graph)
    value = {state: estimate(state) for state in graph}

    overestimates = []
    for state in graph:
        if _exceeds(value[state], true_cost[state]):
            overestimates.append(Overestimate(state, value[state], true_cost[state]))

    steep_edges = []
    for u, v, cost in graph.edges(data="weight", default=1):
        if _exceeds(value[u], cost + value[v]):
            steep_edges.append(SteepEdge(u, v, value[u] - value[v], cost))

    return HeuristicAudit(overestimates, steep_edges, true_cost)


def _true_costs(problem: Problem, graph: nx.DiGraph) -> dict[Any, float]:
    """Search backwards from all the goals at once."""
    true_cost = dict.fromkeys(graph, math.inf)
    goals = [state for state in graph if problem.is_goal(state)]
    if goals:
        backwards = graph.reverse(copy=False)
        true_cost.update(nx.multi_source_dijkstra_path_length(backwards, goals))
    return true_cost


def _state_graph(problem: Problem) -> nx.DiGraph:
    if problem.graph is not None:
        return problem.graph.to_directed(as_view=True)
    graph = nx.DiGraph()
    graph.add_node(problem.start)
    waiting = [problem.start]
    while waiting:
        state = waiting.pop()
        for _, next_state, cost in problem.successors(state):
            if next_state not in graph:
                waiting.append(next_state)
            known = graph.get_edge_data(state, next_state)
            if known is None or cost < known["weight"]:
                graph.add_edge(state, next_state, weight=cost)
        if len(graph) > MAX_STATES:
            raise BadInput(
                f"An audit visits every state, and this problem has over {MAX_STATES:,}. "
                "Try a smaller one."
            )
    return graph


def _exceeds(a: float, b: float) -> bool:
    return a > b and not math.isclose(a, b, rel_tol=1e-12)  # 0.1 + 0.2 against 0.3 is no fault


def _short(number: float) -> str:
    return f"{float(number):.10g}"
