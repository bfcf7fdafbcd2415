"""A prompt and a sample count go in; texts and usage come out."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from tot_lab.errors import BadInput, require_count
from tot_lab.models.meter import Cost, current_meter
from tot_lab.models.together import current_turn
from tot_lab.run import Call

MAX_SAMPLES = 10_000
END_TOKEN = "<end>"
Reading = TypeVar("Reading")


@dataclass(frozen=True)
class Prompt:
    """A real model sees only the text. The role and the state let a simulator answer, and label the call."""

    text: str
    role: str  # such as propose, sample, value, vote, io or cot
    state: Any  # for a vote or for scores, the tuple of candidates
    task: Any = field(default=None, kw_only=True, compare=False, repr=False)  # brings its stand-in


@dataclass(frozen=True)
class TokenPrompt(Prompt):
    """Its one reply is JSON: the `top` likeliest next tokens, each with its log-probability."""

    top: int


class Completion(NamedTuple):
    texts: list[str]
    prompt_tokens: int
    completion_tokens: int
    requests: int = 1
    thinking: tuple[str, ...] = ()  # for each text, if any has some
    remarks: dict[str, int] | None = None  # as in Call


class Usage(NamedTuple):
    requests: int
    read: int  # tokens
    written: int


class Model(ABC):
    """A back end gives its name, its kind and `complete`."""

    name: str
    kind: Literal["simulated", "recorded", "live"]
    prices: tuple[float, float] | None = None  # dollars per million tokens read and written
    is_vetted = False  # its replies are the kit's own, so a program in one may run without confinement

    @abstractmethod
    def complete(self, prompt: Prompt, samples: range) -> Completion:
        """One text for each sample number."""

    def worst_case(self, prompt: Prompt, samples: range) -> Usage:
        """The most that `complete` can use. A model that costs nothing to ask can simply try."""
        completion = self.complete(prompt, samples)
        return Usage(completion.requests, completion.prompt_tokens, completion.completion_tokens)

    def ask(self, prompt: Prompt, n: int = 1) -> list[str]:
        """n replies, in one call. Inside a search the call goes on its bill."""
        return self._call(prompt, n).replies

    def ask_and_read(self, prompt: Prompt, read: Callable[[str], Reading], n: int = 1) -> list[Reading]:
        """`read` applied to each reply. On the bill, None, [] and a list with a None in it count as unreadable."""
        call = self._call(prompt, n)
        readings = [read(reply) for reply in call.replies]
        call.unreadable = sum(r is None or (isinstance(r, list) and (not r or None in r)) for r in readings)
        return readings

    def next_tokens(self, text: str, top: int = 10) -> dict[str, float]:
        """The likeliest tokens to follow this plain text, with their natural log-probabilities."""
        require_count("top", top)
        return json.loads(self._call(TokenPrompt(text, "tokens", text, top), 1).replies[0])

    def _call(self, prompt: Prompt, n: int) -> Call:
        if not isinstance(prompt, Prompt):
            raise BadInput('A model takes a Prompt, as in tl.Prompt(text, role="propose", state=state).')
        require_count("The number of samples", n)
        if n > MAX_SAMPLES:
            raise BadInput(f"One call may ask for at most {MAX_SAMPLES:,} samples; this one asks for {n:,}.")
        meter, about = current_meter(), str(prompt.state)
        if meter.caps.dollars < math.inf and self.prices is None:
            raise BadInput(f"max_dollars needs the prices of the {self}: load it with prices=(to read, to write).")
        samples, call = meter.next_samples((prompt.role, about), n), None

        def most() -> Cost:
            if self.kind == "simulated" and meter.caps.tokens == meter.caps.dollars == math.inf:
                return Cost(calls=1)
            requests, read, written = self.worst_case(prompt, samples)
            return Cost(requests, read + written, self._dollars(read, written) or 0)

        set_aside = meter.admit(most)
        try:
            texts, read, written, requests, thinking, remarks = self.complete(prompt, samples)
            call = Call(repr(self), prompt.role, about, prompt.text, texts, read, written, requests=requests)
            call.dollars, call.thinking, call.remarks = self._dollars(read, written), list(thinking), remarks or {}
        finally:
            meter.settle(set_aside, call)
        current_turn().calls.append(call)
        return call

    def _dollars(self, read: int, written: int) -> float | None:
        return (read * self.prices[0] + written * self.prices[1]) / 1e6 if self.prices else None

    def __repr__(self) -> str:
        return f"{self.kind} model ({self.name})"
