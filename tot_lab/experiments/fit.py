"""Fit the simulator's rates to what GPT-4 did in single calls. No search's success rate is used.

Remake tot_lab/tasks/game24/rates.json with `python -m tot_lab.experiments.fit`.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from tot_lab.errors import BadInput
from tot_lab.experiments.audit import judged_states
from tot_lab.experiments.paper_files import HOW_TO_GET, find_log
from tot_lab.experiments.paper_logs import Candidate, Log, LoggedPuzzle, last_line, read_log
from tot_lab.tasks.game24.answers import moves_in
from tot_lab.tasks.game24.habits import KINDS, kind_of, options, situation
from tot_lab.tasks.game24.oracle import winnable
from tot_lab.tasks.game24.rules import Hand, Move
from tot_lab.tasks.game24.simulator import RATES_FILE, VERDICTS

SIZES = (4, 3, 2)  # how many numbers a hand has before each move
INDEPENDENT = 1000  # the concentration of draws that agree no more often than by chance


def fit() -> dict[str, Any]:
    logs = {}
    for method in ("tot", "cot", "io"):
        path = find_log(method)
        if path is None:
            raise BadInput(f"The fit needs the paper's logs. {HOW_TO_GET}")
        logs[method] = read_log(path)
    rates = {
        "propose": _fit_proposer(logs["tot"]),
        "value": _fit_judge(logs["tot"]),
        "cot": _fit_chains(logs["cot"]),
        "io": _fit_chains(logs["io"]),
    }
    return _rounded(rates)


def _fit_proposer(log: Log) -> dict[str, Any]:
    """How often each kind of legal move is offered, and where in the list.

    The place matters because ties go to the older node.
    """
    offered: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    places = defaultdict(list)  # by kind of move: 0 is the top of the list, and 1 is the bottom
    for hand, moves in _proposals(log):
        for option in options(hand):
            name = situation(len(hand), option.wins)
            offered[name][option.kind].append(option.move in moves)
        for position, move in enumerate(moves):
            places[kind_of(move)].append((position + 0.5) / len(moves))

    offer_rates = {}
    for name in sorted(offered):
        offer_rates[name] = {kind: _rate(offered[name][kind]) for kind in KINDS}
    mean_place = {kind: fmean(places[kind]) for kind in KINDS}
    squares = []
    for kind in KINDS:
        squares += [(place - mean_place[kind]) ** 2 for place in places[kind]]
    return {"offered": offer_rates, "place": mean_place, "place_spread": math.sqrt(fmean(squares))}


def _proposals(log: Log) -> Iterator[tuple[Hand, list[Move]]]:
    """Each hand that the proposer was shown, with the legal moves that it offered."""
    for puzzle in log.puzzles:
        for level in puzzle.levels[:3]:
            for parent in level.parents:
                is_root = not parent.line
                # Otherwise the model was shown other numbers than were really left.
                if parent.hand and (is_root or parent.claimed == parent.hand):
                    yield parent.hand, _distinct_moves(parent.children)


def _distinct_moves(candidates: list[Candidate]) -> list[Move]:
    moves = []
    for candidate in candidates:
        if candidate.hand and candidate.hand.move:
            moves.append(_canonical(candidate.hand.move))
    return list(dict.fromkeys(moves))


def _fit_judge(log: Log) -> dict[str, Any]:
    groups = defaultdict(list)  # by situation: the verdicts on each state
    for hand, candidate in judged_states(log).items():
        groups[situation(len(hand), winnable(hand))].append(Counter(candidate.verdicts))
    rates = {}
    for name, states in sorted(groups.items()):
        if len(states) == 1:
            continue  # the hand "24" is a single state, and the judge is sure of it
        totals = sum(states, Counter())
        shares = [(totals[verdict] + 0.01) / (totals.total() + 0.04) for verdict in VERDICTS]
        concentration = _concentration((verdicts, shares) for verdicts in states)
        rates[name] = {"shares": shares, "concentration": concentration}
    return rates


def _fit_chains(log: Log) -> dict[str, Any]:
    """At each step a chain either slips, and is lost, or picks a move at random.

    A move's weight is that of its kind, times a pull if the move keeps 24 in reach.
    """
    chosen: dict[Hand, Counter[Move]] = defaultdict(Counter)
    slips = defaultdict(list)  # by situation: whether the chain had no legal next step
    miscopies = []  # for each chain that reached 24, whether its answer is wrong
    bluffs = []  # for each of the other chains, whether it gave an answer anyway
    for puzzle in log.puzzles:
        for reply in puzzle.replies:
            answer = puzzle.game.read_answer(last_line(reply))
            hands = _hands_along(puzzle, reply if log.method == "cot" else _steps_of(answer))
            for hand, following in zip(hands, [*hands[1:], None]):
                if len(hand) > 1:
                    slips[situation(len(hand), winnable(hand))].append(following is None)
                if following and following.move:
                    chosen[hand][_canonical(following.move)] += 1
            if puzzle.game.is_solved(hands[-1]):
                miscopies.append(not puzzle.is_right(reply))
            else:
                bluffs.append(answer is not None)
    slips[situation(4, False)] = slips[situation(4, True)]  # every logged puzzle can be won

    log_weights = _fit_choice(chosen)
    weights = np.exp(log_weights)
    pulls = weights[len(KINDS) :]
    starts = [hand for hand in chosen if len(hand) == 4]
    first_steps = [(chosen[hand], softmax(_features(hand) @ log_weights)) for hand in starts]
    return {
        "weight": dict(zip(KINDS, weights)),
        "pull": {str(size): pull for size, pull in zip(SIZES, pulls)},
        "concentration": _concentration(first_steps),
        "slip": {name: _rate(slips[name]) for name in sorted(slips)},
        "miscopy": _rate(miscopies),
        "bluff": _rate(bluffs),
    }


def _hands_along(puzzle: LoggedPuzzle, steps: str) -> list[Hand]:
    return [puzzle.game.start, *puzzle.game.read_chain(steps)]


def _steps_of(answer: str | None) -> str:
    """An IO reply has no steps, so its expression is written out as a chain."""
    if not answer:
        return ""
    return "\n".join(str(move) for move in moves_in(answer))


def _features(hand: Hand) -> Any:
    """A row for each legal move: its kind, and at which size of hand it keeps 24 in reach."""
    rows = []
    for option in options(hand):
        is_of_kind = [option.kind == kind for kind in KINDS]
        wins_at_size = [option.wins and len(hand) == size for size in SIZES]
        rows.append(is_of_kind + wins_at_size)
    return np.array(rows, dtype=float)


def _fit_choice(chosen: dict[Hand, Counter[Move]]) -> Any:
    """Maximum likelihood for a multinomial logit. A small ridge penalty fixes its free scale."""
    cases = []
    for hand, times_chosen in chosen.items():
        counts = np.array([times_chosen[option.move] for option in options(hand)])
        cases.append((_features(hand), counts))

    def loss_and_gradient(weights: Any) -> tuple[float, Any]:
        loss = weights @ weights / 200
        gradient = weights / 100
        for features, counts in cases:
            scores = features @ weights
            log_chances = scores - logsumexp(scores)
            expected_counts = counts.sum() * np.exp(log_chances)
            loss -= counts @ log_chances
            gradient -= (counts - expected_counts) @ features
        return loss, gradient

    first_guess = np.zeros(len(KINDS) + len(SIZES))
    return minimize(loss_and_gradient, first_guess, jac=True, method="BFGS").x


def _concentration(states: Iterable[tuple[Counter[Any], Sequence[float]]]) -> float:
    """How independent the draws for one state are, from how often two of them agree.

    Each state is the counts of its draws, and their mean chances p. Under a Dirichlet with mean p
    and concentration α, two draws agree with chance (1 + α Σp²) / (1 + α).
    """
    observed = []
    expected = []
    for counts, chances in states:
        draws = counts.total()
        if draws > 1:
            agreeing_pairs = sum(n * (n - 1) for n in counts.values())
            observed.append(agreeing_pairs / (draws * (draws - 1)))
            expected.append(sum(p * p for p in chances))
    agreement = fmean(observed)
    by_chance = fmean(expected)
    if agreement <= by_chance:
        return INDEPENDENT
    return (1 - agreement) / (agreement - by_chance)


def _canonical(move: Move) -> Move:
    """9 + 4 is the same move as 4 + 9."""
    if move.sign in "+*" and move.a > move.b:
        return move._replace(a=move.b, b=move.a)
    return move


def _rate(outcomes: list[bool]) -> float:
    """With Jeffreys' prior, so that a few outcomes never give exactly 0 or 1."""
    return (sum(outcomes) + 0.5) / (len(outcomes) + 1)


def _rounded(rates: Any) -> Any:
    if isinstance(rates, dict):
        return {name: _rounded(value) for name, value in rates.items()}
    if isinstance(rates, list):
        return [_rounded(value) for value in rates]
    return float(f"{rates:.3g}")


if __name__ == "__main__":
    RATES_FILE.write_text(json.dumps(fit(), indent=1) + "\n", encoding="utf-8")
