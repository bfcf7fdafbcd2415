"""Two writing tasks. Code cannot tell if a story is good, but it can check the brief."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from tot_lab.errors import BadInput, require_count
from tot_lab.models.model import Model
from tot_lab.tasks.writing.drafts import Draft, uses
from tot_lab.tasks.writing.simulator import WritingStandIn
from tot_lab.thoughts.evaluators import vote_evaluator
from tot_lab.thoughts.generators import sample_generator
from tot_lab.thoughts.replies import plain_text, read_list
from tot_lab.thoughts.task import Evaluator, Generator, Task

_PREAMBLE = re.compile(
    r"\A(?:\s*(?:sure|okay|certainly|here(?:'s| is| are))\b[^\n]*:\s*\n"  # "Sure, here it is:"
    r"|\W*(?:draft|story|plan|beat) ?\d*:)+",  # "Draft 2:"
    re.I,
)
_SENTENCE_BREAK = re.compile(
    r"(?<!\bM[rs]\.)(?<!Mrs\.|\WDr\.)(?<!^Dr\.)"  # not after a title
    r'(?<=[.!?])"? (?=["A-Z])'
)


class Writing(Task):
    stand_in = WritingStandIn
    start: Draft
    is_in_beats = False  # whether each thought is one sentence of the story

    def __init__(self, topic: str, words: str | Iterable[str], T: int) -> None:
        if not isinstance(topic, str) or not topic.strip():
            raise BadInput(f'A topic is text, such as "a lighthouse keeper"; got {topic!r}.')
        self.topic = " ".join(topic.split())
        if isinstance(words, str):
            words = re.findall(r"[^\s,;]+", words)
        self.words = tuple(dict.fromkeys(map(str, words)))

        def is_solved(draft: Draft) -> bool:
            return len(draft.parts) >= T and not self.faults(draft)

        super().__init__(Draft((), self), T, is_solved)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.topic!r}, {' '.join(self.words)!r})"

    def text(self, draft: Draft) -> str:
        """The part of the draft that has to meet the brief."""
        raise NotImplementedError

    def ask(self, earlier: tuple[str, ...]) -> str:
        """The request for the thought that follows these."""
        raise NotImplementedError

    def missing(self, draft: Draft) -> list[str]:
        return [word for word in self.words if not uses(self.text(draft), word)]

    def faults(self, draft: Draft) -> list[str]:
        return [f'Use the word "{word}".' for word in self.missing(draft)]

    def score(self, draft: Draft) -> float:
        """The share of the constraints that it meets."""
        return 1 - len(self.faults(draft)) / max(len(self.words), 1)

    def feedback(self, state: Draft) -> str | None:
        faults = self.faults(state)
        return " ".join(faults) if faults else None

    def generator(self, model: Model | None) -> Generator | None:
        return sample_generator(self, model, k=3) if model else None

    def evaluator(self, model: Model | None) -> Evaluator | None:
        return vote_evaluator(self, model, shuffle=True) if model else None

    def label(self, state: Draft) -> str:
        return state.parts[-1] if state.parts else self.topic

    def answer(self, state: Draft) -> str:
        return self.text(state)

    def prompt(self, role: str, state: Any = None) -> str:
        if role in ("vote", "scores"):
            return self._comparison_prompt(role, state)
        draft = state or self.start
        brief = self._must_use()
        if role == "value":
            intro = f"This was written for a story about {self.topic}.{brief}"
            ask = "Will this make a good story? End with one word: sure, likely or impossible."
            return f"{intro}\n\n{self.text(draft)}\n\n{ask}"
        ask_next = self.ask(draft.parts)
        retell = f"Tell this story about {self.topic} in one short paragraph.{brief}"
        prompts = {
            "sample": ask_next,
            "refine": self.ask(draft.parts[:-1]),
            "propose": f"{ask_next}\nGive three different versions, as a numbered list.",
            "synthesis": f"{retell}\n\n{draft}",
        }
        if role not in prompts:
            roles = ", ".join(prompts)
            raise BadInput(
                f"There is no {role!r} prompt. The roles are {roles}, value, vote and scores."
            )
        return prompts[role]

    def _comparison_prompt(self, role: str, drafts: Sequence[Draft]) -> str:
        intro = f"These were written for a story about {self.topic}.{self._must_use()}"
        choices = []
        for number, draft in enumerate(drafts, start=1):
            choices.append(f"Choice {number}: {self.text(draft)}")
        if role == "vote":
            ask = 'Which choice is best? Reply with "Best choice:" and its number.'
        else:
            ask = (
                f"Mark each of the {len(drafts)} choices out of 10. "
                "Reply with only a JSON list of the marks."
            )
        return "\n\n".join([intro, "\n".join(choices), ask])

    def read_steps(self, reply: str, state: Draft | None = None) -> list[Draft]:
        parts = (state or self.start).parts
        thoughts = dict.fromkeys(self._thoughts(reply, len(parts)))
        return [Draft((*parts, thought), self) for thought in thoughts if thought]

    def read_revision(self, reply: str, state: Draft) -> list[Draft]:
        return self.read_steps(reply, Draft(state.parts[:-1], self))

    def _thoughts(self, reply: str, earlier: int) -> list[str]:
        """The whole reply is one thought."""
        words = _without_preamble(reply).split()
        return [" ".join(words)]

    def _must_use(self) -> str:
        if not self.words:
            return ""
        return f" It must use the words {', '.join(self.words)}."


class Outline(Writing):
    """A story in T beats, of one sentence each. Between them they must use all the `words`."""

    is_in_beats = True

    def __init__(self, topic: str, words: str | Iterable[str] = (), T: int = 4) -> None:
        require_count("T", T)
        super().__init__(topic, words, T)

    def text(self, draft: Draft) -> str:
        if len(draft.parts) > self.T:  # the part after the last beat is the synthesis
            return draft.parts[-1]
        return " ".join(draft.parts)

    def ask(self, earlier: tuple[str, ...]) -> str:
        lines = [f"We are writing a story about {self.topic}, in {self.T} sentences."]
        if earlier:
            lines.append(f"The story so far: {' '.join(earlier)}")
            which = "last" if len(earlier) == self.T - 1 else "next"
        else:
            which = "first"
        request = f"Write only the {which} sentence. Keep it short"
        unused = ", ".join(self.missing(Draft(earlier, self)))
        if unused:
            request += f", and use some of these words: {unused}"
        lines.append(f"{request}.")
        return "\n".join(lines)

    def _thoughts(self, reply: str, earlier: int) -> list[str]:
        """The first sentence of each item, since a model that is asked for one often goes on."""
        if earlier >= self.T:
            return super()._thoughts(reply, earlier)
        items = read_list(_without_preamble(reply))
        return [_first_sentence(item) for item in items]


class Story(Writing):
    """A story of at most `length` words that uses all the `words`.

    With `plan`, there are two thoughts: a plan, and then the story.
    """

    def __init__(
        self, topic: str, words: str | Iterable[str] = (), length: int = 60, plan: bool = False
    ) -> None:
        require_count("length", length)
        self.length = length
        super().__init__(topic, words, T=2 if plan else 1)

    def text(self, draft: Draft) -> str:
        return draft.parts[-1] if draft.parts else ""

    def ask(self, earlier: tuple[str, ...]) -> str:
        if len(earlier) < self.T - 1:
            request = f"Plan a very short story about {self.topic}, in one sentence."
        else:
            request = f"Write a story about {self.topic}, in at most {self.length} words."
            if self.T == 2:
                request = f"Plan: {earlier[0]}\n\nFollow that plan, in new words. {request}"
        return request + self._must_use()

    def faults(self, draft: Draft) -> list[str]:
        faults = super().faults(draft)
        length = len(self.text(draft).split())
        if length > self.length:
            faults.append(f"Cut it from {length} words to {self.length}.")
        return faults

    def score(self, draft: Draft) -> float:
        return 1 - len(self.faults(draft)) / (len(self.words) + 1)


def _without_preamble(reply: str) -> str:
    return _PREAMBLE.sub("", plain_text(reply))


def _first_sentence(text: str) -> str:
    sentences = _SENTENCE_BREAK.split(text)
    return sentences[0].strip('"')
