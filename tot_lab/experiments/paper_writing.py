"""The paper's creative-writing log: for each prompt, a vote on plans and then one on passages."""

from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from tot_lab.bill import Call
from tot_lab.errors import BadInput
from tot_lab.experiments.paper_files import MODEL, NO_PROMPT
from tot_lab.run import Run


class _Level(NamedTuple):
    brief: str
    texts: list[str]  # each without the text of its parent
    votes: list[int]
    kept: int  # the winner's position


def is_writing_log(entries: Any) -> bool:
    """The same code wrote the Game of 24 tree log, whose inputs hold no letter."""
    try:
        first_input = entries[0]["steps"][0]["x"]
        return any(map(str.isalpha, first_input))
    except (LookupError, TypeError):
        return False


def writing_figures(entries: list[Any], path: Path) -> dict[str, Any]:
    ballots = []
    for levels in _read_searches(entries, path):
        ballots += [level.votes for level in levels]
    by_position = [sum(votes) for votes in zip_longest(*ballots, fillvalue=0)]
    return {"log": "writing", "puzzles": len(entries), "votes_by_position": by_position}


def writing_runs(entries: list[Any], path: Path) -> list[Run]:
    """No check can pass a story, so the one that won the vote counts as the goal."""
    return [_run(levels) for levels in _read_searches(entries, path)]


def _run(levels: list[_Level]) -> Run:
    run = Run("ToT-BFS", {"b": 1, "T": len(levels)})
    node = run.add(levels[0].brief)
    for level in levels:
        run.calls.append(Call(MODEL, "sample", node.label, NO_PROMPT, level.texts))
        children = [run.add(" ".join(text.split()), node) for text in level.texts]
        run.expand(node, children)
        run.calls.append(_vote_call(level.votes))
        total = max(sum(level.votes), 1)
        run.score(children, [count / total for count in level.votes])
        node = children[level.kept]
        run.record("keep", children, [node])
    return run.finish(node, node.state)


def _vote_call(votes: list[int]) -> Call:
    replies = []
    for number, count in enumerate(votes, start=1):
        replies += [f"[the log keeps only the vote: {number}]"] * count
    return Call(MODEL, "vote", "", NO_PROMPT, replies)


def _read_searches(entries: list[Any], path: Path) -> list[list[_Level]]:
    try:
        return [_read_levels(entry["steps"]) for entry in entries]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise BadInput(f"{path} is not a whole writing log ({cause}).") from None


def _read_levels(steps: list[dict[str, Any]]) -> list[_Level]:
    first = _read_level(steps[0])  # a search with no steps is an error
    return [first] + [_read_level(step) for step in steps[1:]]


def _read_level(step: dict[str, Any]) -> _Level:
    (parent,) = step["ys"]
    texts = step["new_ys"]
    # Each vote becomes a reply, so a huge count in a damaged log must not fill the memory.
    votes = [min(int(count), 1000) for count, _ in zip(step["values"], texts, strict=True)]
    kept = texts.index(step["select_new_ys"][0])
    brief = step["x"].strip()
    return _Level(brief, [text.removeprefix(parent) for text in texts], votes, kept)
