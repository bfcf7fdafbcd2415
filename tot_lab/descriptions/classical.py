"""The five classical searches."""

from tot_lab.descriptions.description import Description, Listing
from tot_lab.run import Run

_REPEATS = {("keep_repeats", True): "keeping repeats"}
_REOPENING = {("reopens", False): "no reopening"}
_MISTAKES_OF_ALL = (
    "children reversed",
    "ties to the newer",
    "ties by name",
    "seen on generation",
    "stale entries listed",
    "path for order",
    "goal test on generation",
)


def _pseudocode(run: Run) -> Listing:
    description = CLASSICAL[run.algorithm]
    seen = "seen at no greater cost" if description.reopens(run) else "seen"
    if run.settings["keep_repeats"]:
        skipping = []
        adding = "  add its children"
    else:
        skipping = [("skip", f"  if its state was {seen}: skip it")]
        adding = f"  add its children not yet {seen}"
    return [
        ("start", "frontier ← [start]"),
        ("budget", "while the frontier is not empty:"),
        ("take", f"  take the node with {description.prefers}"),
        *skipping,
        ("solved", "  if it is a goal: return its path"),
        ("expand", adding),
        ("exhausted", "return failure"),
    ]


CLASSICAL = {
    "BFS": Description(
        "classical",
        _pseudocode,
        prefers="the smallest depth",
        scores="",
        ordered_by="",
        variants=_REPEATS,
        mistakes=("stack for queue", *_MISTAKES_OF_ALL),
    ),
    "DFS": Description(
        "classical",
        _pseudocode,
        prefers="the greatest depth",
        scores="",
        ordered_by="",
        variants=_REPEATS,
        mistakes=("queue for stack", *_MISTAKES_OF_ALL),
    ),
    "UCS": Description(
        "classical",
        _pseudocode,
        prefers="the lowest g",
        scores="g",
        ordered_by="g",
        variants=_REPEATS | _REOPENING,
        mistakes=("costs ignored", "last step for g", *_MISTAKES_OF_ALL),
    ),
    "Greedy": Description(
        "classical",
        _pseudocode,
        prefers="the lowest h",
        scores="h",
        ordered_by="h",
        variants=_REPEATS,
        mistakes=("g added to h", "g without h", *_MISTAKES_OF_ALL),
    ),
    "A*": Description(
        "classical",
        _pseudocode,
        prefers="the lowest f = g + h",
        scores="ghf",
        ordered_by="f",
        may_reopen=True,
        variants=_REPEATS | _REOPENING,
        mistakes=(
            "h without g",
            "last step for g",
            "h summed along the path",
            "no reopening",
            "g without h",
            *_MISTAKES_OF_ALL,
        ),
    ),
}
