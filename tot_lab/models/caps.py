"""The three things that a search may be limited in: calls, tokens and dollars."""

import math
from typing import Any, NamedTuple

from tot_lab.errors import BadInput, require_between, require_count

MAX_CALLS = 2_000


class Cost(NamedTuple):
    calls: float = 0
    tokens: float = 0
    dollars: float = 0

    def plus(self, other: "Cost") -> "Cost":
        return Cost(
            self.calls + other.calls,
            self.tokens + other.tokens,
            self.dollars + other.dollars,
        )


class OutOfBudget(BaseException):
    """Ends a search early.

    It is not an Exception, so `except Exception` in a student's retry loop cannot catch it.
    """

    def __init__(self, cap: str, meter: Any = None) -> None:
        super().__init__(cap)
        self.cap = cap  # its name, such as "max_calls"
        self.meter = meter  # whose cap it is; None if the search raised this itself


def read_caps(algorithm: str, options: dict[str, Any]) -> Cost:
    """From the keyword arguments that a search did not use itself."""
    unknown = options.keys() - {"max_calls", "max_tokens", "max_dollars"}
    if unknown:
        raise BadInput(
            f"{algorithm} has no option {min(unknown)!r}. "
            "Its caps are max_calls, max_tokens, max_dollars."
        )
    calls = options.get("max_calls", MAX_CALLS)
    tokens = options.get("max_tokens", math.inf)
    dollars = options.get("max_dollars", math.inf)
    require_count("max_calls", calls, least=0)
    require_between("max_tokens", tokens, 0, math.inf)
    require_between("max_dollars", dollars, 0, math.inf)
    return Cost(calls, tokens, dollars)
