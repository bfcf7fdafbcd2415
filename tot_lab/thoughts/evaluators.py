"""Ways to have a model score states. Each gives a V from 0 to 1 for each state of a list."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Any

from tot_lab.errors import require_count
from tot_lab.models.model import Model
from tot_lab.models.together import together
from tot_lab.thoughts.replies import read_choice, read_scores, read_verdict
from tot_lab.thoughts.task import Evaluator, Task, prompt_for

# The paper's 20, 1 and 0.001, divided by 20.
WORTH = {"sure": 1.0, "likely": 0.05, "impossible": 0.00005}


def mean_worth(verdicts: Iterable[str | None]) -> float:
    """Unreadable verdicts are left out. With none readable the state counts as "likely"."""
    worths = [WORTH[verdict] for verdict in verdicts if verdict]
    if not worths:
        return WORTH["likely"]
    return round(fmean(worths), 12)  # rounded, so that equal verdicts tie exactly


def value_evaluator(task: Task, model: Model, samples: int = 3) -> Evaluator:
    """Judge each state alone, in one call per distinct state."""
    require_count("samples", samples)

    def value(state: Any) -> float:
        prompt = prompt_for(task, "value", state)
        verdicts = model.ask_and_read(prompt, read_verdict, samples)
        return mean_worth(verdicts)

    def evaluate(states: list[Any]) -> list[float]:
        distinct = list(dict.fromkeys(states))
        values = together(value, distinct)
        V = dict(zip(distinct, values))
        return [V[state] for state in states]

    return evaluate


def vote_evaluator(
    task: Task, model: Model, samples: int = 5, *, shuffle: bool = False
) -> Evaluator:
    """Show all the states and ask for the best. V is a state's share of the readable votes.

    With `shuffle`, each vote is a call of its own, and sees the states in another order.
    """
    require_count("samples", samples)

    def evaluate(states: list[Any]) -> list[float]:
        if len(states) < 2:
            return [1.0] * len(states)
        ask = partial(_ask_for_votes, task, model, states)
        positions = range(len(states))
        votes: list[int] = []
        if shuffle:
            for votes_of_a_call in together(ask, _shuffled_orders(states, samples)):
                votes += votes_of_a_call
        else:
            votes = ask(positions, samples)
        if not votes:
            return [1 / len(states)] * len(states)
        return [votes.count(position) / len(votes) for position in positions]

    return evaluate


def pairwise_evaluator(task: Task, model: Model) -> Evaluator:
    """One call for each pair. V is a state's share of wins. An unreadable vote is a draw."""

    def evaluate(states: list[Any]) -> list[float]:
        if len(states) < 2:
            return [1.0] * len(states)
        pairs = _pairs(len(states))
        ask = partial(_ask_for_votes, task, model, states)
        wins = [0.0] * len(states)
        for (first, second), votes in zip(pairs, together(ask, pairs)):
            if votes:
                wins[votes[0]] += 1
            else:
                wins[first] += 0.5
                wins[second] += 0.5
        rivals = len(states) - 1
        return [won / rivals for won in wins]

    return evaluate


def score_evaluator(task: Task, model: Model) -> Evaluator:
    """One call marks every state out of 10. An unreadable mark becomes the mean of the others."""

    def evaluate(states: list[Any]) -> list[float]:
        if not states:
            return []
        prompt = prompt_for(task, "scores", tuple(states))
        (marks,) = model.ask_and_read(prompt, lambda reply: read_scores(reply, len(states)))
        readable = [mark for mark in marks if mark is not None]
        usual = fmean(readable) if readable else 5
        filled_in = [usual if mark is None else mark for mark in marks]
        return [mark / 10 for mark in filled_in]

    return evaluate


def _ask_for_votes(
    task: Task, model: Model, states: list[Any], order: Sequence[int], samples: int = 1
) -> list[int]:
    """Show the states in this order. Return the readable votes, as positions in `states`."""
    shown = tuple(states[position] for position in order)
    prompt = prompt_for(task, "vote", shown)
    choices = model.ask_and_read(prompt, lambda reply: read_choice(reply, len(shown)), samples)
    return [order[choice] for choice in choices if choice is not None]


def _pairs(count: int) -> list[tuple[int, int]]:
    """Every pair of positions. Each position comes first in about half of its pairs."""
    pairs = []
    for i, j in combinations(range(count), 2):
        if (i + j) % 2 == 1:
            pairs.append((i, j))
        else:
            pairs.append((j, i))
    return pairs


def _shuffled_orders(states: list[Any], count: int) -> list[list[int]]:
    """Shuffle once, then rotate by one for each vote. So each state gets each position evenly."""
    seed = str([str(state) for state in states])
    order = Random(seed).sample(range(len(states)), len(states))
    orders = []
    for _ in range(count):
        orders.append(order)
        order = order[1:] + order[:1]
    return orders
