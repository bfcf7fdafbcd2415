"""Work out the choices that a watched loop made out of sight.

`watch` hears only two kinds of event: expand, for a call to generate, and score, for a call to
evaluate. A choice among new nodes shows when the loop expands one of them, or returns.
"""

from tot_lab.run import Event, Node, ranked


def with_choices(heard: list[Event], returned: list[Node]) -> list[Event]:
    """The same events, with merge and keep events between them."""
    story = _Story(heard, returned)
    for event in heard:
        if event.verb == "score":
            story.add_merge()
        if event.verb == "expand" and event.nodes[0] in story.new_nodes:
            story.add_keep()
        story.add(event)
    story.add_keep()
    return story.events


class _Story:
    def __init__(self, heard: list[Event], returned: list[Node]) -> None:
        self.events: list[Event] = []
        self.new_nodes: set[Node] = set()  # made since the last keep
        self.unmerged: list[Node] = []  # made since repeats were last looked for
        # These two are about the whole run, and not only about the events so far.
        self.used = _nodes_of(heard, "expand").union(returned)
        self.scored = _nodes_of(heard, "score")

    def add(self, event: Event) -> None:
        self.events.append(event)
        self.new_nodes.update(event.result)
        self.unmerged += event.result

    def add_merge(self) -> None:
        """A node that is never scored or used, though an equal one is scored, was a repeat."""
        scored_states = {node.state for node in self.new_nodes & self.scored}
        ignored = set(self.unmerged) - self.scored - self.used
        repeats = {node for node in ignored if node.state in scored_states}
        if repeats:
            distinct = [node for node in self.unmerged if node not in repeats]
            self._add_choice("merge", self.unmerged, distinct)
        self.new_nodes -= repeats
        self.unmerged = []

    def add_keep(self) -> None:
        self.add_merge()
        if self.new_nodes:
            candidates = sorted(self.new_nodes, key=lambda node: node.id)
            self._add_choice("keep", candidates, ranked(self.new_nodes & self.used))
        self.new_nodes = set()

    def _add_choice(self, verb: str, nodes: list[Node], result: list[Node]) -> None:
        calls_so_far = self.events[-1].calls
        self.events.append(Event(verb, nodes, result, calls_so_far))


def _nodes_of(events: list[Event], verb: str) -> set[Node]:
    return {node for event in events if event.verb == verb for node in event.nodes}
