"""Beam search over tokens: ToT-BFS's loop, with a token for a thought and a probability for V."""

import json
import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from tot_lab.errors import BadInput, require_between, require_count
from tot_lab.models.meter import metered
from tot_lab.models.model import END_TOKEN, Completion, Model, Prompt, TokenPrompt
from tot_lab.run import Run
from tot_lab.thoughts.explorer import prepare, require_model
from tot_lab.thoughts.task import Task
from tot_lab.thoughts.tree_search import last_beam

MAX_TOKENS = 100  # much further, and a probability would underflow
FEWEST_ASKED = 5  # so that beams up to this width share their calls in a cache


class Text(NamedTuple):
    tokens: tuple[str, ...]
    log_p: float

    def __str__(self) -> str:
        return "".join(self.tokens)

    def followed_by(self, token: str, log_p: float) -> "Text":
        return Text((*self.tokens, token), self.log_p + log_p)

    def probability(self) -> float:
        rounded = float(f"{math.exp(self.log_p):.12g}")  # so that equal products tie exactly
        return min(1.0, rounded)


class TokenTable(Model):
    """A made-up language model. `table` maps a text to the probabilities of its next words."""

    kind = "simulated"
    name = "a table of probabilities"

    def __init__(self, table: Mapping[str, Mapping[str, float]]) -> None:
        self.table = {_single_spaced(text): dict(row) for text, row in table.items()}
        for text, row in self.table.items():
            for word, p in row.items():
                require_between(f"The probability of {word!r} after {text!r}", p)
            total = sum(row.values())
            if abs(total - 1) > 1e-6:
                raise BadInput(
                    f"The probabilities after {text!r} add up to {total:g}, and must make 1."
                )

    def complete(self, prompt: Prompt, samples: range) -> Completion:
        """After a text that the table lacks comes the end."""
        if not isinstance(prompt, TokenPrompt):
            raise BadInput("A TokenTable gives only next tokens. Use it with token_beam.")
        row = self.table.get(_single_spaced(prompt.text), {END_TOKEN: 1})
        possible = [word for word in row if row[word] > 0]
        possible.sort(key=lambda word: -row[word])
        tokens = {}
        for word in possible[: prompt.top]:
            token = word if word == END_TOKEN else f" {word}"
            tokens[token] = math.log(row[word])
        return Completion([json.dumps(tokens)], len(prompt.text.split()), 1)


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


class _Continuation(Task):
    def __init__(self, text: str, T: int, ends: Collection[str]) -> None:
        super().__init__(Text((), 0), T, self.is_final)
        self.text = text
        self.ends = ends

    def is_final(self, state: Text) -> bool:
        if not state.tokens:
            return False
        last = state.tokens[-1]
        return last == END_TOKEN or any(end in last for end in self.ends)

    def label(self, state: Text) -> str:
        written = str(state).replace("\n", "↵")
        written = written.replace(END_TOKEN, f" {END_TOKEN}").strip()
        if written:
            return written
        return self.text[-60:] if self.text else "start"

    def answer(self, state: Text) -> str:
        return str(state).removesuffix(END_TOKEN).strip()


def token_beam(
    model: Model,
    text: str = "",
    *,
    b: int = 3,
    T: int = 20,
    ends: Collection[str] = ".",
    **caps: Any,
) -> Run:
    """The likeliest finished continuation that a beam of b finds within T tokens.

    `run.goal.V` is its probability. A sequence is finished by the model's end token, or by a token
    that holds one of `ends`.
    """
    require_model("Token beam", model)
    require_count("b", b)
    require_between("T", T, 1, MAX_TOKENS)
    task = _Continuation(str(text), T, ends)

    def generate(state: Text) -> list[Text]:
        if task.is_final(state):
            return [state]  # it stays in the race, with the same score
        following = model.next_tokens(task.text + str(state), max(b, FEWEST_ASKED))
        return [state.followed_by(token, log_p) for token, log_p in following.items()]

    def evaluate(states: list[Text]) -> list[float]:
        return [state.probability() for state in states]

    explorer = prepare("Token beam", task, None, generate, evaluate, T, b=b)
    run = explorer.run
    with metered(run, **caps):
        beam = last_beam(explorer, b)
        finished = explorer.check(beam)
        if finished:
            explorer.finish(finished)
        else:
            run.stopped_by = "T"
            run.answer = task.answer(beam[0].state)
    return run
