"""All that the player will show of one run. The browser only switches between the frames."""

from copy import copy
from textwrap import wrap
from typing import Any

from tot_lab.bill import count, itemise
from tot_lab.descriptions.registry import description_of
from tot_lab.run import Node, Run
from tot_lab.views.board import draw_board
from tot_lab.views.folding import drawable, unfolded
from tot_lab.views.narration import last_status, narrate, narrator_of
from tot_lab.views.narration.narrator import Frame
from tot_lab.views.node_calls import calls_by_node, shown_of_call
from tot_lab.views.svg import markup, still_picture
from tot_lab.views.tree import draw_tree
from tot_lab.views.wording import scores, title

MOST_WAITING = 40  # entries listed beside the tree
MOST_UNFOLDED_LEAVES = 9  # a tree with more starts out folded


class Film:
    def __init__(self, run: Run, compact: bool, truth: bool) -> None:
        self.run = run
        self.truth = truth
        self.description = description_of(run)
        self.nodes, last_id = drawable(run)
        self.drawn = set(self.nodes)
        self.frames = narrate(run, last_id)

        # The nodes of each drawing. Folded, a tree ends with those that the search went on with.
        self.nodes_in = {"all": self.nodes}
        folded = unfolded(run, self.nodes)
        with_truth = unfolded(run, self.nodes, with_winnable=True)
        if len(folded) < len(self.nodes):
            self.nodes_in["folded"] = folded
        if len(folded) < len(with_truth):
            self.nodes_in["truth"] = with_truth
        status = last_status(self.frames)
        self.drawings = {
            name: draw_tree(run, nodes, status, compact=compact)
            for name, nodes in self.nodes_in.items()
        }
        leaves = self.drawn - {node.parent for node in self.nodes}
        self.starts_folded = "folded" in self.drawings and len(leaves) > MOST_UNFOLDED_LEAVES

    def picture(self) -> str:
        drawing = copy(self.drawings[self._opening_drawing()])
        if self.truth:
            drawing.attrib = drawing.attrib | {"class": "tl-drawing tl-truth"}
        ending = self.frames[-1]
        heading = " · ".join([title(self.run), *self.run.models])
        letters_in_a_line = max(50, int(drawing.attrib["width"]) // 8)
        caption = wrap(heading, letters_in_a_line) + wrap(ending.sentence, letters_in_a_line)
        tree = still_picture(drawing, caption)
        if ending.focus.board:
            return f"{still_picture(draw_board(ending.focus.board), [])} {tree}"
        return tree

    def data(self) -> dict[str, Any]:
        run = self.run
        listing = self.description.listing(run)
        frames = zip(self.frames, self._lines(), self._bills())
        return {
            "title": title(run),
            "models": run.models,
            "code": [text for _, text in listing],
            "drawings": {name: markup(drawing) for name, drawing in self.drawings.items()},
            "unfolded": {
                name: [node.id for node in nodes]
                for name, nodes in self.nodes_in.items()
                if name != "all"
            },
            "board": markup(draw_board(run.root.board)) if run.root.board else None,
            "words": narrator_of(run).words,
            "startsFolded": self.starts_folded,
            "undrawn": len(run.nodes) - len(self.nodes),
            "chipScore": self.description.ordered_by,
            "nodes": self._node_data(),
            "calls": [shown_of_call(call) for call in run.calls],
            "frames": [self._frame_data(*parts) for parts in frames],
        }

    def _opening_drawing(self) -> str:
        if not self.starts_folded:
            return "all"
        return "truth" if self.truth and "truth" in self.drawings else "folded"

    def _node_data(self) -> dict[str, dict[str, Any]]:
        calls_of = calls_by_node(self.run, self.frames)
        scored_at = self._steps_that_give_a_value()
        return {
            str(node.id): {
                "label": node.label,
                "thought": node.thought,
                "depth": node.depth,
                "parents": [parent.id for parent in node.parents if parent in self.drawn],
                "scores": scores(node),
                "board": node.board,
                "scoredAt": scored_at.get(node.id, 0),
                "winnable": node.winnable,
                "calls": calls_of.get(node, []),
            }
            for node in self.nodes
        }

    def _steps_that_give_a_value(self) -> dict[int, int]:
        steps: dict[int, int] = {}
        for step, frame in enumerate(self.frames):
            for node_id in self._scored(frame):
                steps.setdefault(node_id, step)
        return steps

    def _frame_data(self, frame: Frame, line: int | None, bill: str) -> dict[str, Any]:
        return {
            "line": line,
            "sentence": frame.sentence,
            "truth": frame.truth,
            "focus": frame.focus.id if frame.focus in self.drawn else 0,
            "changes": self._by_id(frame.changes),
            "scored": self._scored(frame),
            "values": self._by_id(frame.values),
            "heading": frame.heading,
            "waiting": [node.id for node in frame.waiting[:MOST_WAITING]],
            "waitingCount": len(frame.waiting),
            "bill": bill,
        }

    def _scored(self, frame: Frame) -> list[int]:
        nodes = frame.event.nodes if frame.event and frame.verb == "score" else frame.values
        return [node.id for node in nodes if node in self.drawn]

    def _by_id(self, texts: dict[Node, str]) -> list[tuple[int, str]]:
        return [(node.id, text) for node, text in texts.items() if node in self.drawn]

    def _lines(self) -> list[int | None]:
        """For each frame, the line of the listing that is lit."""
        code = self.run.watched_code
        if code and code.lines:
            told = code.line_of_event[: len(self.frames) - 2]
            return [0, *told, None]
        line_of_verb: dict[str, int] = {}
        for index, (verbs, _) in enumerate(self.description.listing(self.run)):
            line_of_verb |= dict.fromkeys(verbs.split(), index)
        return [line_of_verb.get(frame.verb) for frame in self.frames]

    def _bills(self) -> list[str]:
        """For each frame, what has been spent by then. With no model, that is the expansions."""
        run = self.run
        steps = self.frames[:-1]
        if run.calls:
            totals = {frame.calls for frame in steps}
            bill_after = {calls: str(itemise(run.calls[:calls])) for calls in totals}
            return [bill_after[frame.calls] for frame in steps] + [str(run.bill)]
        bills = []
        expansions = 0
        for frame in steps:
            if frame.verb == "expand":
                expansions += 1
            bills.append(count(expansions, "expansion"))
        in_all = sum(event.verb == "expand" for event in run.events)
        return [*bills, count(in_all, "expansion")]
