"""Checks of a number and of a choice. A check returns quietly, or raises Wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from tot_lab.course.feedback import Wrong
from tot_lab.course.typed import first_spelling, read_number, read_option, read_options


def expect_number(answer: Any, right: float, decimals: int = 3, mistakes: Mapping[str, float] | None = None) -> None:
    """`mistakes` maps advice to the number that its misconception gives. With `decimals=0` the answer is exact."""
    value, tolerance = read_number(answer), (10.0**-decimals if decimals else 0) + 1e-12  # rounded, or cut short
    if abs(value - right) < tolerance:
        return
    fitting = [advice for advice, number in (mistakes or {}).items() if abs(value - number) < tolerance]
    if fitting:
        raise Wrong(f"It is not {value:g}.", *causes(fitting), mistakes=fitting)
    if 0 < right <= 1 and abs(value / 100 - right) < tolerance:
        raise Wrong(f'That is 100 times too much. If you mean a percentage, write `"{value:g}%"`.')
    rounded = f"If you rounded, give {decimals} decimals." * any(value == round(right, n) for n in range(1, decimals))
    raise Wrong(f"It is not {value:g}: that is too {'high' if value > right else 'low'}.", rounded)


def expect_choice(answer: Any, right: str, objections: Mapping[str, str]) -> None:
    """`objections` has every option, with what to tell a student who chooses it wrongly."""
    choice = read_option(answer, objections)
    if choice != read_option(right, objections):
        chosen = first_spelling(choice)
        raise Wrong(f"You chose `{chosen}`. {objections[choice]}", mistakes=[f"chose {chosen} for {right}"])


def expect_choices(answer: Any, rights: Sequence[str], objections: Mapping[str, str]) -> None:
    """A choice for each of several numbered items, in order."""
    choices = read_options(answer, objections, len(rights))
    for number, (choice, right) in enumerate(zip(choices, rights), start=1):
        try:
            expect_choice(first_spelling(choice), right, objections)
        except Wrong as fault:
            raise Wrong(f"Look again at number {number}. {fault}", mistakes=fault.mistakes) from None


def causes(advice: list[str]) -> list[str]:
    return [f"{'Or' if index else 'A likely cause'}: {text}" for index, text in enumerate(advice)]
