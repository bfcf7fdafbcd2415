"""The board, and the ten entries that lie on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

PUZZLES_FILE = Path(__file__).with_name("puzzles.json")  # a language model wrote the clues
SIZE = 5
BLANK = "_"
# h1 to h5 run across and v1 to v5 down. Each has its squares, counted row by row.
SLOTS = {f"h{row + 1}": range(row * SIZE, (row + 1) * SIZE) for row in range(SIZE)}
SLOTS |= {f"v{column + 1}": range(column, SIZE * SIZE, SIZE) for column in range(SIZE)}


class Entry(NamedTuple):
    clue: str
    pattern: str  # such as "S__RF"
    answer: str  # for the simulator; no prompt shows it

    def __str__(self) -> str:
        return f"{self.clue}: {' '.join(self.pattern)}"


@dataclass(frozen=True)
class Board:
    """Boards with the same letters are equal, however they came about."""

    letters: str
    clues: tuple[str, ...] = field(compare=False)
    key: str = field(compare=False)
    move: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return " ".join(self.rows)

    @property
    def rows(self) -> tuple[str, ...]:
        return tuple(self.letters[start : start + SIZE] for start in range(0, SIZE * SIZE, SIZE))

    @property
    def entries(self) -> dict[str, Entry]:
        entries = {}
        for slot, clue in zip(SLOTS, self.clues):
            entries[slot] = Entry(clue, word_at(slot, self.letters), word_at(slot, self.key))
        return entries

    def written(self, slot: str, word: str) -> "Board | None":
        """None unless the word fits the letters that are there, and adds to them."""
        word = word.upper()
        pattern = word_at(slot, self.letters)
        if BLANK not in pattern or not fits(word, pattern):
            return None
        letters = list(self.letters)
        for square, letter in zip(SLOTS[slot], word):
            letters[square] = letter
        return Board("".join(letters), self.clues, self.key, f"{slot} {word}")


def read_key(solution: str | Sequence[str]) -> str:
    """A solution's letters, row by row, in capitals and with nothing between them."""
    return re.sub(r"[\s/,]", "", "".join(solution)).upper()


def word_at(slot: str, letters: str) -> str:
    squares = SLOTS[slot]
    return letters[squares.start : squares.stop : squares.step]


def fits(word: str, pattern: str) -> bool:
    if len(word) != SIZE:
        return False
    return all(known in (BLANK, letter) for letter, known in zip(word, pattern))
