"""A Run as the steps of a hand-trace: what may be picked, what is right, and why not the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tot_lab.descriptions.registry import description_of
from tot_lab.run import Event, Node, Run, value_of
from tot_lab.views.narration import narrate
from tot_lab.views.svg import clipped, number
from tot_lab.views.wording import name, value_phrase

_WHY_NOT_WAITING = {
    "merged": "repeats an older state and was merged into it",
    "pruned": "has been pruned",
    "stale": "has been expanded already",
    "done": "has been expanded already",
}


def trace_rules(run: Run) -> str | None:
    """The family by whose rules this run can be traced, if there is one."""
    family = description_of(run).family
    if family in ("classical", "beam", "depth"):
        return family
    if family == "plain" and not run.has_path_costs and all(map(_fits_a_beam, run.events)):
        return "beam"
    return None


def _fits_a_beam(event: Event) -> bool:
    if event.verb != "keep":
        return event.verb in ("expand", "merge", "score", "check")
    lowest_kept = min(map(value_of, event.result), default=1)
    return all(node in event.result or value_of(node) <= lowest_kept for node in event.nodes)


@dataclass
class TraceStep:
    run: Run
    question: str
    answer: Node
    choices: Sequence[Node]  # oldest first
    status: dict[Node, str]
    praise: str

    def entry(self, node: Node) -> str:
        """Its name, and where it came from if its state is waiting twice."""
        if self.twins(node) and node.parent:
            return f"{name(node)} {self.way_to(node)}"
        return name(node)

    def twins(self, node: Node) -> list[Node]:
        return [other for other in self.choices if other.label == node.label and other is not node]

    def way_to(self, node: Node) -> str:
        """As in "via J". It goes back as far as it must to differ from a twin's: "via B → J"."""
        twins = self.twins(node)
        for steps_back in range(1, node.depth + 1):
            way = _last_states_before(node, steps_back)
            if all(way != _last_states_before(twin, steps_back) for twin in twins):
                return f"via {way}"
        # Two actions can lead from one state to the same next state.
        place = 1 + sum(twin.id < node.id for twin in twins)
        return f"via {_last_states_before(node, 1)} (entry {place})"

    def why_not(self, label: str) -> str:
        """For a pick that names a state, and so its best entry."""
        entries = [node for node in self.choices if node.label == label]
        fresh = [node for node in entries if self.status[node] != "stale"]
        if fresh:
            return self.why_not_entry(min(fresh, key=lambda node: node.priority or 0))
        statuses = [status for node, status in self.status.items() if node.label == label]
        if not statuses and self.run.has_path_costs:
            return f"{label} has not been reached yet."
        if not statuses:
            return f"{label} has not been made: its parent has not been expanded."
        reason = _WHY_NOT_WAITING.get(statuses[0], "has been taken already")
        if statuses[0] in ("stale", "done") and description_of(self.run).reopens(self.run):
            reason += ", and no cheaper way to it is waiting"
        return f"{label} {reason}."

    def why_not_entry(self, picked: Node) -> str:
        if not self.run.has_path_costs:
            return self._why_not_thought(picked)
        entry = self.entry(picked)
        if picked.priority == self.answer.priority:
            return (
                f"{entry} ties with a node that joined the frontier earlier, "
                "and ties go to the older node."
            )
        description = description_of(self.run)
        return (
            f"{entry} has {_score_in_words(picked, description.ordered_by)}. "
            f"{self.run.algorithm} takes the node with {description.prefers}, and that is another."
        )

    def _why_not_thought(self, picked: Node) -> str:
        entry = self.entry(picked)
        V = value_phrase(picked.V)
        v_th = self.run.settings.get("v_th", -1)
        if value_of(picked) <= v_th:
            return f"{entry} has {V}, which is not above v_th = {number(v_th)}, so it is pruned."
        if picked.depth < self.answer.depth:
            return (
                f"{entry} must wait: "
                "depth-first search finishes the deeper branch before it backs up."
            )
        if picked.V == self.answer.V:
            return f"{entry} ties with an older candidate, and ties go to the older node."
        reason = f"{entry} has {V}, and another candidate has more."
        if trace_rules(self.run) == "depth":
            reason += " Of a node's children, the best is visited first."
        return reason


def _last_states_before(node: Node, count: int) -> str:
    ancestors = node.lineage()[:-1]
    return " → ".join(clipped(each.label) for each in ancestors[-count:])


def _score_in_words(node: Any, letter: str) -> str:
    if letter == "f":
        return f"f = {number(node.g)} + {number(node.h)} = {number(node.priority)}"
    if letter:
        return f"{letter} = {number(node.priority)}"
    return f"depth {node.depth}"


def conventions(run: Run) -> str:
    if trace_rules(run) == "beam":
        return (
            "At each level pick the survivors, best first. Equal states are merged. "
            "Ties go to the older node."
        )
    if trace_rules(run) == "depth":
        return (
            "Start at the root and visit the best child first. A child with V ≤ v_th is pruned. "
            "Ties go to the older node. After a leaf, back up and go on."
        )
    if run.settings["keep_repeats"]:
        repeats = "Repeated states are kept."
    elif description_of(run).reopens(run):
        repeats = "A state is expanded again only on a cheaper path."
    else:
        repeats = "No state is expanded twice."
    return (
        "Children join the frontier in the order given. Ties go to the older node. "
        "The goal test comes, and a state counts as seen, when its node leaves the frontier. "
        + repeats
    )


def trace_steps(run: Run) -> Iterator[TraceStep]:
    frames = narrate(run)
    status: dict[Node, str] = {}

    def step(question: str, answer: Node, choices: Sequence[Node], praise: str) -> TraceStep:
        oldest_first = sorted(choices, key=lambda node: node.id)
        return TraceStep(run, question, answer, oldest_first, dict(status), praise)

    for index, frame in enumerate(frames):
        if frame.event and frame.verb == "take":
            question = "Which node leaves the frontier?"
            choices = frames[index - 1].waiting
            if trace_rules(run) == "depth":
                question = "Which node is visited next?"
                # Pruning is the student's job too, so pruned nodes stay on offer.
                choices = [node for node in status if status[node] in ("open", "pruned")]
            praise = frame.sentence
            if frames[index + 1].verb == "expand":
                praise += f" {frames[index + 1].sentence}"
            yield step(question, frame.event.nodes[0], choices, praise)
        elif frame.event and frame.verb == "keep":
            for place, node in enumerate(frame.event.result, start=1):
                question = f"Level {node.depth}: which candidate takes place {place} in the beam?"
                choices = [each for each in frame.event.nodes if status[each] == "open"]
                praise = f"{name(node)} has the best V of those left."
                if place == len(frame.event.result):
                    praise = frame.sentence
                yield step(question, node, choices, praise)
                status[node] = "kept"
        status |= frame.changes
