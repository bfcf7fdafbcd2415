"""Tell BFS, DFS, uniform-cost search, greedy search and A*."""

from bisect import insort
from collections import defaultdict
from typing import Any

from tot_lab.run import Event, Node, Run
from tot_lab.views.narration.narrator import Frame, Narrator
from tot_lab.views.svg import number
from tot_lab.views.wording import name, names


class ClassicalNarrator(Narrator):
    heading = "Frontier, next first"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.expanded: dict[Any, Node] = {}  # by state
        self.entries: dict[Any, list[Node]] = defaultdict(list)  # the frontier, by state
        self.entries[run.root.state].append(run.root)

    def on_take(self, event: Event) -> Frame:
        (node,) = event.nodes
        self._leave_frontier(node)
        score = node.priority if self.description.ordered_by else node.depth
        sentence = f"Take {name(node)}: it has {self.description.prefers}, {number(score or 0)}"
        if self.waiting and self.waiting[0].priority == node.priority:
            sentence += f", and is older than {name(self.waiting[0])}, which ties"
        if node.state in self.expanded and not self.run.settings["keep_repeats"]:
            now = number(node.g or 0)
            before = number(self.expanded[node.state].g or 0)
            sentence += f", and it is reopened, since g = {now} beats the earlier {before}"
        self.expanded[node.state] = node
        changes = dict.fromkeys(self._made_stale_by(node), "stale")
        changes[node] = "done"
        return Frame("take", sentence + ".", node, changes)

    def on_skip(self, event: Event) -> Frame:
        (node,) = event.nodes
        self._leave_frontier(node)
        sentence = f"Skip this stale entry: {name(node)} has been expanded already."
        return Frame("skip", sentence, node, {node: "stale"})

    def on_expand(self, event: Event) -> Frame:
        (node,) = event.nodes
        children = event.result
        for child in children:
            insort(self.waiting, child, key=lambda entry: (entry.priority, entry.id))
            self.entries[child.state].append(child)
        added = f"add {names(children)} to the frontier" if children else "it leads nowhere new"
        sentence = f"{name(node)} is no goal, so expand it: {added}."
        return Frame("expand", sentence, node, dict.fromkeys(children, "open"))

    def failure(self) -> str:
        return "The frontier is empty, so no goal can be reached."

    def _leave_frontier(self, node: Node) -> None:
        self.waiting.remove(node)
        self.entries[node.state].remove(node)

    def _made_stale_by(self, taken: Any) -> list[Node]:
        """The other entries for its state that will now be skipped."""
        if self.run.settings["keep_repeats"]:
            return []
        others = self.entries[taken.state]
        if self.run.settings["reopens"]:
            return [other for other in others if other.g >= taken.g]
        return others
