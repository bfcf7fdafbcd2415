"""Find a run's description by the name of its algorithm, and add descriptions from outside."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tot_lab.descriptions.chains import CHAINS
from tot_lab.descriptions.classical import CLASSICAL
from tot_lab.descriptions.description import Description, Listing
from tot_lab.descriptions.searches import SEARCHES
from tot_lab.descriptions.strangers import stranger, watched_loop
from tot_lab.errors import BadInput
from tot_lab.run import Run

FIELDS = ("node", "nodes", "result", "detail", "depth", "g", "h", "f", "V")
MARKS = ("open", "done", "kept", "pruned", "merged", "stale", "wrong")

_BUILT_IN = CLASSICAL | SEARCHES | CHAINS
_added: dict[str, dict[str, Any]] = {}  # by name: how each differs from a stranger


def description_of(run: Run) -> Description:
    if run.watched_code:  # its name is its function's, which may be any name
        return watched_loop(run)
    if run.algorithm in _BUILT_IN:
        return _BUILT_IN[run.algorithm]
    return replace(stranger(run), **_added.get(run.algorithm, {}))


def describe_algorithm(
    name: str,
    pseudocode: Listing,
    wording: Mapping[str, str] | None = None,
    marks: Mapping[str, str] | None = None,
) -> None:
    """Tell the player how to show each `Run(name)`, for a search of your own.

    `pseudocode` is a list of (verbs, line). The line lights up at each event with one of its verbs.
    `wording` gives a verb's sentence, with fields such as {node}, {result}, {detail} and {g}.
    `marks` says what a verb's nodes become, such as "pruned".
    """
    if name in _BUILT_IN:
        raise BadInput(f"{name} is one of the course's own algorithms. Choose another name.")
    lines = list(pseudocode)
    wording = dict(wording or {})
    marks = dict(marks or {})
    for line in lines:
        _require_line(line)
    for verb, sentence in wording.items():
        _require_sentence(verb, sentence)
    for verb, mark in marks.items():
        if mark not in MARKS:
            raise BadInput(f"The mark for {verb!r} is {mark!r}. Choose from {', '.join(MARKS)}.")
    _added[name] = {"pseudocode": lines, "wording": wording, "marks": marks}


def _require_line(line: Any) -> None:
    is_pair = isinstance(line, tuple | list) and len(line) == 2
    if not is_pair or not all(isinstance(part, str) for part in line):
        raise BadInput(
            f'A line of pseudocode is a pair, as in ("take", "visit the node"); got {line!r}.'
        )


def _require_sentence(verb: str, sentence: Any) -> None:
    try:
        sentence.format_map(dict.fromkeys(FIELDS, ""))
    except (AttributeError, LookupError, ValueError):
        fields = ", ".join(f"{{{name}}}" for name in FIELDS)
        raise BadInput(
            f"The wording for {verb!r} must be text, and its only fields may be {fields}; "
            f"got {sentence!r}."
        ) from None
