"""Checks of a number and of a choice. A check returns quietly, or raises Wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from tot_lab.course.feedback import Wrong
from tot_lab.course.typed import first_spelling, read_number, read_option, read_options


def expect_number(
    answer: Any, right: float, decimals: int = 3, mistakes: Mapping[str, float] | None = None
) -> None:
    """`mistakes` maps advice to the number that its misconception gives.

    With `decimals=0` the answer is exact.
    """
    value = read_number(answer)
    tolerance = 1e-12
    if decimals:
        tolerance += 10.0**-decimals  # the answer may be rounded, or cut short

    def is_near(a: float, b: float) -> bool:
        return abs(a - b) < tolerance

    if is_near(value, right):
        return
    fitting = [advice for advice, number in (mistakes or {}).items() if is_near(value, number)]
    if fitting:
        raise Wrong(f"It is not {value:g}.", *causes(fitting), mistakes=fitting)
    if 0 < right <= 1 and is_near(value / 100, right):
        raise Wrong(f'That is 100 times too much. If you mean a percentage, write `"{value:g}%"`.')
    direction = "high" if value > right else "low"
    message = f"It is not {value:g}: that is too {direction}."
    if any(value == round(right, fewer) for fewer in range(1, decimals)):
        raise Wrong(message, f"If you rounded, give {decimals} decimals.")
    raise Wrong(message)


def expect_choice(answer: Any, right: str, objections: Mapping[str, str]) -> None:
    """`objections` has every option, with what to tell a student who chooses it wrongly."""
    choice = read_option(answer, objections)
    if choice != read_option(right, objections):
        chosen = first_spelling(choice)
        message = f"You chose `{chosen}`. {objections[choice]}"
        raise Wrong(message, mistakes=[f"chose {chosen} for {right}"])


def expect_choices(answer: Any, rights: Sequence[str], objections: Mapping[str, str]) -> None:
    """A choice for each of several numbered items, in order."""
    choices = read_options(answer, objections, len(rights))
    for number, (choice, right) in enumerate(zip(choices, rights), start=1):
        try:
            expect_choice(first_spelling(choice), right, objections)
        except Wrong as fault:
            message = f"Look again at number {number}. {fault}"
            raise Wrong(message, mistakes=fault.mistakes) from None


def causes(advice: list[str]) -> list[str]:
    paragraphs: list[str] = []
    for text in advice:
        opening = "Or" if paragraphs else "A likely cause"
        paragraphs.append(f"{opening}: {text}")
    return paragraphs
