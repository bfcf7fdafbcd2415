"""Phrases that several messages share."""

from collections.abc import Sequence


def some(names: Sequence[str]) -> str:
    """The first three, and how many more there are."""
    first = ", ".join(names[:3])
    return f"{first} and {len(names) - 3} more" if len(names) > 3 else first
