"""Tell the methods that do not search among steps."""

from tot_lab.run import Event, Run, ranked
from tot_lab.views.narration.narrator import Frame, Narrator
from tot_lab.views.svg import clipped
from tot_lab.views.wording import name


class ChainNarrator(Narrator):
    heading = "Answers"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.waiting = []

    def on_expand(self, event: Event) -> Frame:
        (node,) = event.nodes
        (child,) = event.result
        frame = Frame("expand", "", child, {node: "done", child: "open"})
        if child.thought == "answer":
            self.waiting.append(child)
            frame.sentence = f"The reply answers {name(child)}."
            if child.state is None:
                frame.sentence = "The reply gives no answer."
            return frame
        step = child.thought or "a step"
        frame.sentence = f"The reply goes on with {step}, which leaves {name(child)}."
        if node.winnable and child.winnable is False:
            frame.truth = "No answer can be reached from here."
        return frame

    def on_score(self, event: Event) -> Frame:
        self.heading = "Answers, commonest first"
        self.waiting = ranked(event.nodes)
        sentence = "Count the votes: V is the share of the replies that give this answer."
        return Frame("score", sentence, self.waiting[0])

    def on_keep(self, event: Event) -> Frame:
        return self.selection(event, f"Take the commonest answer, {name(event.result[0])}.", "kept")

    def failure(self) -> str:
        if any(node.winnable for node in self.waiting):
            return "The commonest answer is wrong: a right one was outvoted."
        if len(self.waiting) == 1 and self.run.answer:
            return "The answer is wrong."
        return "No right answer was given."


class LoopNarrator(Narrator):
    """The model writes, something is said about it, and the model writes again."""

    heading = "Written so far"
    words = {"done": "an earlier step"}

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.waiting = []

    def on_expand(self, event: Event) -> Frame:
        (node,) = event.nodes
        if not event.result:
            return Frame("expand", "The reply holds nothing that can be read.", node)
        (child,) = event.result
        self.waiting.append(child)
        sentence = f"The model writes {name(child)}."
        if child.thought:
            sentence = f'To "{clipped(child.thought)}" the model answers {name(child)}.'
        return Frame("expand", sentence, child, {node: "done", child: "open"})

    def failure(self) -> str:
        return "It ends with no answer that passes the check."
