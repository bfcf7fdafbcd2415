"""Answers as people type them."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, MappingView, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

from tot_lab.course.feedback import Wrong, quoted

MAX_CHARACTERS = 5_000
_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?"
_NUMBER = re.compile(
    rf"(?:[a-z_ ]{{1,20}}[=≈:]|[≈~>]|about|above|line|step|depth)? ?[$€£]? ?({_DECIMAL})"
    rf"(?: ?(?:/|(?:out )?of) ?({_DECIMAL}))? ?(%|[a-z$€£ ]*)\.?"
)
_SCALES = {"%": 100, "percent": 100, "per cent": 100, "cent": 100, "cents": 100}


def plain(answer: Any) -> str:
    """In lower case, with single spaces."""
    text = unicodedata.normalize("NFKC", str(answer)).replace("−", "-").replace("⁄", "/")
    if len(text) > MAX_CHARACTERS:
        raise Wrong(f"This answer is over {MAX_CHARACTERS:,} characters long, which is far more than it needs.")
    return " ".join(text.casefold().split())


def read_number(answer: Any) -> float:
    """From 0.648, "0,648", "64.8%", "81/125" or "$1,240.50"."""
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if isinstance(answer, list) and len(answer) == 1:
        return read_number(answer[0])
    if isinstance(answer, Real | Decimal) and not isinstance(answer, bool) and abs(answer) < 1e300:  # type: ignore[operator]
        return float(answer)
    if isinstance(answer, str):
        text = plain(answer)
        in_thousands = re.search(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])", text)
        match = _NUMBER.fullmatch(text.replace(",", "" if in_thousands else "."))
        if match and float(match[2] or 1) and math.isfinite(float(match[1])):
            return float(Fraction(match[1]) / Fraction(match[2] or 1) / _SCALES.get(match[3].strip(), 1))
    comma = " Python reads a comma between digits as making a pair: use a point." * isinstance(answer, tuple)
    raise Wrong(f'{quoted(answer)} is not one number. Use digits, as in `3`, `0.25`, `"25%"` or `"1/4"`.{comma}')


def read_numbers(answer: Any) -> list[float]:
    """From a list, or from "0.6, 70%"."""
    if isinstance(answer, str):
        return [read_number(word) for word in re.findall(rf"{_DECIMAL}(?: ?/ ?\d+| ?%)?", plain(answer))]
    return [read_number(item) for item in answer] if _is_collection(answer) else [read_number(answer)]


def read_names(answer: Any, names: Collection[str]) -> list[str]:
    """From "A B C", "a, b, c", "A -> B -> C", "ABC", "1. A 2. B" or lists of these, in order."""
    if _is_collection(answer) and not isinstance(answer, Mapping):
        return [name for item in answer for name in read_names(item, names)]
    if not isinstance(answer, str):
        raise Wrong(f'{quoted(answer)} is not a list of states. Write their names in quotes, like `"A B C"`.')
    known, read = {plain(name): name for name in names}, []
    text = re.sub(r"\b(?:step|level) ?\d+|\b\d+[.):]|\b(?:then|and)\b", " ", plain(answer))
    for word in re.findall(r"[^\W_]+", text):
        parts = [word] if word in known else list(word)
        if unknown := [part for part in parts if part not in known]:
            stranger = unknown[0] if len(word) == 1 else word
            raise Wrong(f"There is no state `{stranger.upper()}` here. The states are {', '.join(sorted(names))}.")
        read += [known[part] for part in parts]
    return read


def read_table(answer: Any, names: Collection[str]) -> dict[str, float]:
    """From {"A": 3}, or "A = 3, h(b): 4.5". The name of an edge, "SA", may also be "S->A" or ("S", "A")."""
    if isinstance(answer, str):
        pairs = re.findall(rf"([^\d=:;]*[a-z][^\d=:;]*?)[=: ]+({_DECIMAL}(?:/\d+)?)", plain(answer).replace("h(", "("))
    else:
        pairs = list(answer.items()) if isinstance(answer, Mapping) else []
    if not pairs:
        raise Wrong(f'{quoted(answer)} gives no values. Write them like `{{"{min(names)}": 3}}`.')
    known, table = {plain(name): name for name in names}, {}
    for key, value in pairs:
        if (name := re.sub(r"[\W_]|\band\b", "", plain(key))) not in known:
            raise Wrong(f"There is no `{name.upper()}` here. Choose from {', '.join(sorted(names))}.")
        table[known[name]] = value if isinstance(value, float) and value == math.inf else read_number(value)
    return table


def read_option(answer: Any, options: Collection[str]) -> str:
    """The one option that the answer names. An option may list its spellings, as in "BFS | breadth-first"."""
    named = set(read_options(answer, options))
    if len(named) != 1:
        raise Wrong(f"{quoted(answer)} does not name one option. {_menu(options)}")
    return named.pop()


def read_options(answer: Any, options: Collection[str], count: int | None = None) -> list[str]:
    """The options that the answer names, in order: from "vote, value", a list, or a dict from task to option."""
    choices = _named_options(answer, options)
    if count is not None and len(choices) != count:
        read = ", ".join(f"`{first_spelling(choice)}`" for choice in choices) or "none"
        raise Wrong(f"Give {count} choices, one for each item, in order. These could be read: {read}.")
    return choices


def _named_options(answer: Any, options: Collection[str]) -> list[str]:
    if isinstance(answer, Mapping):
        answer = [answer[key] for key in sorted(answer, key=plain)]
    if _is_collection(answer):
        return [option for item in answer for option in _named_options(item, options)]
    meaning = {_words(spelling): option for option in options for spelling in option.split("|")}
    any_spelling = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, sorted(meaning, key=len, reverse=True)))})(?!\S)")
    words = _words(answer)
    if not any_spelling.search(words) or re.search(r"\b(not|no)\b", any_spelling.sub("", words)):
        raise Wrong(f"{quoted(answer)} does not name an option. {_menu(options)}")
    return [meaning[spelling] for spelling in any_spelling.findall(words)]


def as_list(result: Any) -> Any:
    """A tuple, a deque, an array or a view of a dict, as a list. Anything else stays as it is."""
    if hasattr(type(result), "tolist"):
        return result.tolist()
    if isinstance(result, Sequence | MappingView) and not isinstance(result, str | bytes):
        return list(result)  # type: ignore[arg-type]
    return result


def first_spelling(option: str) -> str:
    return option.split("|")[0].strip()


def _menu(options: Collection[str]) -> str:
    return "Choose from " + ", ".join(f'`"{first_spelling(option)}"`' for option in sorted(options)) + "."


def _words(text: Any) -> str:
    return " ".join(re.findall(r"[^\W_]+\*?", plain(text)))


def _is_collection(answer: Any) -> bool:
    return isinstance(answer, Collection) and not isinstance(answer, str | bytes)
