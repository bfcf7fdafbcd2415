"""Read a model's steps. We check the arithmetic, and work out for ourselves what is left."""

import re
from collections.abc import Iterator
from fractions import Fraction

from tot_lab.tasks.game24.rules import Hand, Move, make_move
from tot_lab.thoughts.replies import plain_text

_SPELLINGS = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in [
        (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1/\2)"),
        (r"\\left|\\right|\\boxed|\\[()\[\],;! ]|[${}~]|(?<=\d)\.\.\.", ""),
        (r"\\times|\\cdot|\\\*|[×✕✖·⋅∗]|(?<=[\d)])\s?x(?=\s?[-\d(])", "*"),
        (r"\\div|[÷⁄∕]", "/"),
        (r"[−–—]", "-"),
        (r"\\approx|[≈≅]|=>|->|→|\bequals\b", "="),
        (r"(?<==)\s*(?:approx\w*\.?|about|roughly|=)", ""),
        (r"[^\S\n]+", " "),
    ]
]
_LIST_MARKER = re.compile(r"^ ?(?:step ?\d+ ?[:.)-]|\d+[.)] )", re.I | re.M)
_NUMBER = r"-?\d{1,40}(?:\.\d{1,40}|/0?[1-9]\d{0,40})?"
_OPERAND = rf"\( ?{_NUMBER} ?\)|{_NUMBER}"
_WORKING = r"(?:[\d (]{1,20}[-+*/][-+*/\d .()]{1,20}=)?"  # as in 6 / (2/3) = 6 * 3/2 = 9
_STEP = re.compile(
    rf"(?<![\d./])({_OPERAND}) ?([-+*/]) ?({_OPERAND})\)? ?"
    rf"={_WORKING} ?({_OPERAND})(?!\d)"
)
_PART_OF_MORE = re.compile(r"[\d)] ?[-+*/%^] ?\(*$")


def plain_maths(reply: str) -> str:
    """The reply with each operator in its one plain spelling."""
    text = plain_text(reply)
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return _LIST_MARKER.sub("", text)


def read_steps(reply: str, hand: Hand) -> list[Hand]:
    """The distinct hands that the reply's legal steps lead to, in its order."""
    hands = []
    for step in written_steps(reply):
        move = _legal_move(hand, *step)
        if move:
            hands.append(hand.after(move))
    return list(dict.fromkeys(hands))


def read_chain(reply: str, hand: Hand) -> list[Hand]:
    """The hands along the reply's steps, one after another, up to the first illegal step."""
    chain = []
    for step in written_steps(reply):
        move = _legal_move(hand, *step)
        if move is None:
            break
        hand = hand.after(move)
        chain.append(hand)
    return chain


def written_steps(reply: str) -> Iterator[tuple[str, ...]]:
    """The operand, sign, operand and result of each equation with two operands, right or wrong."""
    text = plain_maths(reply)
    for match in _STEP.finditer(text):
        start = match.start()
        if match[1].startswith("-"):  # this minus may join the step to a longer sum
            start += 1
        just_before = text[max(0, start - 8) : start]
        if not _PART_OF_MORE.search(just_before):
            yield tuple(part.strip("( )") for part in match.groups())


def _legal_move(hand: Hand, a: str, sign: str, b: str, result: str) -> Move | None:
    rest = list(hand)
    operands = []
    for written in (a, b):
        number = _number_meant(written, rest)
        if number is None:
            return None
        rest.remove(number)
        operands.append(number)
    move = make_move(operands[0], sign, operands[1])
    if move is None or _rounds_to(move.result, result):
        return move
    # The result may follow from rounded operands: 2.67 * 9 = 24.03 means 8/3 * 9 = 24.
    as_written = make_move(Fraction(a), sign, Fraction(b))
    if as_written and _rounds_to(as_written.result, result):
        return move
    return None


def _number_meant(written: str, numbers: list[Fraction]) -> Fraction | None:
    """The one of the numbers that is written here, exactly or rounded."""
    exact = Fraction(written)
    if exact in numbers:
        return exact
    for number in numbers:
        if _rounds_to(number, written):
            return number
    return None


def _rounds_to(number: Fraction, written: str) -> bool:
    """A decimal may be rounded or cut short. Whole numbers and fractions must be exact."""
    decimals = len(written.partition(".")[2])
    if not decimals or number.denominator == 1:
        return number == Fraction(written)
    return abs(number - Fraction(written)) < Fraction(1, 10**decimals)
