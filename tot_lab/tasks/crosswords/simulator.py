"""A stand-in solver. Its rates are round numbers that we chose, and were fitted to nothing."""

from functools import cache
from random import Random
from typing import Any

from tot_lab.models.model import Prompt
from tot_lab.storage import read_json
from tot_lab.tasks.crosswords.board import (
    BLANK,
    PUZZLES_FILE,
    SIZE,
    SLOTS,
    Board,
    Entry,
    fits,
    read_key,
    word_at,
)
from tot_lab.tasks.crosswords.replies import CONFIDENCE
from tot_lab.tasks.stand_in import COURSE_PRIORITY, StandIn

UNKNOWN = 0.7  # the share of clues that it cannot solve with no letters
PER_LETTER = 0.6  # each letter on the board multiplies that share by this
GUESSES = 0.5  # how often it offers a wrong word for a clue that it cannot solve, if one fits
DOUBTS_RIGHT = 0.04  # how often the judge says "impossible" of an entry whose letters are right
CATCHES_WRONG = 0.5  # and of an entry with a wrong letter
_CONFIDENCE_IF_RIGHT = (3, 4, 2, 1)  # a weight for each word of CONFIDENCE
_CONFIDENCE_IF_WRONG = (1, 3, 4, 2)


@cache
def _words_that_fit(pattern: str) -> list[str]:
    return [word for word in _vocabulary() if fits(word, pattern)]


@cache
def _vocabulary() -> list[str]:
    """The words of the course's puzzles."""
    words: set[str] = set()
    for _, solution in read_json(PUZZLES_FILE):
        key = read_key(solution)
        words.update(word_at(slot, key) for slot in SLOTS)
    return sorted(words)


class CrosswordStandIn(StandIn):
    """Its mistakes stick to a clue and its letters, so asking again does not fix them."""

    roles = ("propose", "sample", "value")
    priority = COURSE_PRIORITY

    def plays(self, state: Any) -> bool:
        return isinstance(state, Board | Entry)

    def is_shown(self, prompt: Prompt) -> bool:
        if isinstance(prompt.state, Entry):
            return prompt.state.clue in prompt.text
        return any(clue in prompt.text for clue in prompt.state.clues)

    def reply(self, prompt: Prompt, dice: Random) -> str:
        if isinstance(prompt.state, Entry):
            return self._verdict(prompt.state)
        lines = []
        for slot, entry in prompt.state.entries.items():
            if BLANK not in entry.pattern:
                continue
            offer = self._offer(entry)
            if offer:
                lines.append(f"{slot}. {offer}")
        if not lines:
            return "I see no word."
        if prompt.role == "sample":
            lines = dice.sample(lines, 1)
        return "\n".join(lines)

    def _offer(self, entry: Entry) -> str | None:
        dice = self.dice("offer", entry)
        letters = SIZE - entry.pattern.count(BLANK)
        chance_unknown = UNKNOWN * PER_LETTER**letters * self.generator_errors
        is_known = self.dice("clue", entry.clue).random() >= chance_unknown
        if is_known and fits(entry.answer, entry.pattern):
            words = [entry.answer]
            weights = _CONFIDENCE_IF_RIGHT
        else:
            words = [word for word in _words_that_fit(entry.pattern) if word != entry.answer]
            weights = _CONFIDENCE_IF_WRONG
            if not words or dice.random() >= GUESSES:
                return None
        word = dice.choice(words)
        (confidence,) = dice.choices(CONFIDENCE, weights)
        return f"{word} ({confidence})"

    def _verdict(self, entry: Entry) -> str:
        luck = self.dice("judge", entry).random()
        if fits(entry.answer, entry.pattern):
            errs = luck < DOUBTS_RIGHT * self.judge_errors
            return "impossible" if errs else "sure"
        errs = luck < (1 - CATCHES_WRONG) * self.judge_errors
        return "likely" if errs else "impossible"
