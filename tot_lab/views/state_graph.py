"""Draw a problem's state graph, with its costs and, if given, its heuristic."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

import networkx as nx

from tot_lab.errors import BadInput
from tot_lab.search.problems import GraphProblem, Heuristic, checked_heuristic
from tot_lab.views.layout import Point, Route, lay_out
from tot_lab.views.svg import add, canvas, clipped, number, still_picture, text_width
from tot_lab.views.view import View

MAX_GRAPH_PARTS = 400  # nodes and edges; more take Graphviz minutes, and cannot be read


class GraphDrawer:
    """Lays the graph out once, and draws it as often as the marks on it change."""

    def __init__(self, problem: GraphProblem, with_h: bool) -> None:
        if not is_drawable(problem):
            raise BadInput(
                f"Only a GraphProblem with at most {MAX_GRAPH_PARTS} nodes and edges in all "
                "can be drawn."
            )
        self.graph = problem.graph
        self.start = problem.start
        self.goals = problem.goals
        self.ids = {state: index for index, state in enumerate(self.graph)}
        self.edges = _edges_left_to_right(self.graph, self.start)
        weights = [weight for _, _, weight in self.graph.edges(data="weight")]
        self.is_weighted = any(weight is not None for weight in weights)
        sizes = {index: _size(state, with_h) for state, index in self.ids.items()}
        edges = [(self.ids[u], self.ids[v]) for u, v in self.edges]
        self.layout = lay_out(sizes, edges, is_tree=False, gap=34)

    def draw(
        self,
        h: Callable[[Any], float] | None = None,
        status: Mapping[Any, str] | None = None,
        path: Sequence[Any] = (),
        faults: Collection[Any] = (),
        faulty_edges: Collection[tuple[Any, Any]] = (),
    ) -> Element:
        drawing = canvas(self.layout.width, self.layout.height + 14)
        drawing.set("aria-label", self.in_words(h))
        walked = set(pairwise(path))
        for (u, v), route in zip(self.edges, self.layout.routes):
            ways = {(u, v)} if self.graph.is_directed() else {(u, v), (v, u)}
            is_on_path = not ways.isdisjoint(walked)
            is_faulty = not ways.isdisjoint(faulty_edges)
            self._draw_edge(drawing, u, v, route, is_on_path, is_faulty)
        status = status or {}
        for state in self.graph:
            self._draw_state(drawing, state, h, status.get(state, "unseen"), state in faults)
        return drawing

    def in_words(self, h: Callable[[Any], float] | None = None) -> str:
        goals = " or ".join(sorted(map(str, self.goals)))
        sentences = [f"A graph from {self.start} to {goals}."]
        for state in self.graph:
            subject = f"{state}, with h {number(h(state))}," if h else str(state)
            ways = [self._way_in_words(state, neighbour) for neighbour in self.graph[state]]
            sentences.append(f"{subject} leads to {', '.join(ways) or 'nothing'}.")
        return " ".join(sentences)

    def _way_in_words(self, u: Any, v: Any) -> str:
        return f"{v} at cost {self._weight(u, v)}" if self.is_weighted else str(v)

    def _weight(self, u: Any, v: Any) -> str:
        return number(self.graph[u][v].get("weight", 1))

    def _draw_edge(
        self, drawing: Element, u: Any, v: Any, route: Route, is_on_path: bool, is_faulty: bool
    ) -> None:
        kind = "tl-link"
        label = self._weight(u, v) if self.is_weighted else ""
        if is_on_path:
            kind += " tl-path"
        if is_faulty:
            kind += " tl-fault"
            label += " !"
        link = add(drawing, "g", kind, data_from=self.ids[u], data_to=self.ids[v])
        first, *rest = (f"{x} {y}" for x, y in route.curve)
        add(link, "path", "tl-edge", d=f"M{first}C{' '.join(rest)}")
        if self.graph.is_directed():
            pointing = _pointing(*route.curve[-2:])
            add(link, "path", "tl-arrow", d="M0 0L-10 -4.5L-10 4.5Z", transform=pointing)
        x, y = route.label_at
        add(link, "text", "tl-weight", label, x=x, y=y + 4)

    def _draw_state(
        self,
        drawing: Element,
        state: Any,
        h: Callable[[Any], float] | None,
        status: str,
        is_faulty: bool,
    ) -> None:
        kind = f"tl-node tl-state tl-{status}"
        warning = ""
        if is_faulty:
            kind += " tl-fault"
            warning = " !"
        x, y, width, height = self.layout.boxes[self.ids[state]]
        centre = f"translate({x + width / 2} {y + height / 2})"
        node = add(drawing, "g", kind, data_id=self.ids[state], transform=centre)
        add(node, "ellipse", "tl-box", rx=width / 2, ry=height / 2)
        add(node, "text", "tl-label", clipped(str(state)), y=-3 if h else 5)
        if h:
            add(node, "text", "tl-score", f"h {number(h(state))}{warning}", y=13)
        if state == self.start:
            add(node, "text", "tl-role", "start", y=height / 2 + 14)
        elif state in self.goals:
            add(node, "text", "tl-role", "goal", y=height / 2 + 14)


def is_drawable(problem: Any) -> bool:
    if not isinstance(problem, GraphProblem):
        return False
    return len(problem.graph) + problem.graph.size() <= MAX_GRAPH_PARTS


def _edges_left_to_right(graph: nx.Graph, start: Any) -> list[tuple[Any, Any]]:
    """An undirected edge points away from the start, so that the picture reads left to right."""
    if graph.is_directed():
        return list(graph.edges)
    nearest_first = dict.fromkeys([*nx.bfs_tree(graph, start), *graph])
    rank = {state: place for place, state in enumerate(nearest_first)}
    return [(u, v) for u in graph for v in graph[u] if rank[u] <= rank[v]]


def _size(state: Any, with_h: bool) -> Point:
    width = 1.2 * text_width(clipped(str(state)), 14) + 16
    if with_h:
        return max(width, 56), 50
    return max(width, 40), 40


class _GraphPicture(View):
    def __init__(self, drawing: Element) -> None:
        self.drawing = drawing

    def picture(self) -> str:
        return still_picture(self.drawing, [])

    def __repr__(self) -> str:
        return self.drawing.attrib["aria-label"]


def draw_graph(problem: GraphProblem, h: Heuristic | None = None) -> View:
    """A picture of the state graph."""
    drawer = GraphDrawer(problem, with_h=h is not None)
    estimate = None if h is None else checked_heuristic(problem, h)
    return _GraphPicture(drawer.draw(estimate))


def _pointing(before: Point, tip: Point) -> str:
    angle = math.atan2(tip[1] - before[1], tip[0] - before[0])
    return f"translate({tip[0]} {tip[1]}) rotate({math.degrees(angle):.0f})"
