"""Click-to-trace: the student picks each next node and is told at once."""

from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element

from tot_lab.descriptions.registry import description_of
from tot_lab.errors import BadInput
from tot_lab.mistakes import ADVICE, Mistake, mistaken_traces
from tot_lab.run import Node, Run
from tot_lab.thoughts.thought_tree import ThoughtTree
from tot_lab.views.narration import last_status, narrate
from tot_lab.views.state_graph import GraphDrawer, is_drawable
from tot_lab.views.svg import MARKS, markup, still_picture
from tot_lab.views.trace_steps import TraceStep, conventions, trace_rules, trace_steps
from tot_lab.views.tree import draw_tree, whole_tree
from tot_lab.views.view import ScriptedView
from tot_lab.views.wording import scores, title

MAX_TRACED_NODES = 150
# Where one state has several nodes, it shows the status that comes last in this list.
_STATUSES = ["stale", "merged", "pruned", "done", "open", "kept", "wrong", "path"]


def trace(run: Run, *, show_scores: bool = True) -> "Trace":
    """Trace this run by hand. With `show_scores=False` the student also works out each g and f."""
    if not isinstance(run, Run) or trace_rules(run) is None:
        raise BadInput(
            "trace takes the run of a classical search, a beam or ToT-DFS, "
            "as in tl.trace(tl.bfs(problem)). A loop of your own must keep the best states."
        )
    if len(run.nodes) > MAX_TRACED_NODES:
        raise BadInput(
            f"This run has {len(run.nodes):,} nodes; "
            f"a trace by hand can have at most {MAX_TRACED_NODES}."
        )
    return Trace(run, show_scores)


class Trace(ScriptedView):
    """With `answer_name`, it writes the line for an answer cell.

    Without its `tutor`, it only records the clicks, and its data holds no answer.
    """

    scripts = ("stage.js", "trace.js")
    invitation = "Run this cell to click through it."

    def __init__(
        self, run: Run, show_scores: bool, answer_name: str = "", tutor: bool = True
    ) -> None:
        self.run = run
        self.show_scores = show_scores
        self.answer_name = answer_name
        self.has_tutor = tutor
        self.title = f"Trace {title(run)} by hand"
        self.graph = None
        self.tree = run
        # Where the whole problem is drawn, a click lands on a state. Otherwise it lands on a node.
        self.state_ids: dict[Any, int] = {}
        if is_drawable(run.problem):
            self.graph = GraphDrawer(run.problem, with_h=run.root.h is not None)
            self.state_ids = self.graph.ids
        elif isinstance(run.problem, ThoughtTree):
            self.tree = whole_tree(run)
            self.state_ids = {node.state: node.id for node in self.tree.nodes}

    @cached_property
    def data(self) -> dict[str, Any]:
        run = self.run
        data: dict[str, Any] = {
            "title": " · ".join([self.title, *run.models]),
            "conventions": conventions(run),
            "drawing": markup(self.drawing()),
            "marks": MARKS,
            "answerName": self.answer_name,
            "unreached": "unseen" if self.state_ids else "hidden",
        }
        if not self.has_tutor:
            states = [(str(state), str(target)) for state, target in self.state_ids.items()]
            data["states"] = sorted(states)
            return data
        frames = narrate(run)
        mistakes = mistaken_traces(run)
        steps = list(trace_steps(run))
        given = len(run.order) - len(steps)  # a beam's root is not picked
        data["turns"] = [
            self._step_data(step, run.order[: given + index], mistakes)
            for index, step in enumerate(steps)
        ]
        ending = self._by_target(last_status(frames))
        data["end"] = {"status": ending, "sentence": frames[-1].sentence}
        return data

    def picture(self) -> str:
        return still_picture(self.drawing(), [" · ".join([self.title, *self.run.models])])

    def __repr__(self) -> str:
        return f"<{self.title}>"

    def drawing(self) -> Element:
        if self.graph:
            return self.graph.draw(self.run.heuristic)
        shown = self.tree.nodes
        if not self.state_ids:
            shown = [node for node in shown if node.depth <= 1]
        return draw_tree(self.tree, self.tree.nodes, dict.fromkeys(shown, "unseen"))

    def _target(self, node: Node) -> str:
        """The id of what is clicked to pick this node."""
        return str(self.state_ids[node.state] if self.state_ids else node.id)

    def _by_target(self, status: dict[Node, str]) -> dict[str, str]:
        nodes = sorted(status, key=lambda node: _STATUSES.index(status[node]))
        return {self._target(node): status[node] for node in nodes}

    def _step_data(
        self, step: TraceStep, so_far: list[Any], mistakes: list[Mistake]
    ) -> dict[str, Any]:
        undecided = {node: "open" for node in step.choices if step.status[node] == "pruned"}
        waiting = "Frontier" if self.run.has_path_costs else "Candidates"
        return {
            "question": step.question,
            "heading": f"{waiting}, oldest first",
            "answer": self._target(step.answer),
            "label": step.answer.label,
            "praise": step.praise,
            "reasons": self._reasons(step),
            "diagnoses": self._diagnoses(step, so_far, mistakes),
            "status": self._by_target(step.status | undecided),
            "choices": [self._choice_data(step, node) for node in step.choices],
        }

    def _reasons(self, step: TraceStep) -> dict[str, str]:
        """Why each thing in the picture is a wrong pick."""
        if self.state_ids:
            return {str(id): step.why_not(str(state)) for state, id in self.state_ids.items()}
        reasons = {str(node.id): step.why_not(node.label) for node in step.status}
        for node in step.choices:
            if step.status[node] != "stale":
                reasons[str(node.id)] = step.why_not_entry(node)
        return reasons

    def _diagnoses(
        self, step: TraceStep, so_far: list[Any], mistakes: list[Mistake]
    ) -> dict[str, list[str]]:
        """For each wrong pick, the misconceptions that would lead to it from here."""
        diagnoses: dict[str, list[str]] = {}
        for name, order in mistakes:
            if len(order) <= len(so_far) or order[: len(so_far)] != so_far:
                continue
            pick = order[len(so_far)]
            advice = diagnoses.setdefault(str(self.state_ids[pick]), [])
            if pick != step.answer.state and ADVICE[name] not in advice:
                advice.append(ADVICE[name])
        return diagnoses

    def _choice_data(self, step: TraceStep, node: Node) -> dict[str, Any]:
        return {
            "target": self._target(node),
            "label": node.label,
            "note": self._note(step, node),
            "stale": step.status[node] == "stale",
            "reason": None if node is step.answer else step.why_not_entry(node),
        }

    def _note(self, step: TraceStep, node: Node) -> str:
        parts = []
        if node.parent and (self.run.has_path_costs or step.twins(node)):
            parts.append(step.way_to(node))
        if self.show_scores:
            letters = description_of(self.run).scores.replace("f", "")  # the student adds g and h
            known = scores(node)
            parts += [f"{letter} {known[letter]}" for letter in letters if letter in known]
        return ", ".join(parts)
