"""Check a paper log against the exact oracle."""

from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

from tot_lab.experiments.judges import pairwise_accuracy
from tot_lab.experiments.paper_crosswords import crossword_figures, is_crossword_log
from tot_lab.experiments.paper_logs import (
    Candidate,
    Level,
    Log,
    LoggedPuzzle,
    game24_log,
    last_line,
)
from tot_lab.experiments.paper_writing import is_writing_log, writing_figures
from tot_lab.storage import read_json
from tot_lab.tasks.game24.oracle import winnable
from tot_lab.tasks.game24.rules import Hand


def audit_log(path: str | Path) -> dict[str, Any]:
    entries = read_json(path)
    if is_crossword_log(entries):
        return crossword_figures(entries, Path(path))
    if is_writing_log(entries):
        return writing_figures(entries, Path(path))

    log = game24_log(entries, path)
    figures: dict[str, Any] = {"log": log.method, "puzzles": len(log.puzzles)}
    if log.method == "tot":
        figures |= _tree_figures(log)
    else:
        figures |= _sample_figures(log)
    figures["dollars"] = _total_dollars(log)
    return figures


def judged_states(log: Log) -> dict[Hand, Candidate]:
    """For each hand that the judge was shown, the first candidate that got a readable verdict."""
    judged: dict[Hand, Candidate] = {}
    for puzzle in log.puzzles:
        for depth, level in enumerate(puzzle.levels[: puzzle.game.T], start=1):
            numbers_left = len(puzzle.game.start) - depth
            for candidate in level.candidates:
                hand = candidate.claimed
                if not hand or hand != candidate.hand:
                    continue  # the judge was shown other numbers than were really left
                if candidate.value > 0 and len(hand) == numbers_left:
                    judged.setdefault(hand, candidate)
    return judged


def _total_dollars(log: Log) -> float | None:
    """None unless the log gives the cost of every puzzle."""
    costs = [puzzle.dollars for puzzle in log.puzzles if puzzle.dollars is not None]
    if len(costs) < len(log.puzzles):
        return None
    return round(sum(costs), 2)


def _sample_figures(log: Log) -> dict[str, Any]:
    right_counts = [_count_right(puzzle) for puzzle in log.puzzles]
    figures: dict[str, Any] = {
        "samples": sum(len(puzzle.replies) for puzzle in log.puzzles),
        "correct_samples": sum(right_counts),
        "solved_any": sum(count > 0 for count in right_counts),
        "solved_vote": sum(_vote_is_right(puzzle) for puzzle in log.puzzles),
        "hands_from_marks": sum(puzzle.hand_from_marks for puzzle in log.puzzles),
    }
    if log.method == "cot":
        figures["dead_after_one_step"] = round(_share_dead_after_one_step(log), 3)
    return figures


def _count_right(puzzle: LoggedPuzzle) -> int:
    return sum(puzzle.is_right(reply) for reply in puzzle.replies)


def _vote_is_right(puzzle: LoggedPuzzle) -> bool:
    if not puzzle.replies:
        return False
    votes = Counter(last_line(reply) for reply in puzzle.replies)
    winner, _ = votes.most_common(1)[0]
    return puzzle.is_right(winner)


def _share_dead_after_one_step(log: Log) -> float:
    is_dead = []
    for puzzle in log.puzzles:
        for reply in puzzle.replies:
            chain = puzzle.game.read_chain(reply)
            is_dead.append(not chain or not winnable(chain[0]))
    return fmean(is_dead)


def _tree_figures(log: Log) -> dict[str, Any]:
    lost = [puzzle for puzzle in log.puzzles if _count_right(puzzle) == 0]
    causes = Counter(_cause_of_loss(puzzle) for puzzle in lost)
    answered = [puzzle for puzzle in log.puzzles if puzzle.replies]
    return {
        "solved_any": len(log.puzzles) - len(lost),
        "solved_top": sum(puzzle.is_right(puzzle.replies[0]) for puzzle in answered),
        "tied_at_first_cut": sum(_ties_at_the_cut(puzzle.levels[0]) for puzzle in log.puzzles),
        "losses": dict(causes.most_common()),
        "judge": _judge_table(judged_states(log)),
    }


def _ties_at_the_cut(level: Level) -> bool:
    """Whether a candidate was dropped that had the same value as the last one kept."""
    dropped = [candidate for candidate in level.candidates if candidate not in level.kept]
    return any(candidate.value == level.kept[-1].value for candidate in dropped)


def _any_winnable(candidates: list[Candidate]) -> bool:
    return any(candidate.hand and winnable(candidate.hand) for candidate in candidates)


def _cause_of_loss(puzzle: LoggedPuzzle) -> str:
    for step, level in enumerate(puzzle.levels[: puzzle.game.T], start=1):
        if not _any_winnable(level.candidates):
            return "no winning move proposed"
        if not _any_winnable(level.kept):
            rightly_written = [each for each in level.candidates if each.claimed == each.hand]
            if not _any_winnable(rightly_written):
                return "winning move proposed with the wrong numbers left"
            return f"dropped by the evaluator at step {step}"
    return "reached 24 but wrote a wrong expression"


def _judge_table(judged: dict[Hand, Candidate]) -> list[dict[str, Any]]:
    """Over the states whose three verdicts were all readable."""
    rows = []
    for size in (3, 2):
        groups: dict[bool, list[Candidate]] = {True: [], False: []}  # by whether 24 is in reach
        rivals = []
        for hand, candidate in judged.items():
            if len(hand) == size and None not in candidate.verdicts:
                can_win = winnable(hand)
                groups[can_win].append(candidate)
                rivals.append((candidate.value, can_win))
        if not groups[True] or not groups[False]:
            continue

        # As one problem, so that each good state is paired with each bad one, from any puzzle.
        accuracy = pairwise_accuracy([rivals]).accuracy
        for can_win, group in groups.items():
            row: dict[str, Any] = {"numbers_left": size, "can_reach_24": can_win}
            row |= _verdict_figures(group)
            row["pairwise_accuracy"] = round(accuracy, 2)
            rows.append(row)
    return rows


def _verdict_figures(group: list[Candidate]) -> dict[str, float]:
    """Each verdict's share, and the share of states whose three verdicts are the same."""
    counts: Counter[str | None] = Counter()
    for candidate in group:
        counts.update(candidate.verdicts)
    figures: dict[str, float] = {"states": len(group)}
    for verdict in ("sure", "likely", "impossible"):
        figures[verdict] = round(counts[verdict] / counts.total(), 2)
    agreements = [len(set(candidate.verdicts)) == 1 for candidate in group]
    figures["all_agree"] = round(fmean(agreements), 2)
    return figures
