"""GPT-4's logged searches and samples as Runs, for the player."""

import re
from pathlib import Path
from typing import Any

from tot_lab.bill import Call
from tot_lab.experiments.paper_crosswords import crossword_runs, is_crossword_log
from tot_lab.experiments.paper_files import HOW_TO_GET, LOGS, MODEL, NO_PROMPT, find_log
from tot_lab.experiments.paper_logs import (
    BEST_LOGGED_VALUE,
    Candidate,
    Level,
    LoggedPuzzle,
    game24_log,
    last_line,
)
from tot_lab.experiments.paper_writing import is_writing_log, writing_runs
from tot_lab.run import Node, Run
from tot_lab.storage import read_json
from tot_lab.thoughts.chains import add_chains, take_a_right_one
from tot_lab.thoughts.explorer import add_thought, new_run


def paper_log(log: str = "tot") -> list[Any]:
    """A log's JSON, as its authors saved it.

    It takes the same names as `paper_runs`, and is also empty if the logs are not on this machine.
    """
    path = _path(log)
    return read_json(path) if path else []


def paper_runs(log: str | Path = "tot") -> list[Run]:
    """One Run for each puzzle of a log.

    `log` is "tot", "cot", "io", "crosswords", "crosswords-no-prune", "writing" or a path.
    If the paper's logs are not on this machine, prints how to get them and returns an empty list.
    """
    path = _path(log)
    if path is None:
        return []
    entries = read_json(path)
    if is_crossword_log(entries):
        return crossword_runs(entries, Path(path))
    if is_writing_log(entries):
        return writing_runs(entries, Path(path))
    logged = game24_log(entries, path)
    runs = []
    for puzzle in logged.puzzles:
        run = _tree(puzzle) if logged.method == "tot" else _samples(puzzle, logged.method)
        if puzzle.tokens is not None and puzzle.dollars is not None:
            run.logged_total = (puzzle.tokens, puzzle.dollars)
        runs.append(run)
    return runs


def _path(log: str | Path) -> str | Path | None:
    path = find_log(str(log)) if log in LOGS else log
    if path is None:
        print(f"The paper's GPT-4 logs are not on this machine. {HOW_TO_GET}")
    return path


def _samples(puzzle: LoggedPuzzle, role: str) -> Run:
    game = puzzle.game
    run = new_run("Best-of-N", game, n=len(puzzle.replies))
    answers = [game.read_answer(last_line(reply)) for reply in puzzle.replies]
    call = Call(MODEL, role, str(game.start), NO_PROMPT, puzzle.replies)
    call.unreadable = answers.count(None)
    run.calls.append(call)
    take_a_right_one(run, add_chains(run, game, puzzle.replies, answers))
    return run


def _tree(puzzle: LoggedPuzzle) -> Run:
    beam_width = max(len(level.kept) for level in puzzle.levels)
    run = new_run("ToT-BFS", puzzle.game, b=beam_width, T=len(puzzle.levels))
    nodes = {puzzle.levels[0].parents[0]: run.root}  # the node of each candidate that is drawn
    for depth, level in enumerate(puzzle.levels):
        # In the paper's fourth step GPT-4 writes the expression. Only its answers are drawn.
        answers_only = depth >= puzzle.game.T
        for parent in level.parents:
            if parent in nodes:
                nodes |= _expand(run, puzzle, parent, nodes[parent], answers_only)
        kept = _score_and_keep(run, level, nodes)

    right = [node for node in kept if node.thought == "answer" and node.winnable]
    run.record("check", kept, right)
    if right:
        return run.finish(right[0], right[0].state)
    return run.finish(None)


def _expand(
    run: Run, puzzle: LoggedPuzzle, parent: Candidate, parent_node: Node, answers_only: bool
) -> dict[Candidate, Node]:
    """Record what was proposed for this parent, and return the new nodes."""
    reply = "\n".join(child.line for child in parent.children)
    run.calls.append(Call(MODEL, "propose", parent_node.label, NO_PROMPT, [reply]))
    children = {}
    for child in parent.children:
        if not answers_only or _is_answer_line(child):
            children[child] = _add(run, puzzle, child, parent_node)
    if children:
        run.expand(parent_node, list(children.values()))
    return children


def _score_and_keep(run: Run, level: Level, nodes: dict[Candidate, Node]) -> list[Node]:
    """Record the level's verdicts and its beam, and return the beam."""
    drawn = [candidate for candidate in level.candidates if candidate in nodes]
    for candidate in drawn:
        if not candidate.is_duplicate:
            run.calls.append(_value_call(candidate, nodes[candidate]))
    kept = [nodes[candidate] for candidate in level.kept if candidate in nodes]
    if drawn:
        scored = [nodes[candidate] for candidate in drawn]
        run.score(scored, [candidate.value / BEST_LOGGED_VALUE for candidate in drawn])
        run.record("keep", scored, kept)
    return kept


def _is_answer_line(candidate: Candidate) -> bool:
    return "answer" in candidate.line.lower()


def _add(run: Run, puzzle: LoggedPuzzle, candidate: Candidate, parent: Node) -> Node:
    if _is_answer_line(candidate):
        answer = puzzle.game.read_answer(candidate.line)
        node = run.add(answer or candidate.line, parent, "answer")
        node.winnable = puzzle.is_right(candidate.line)
    elif candidate.hand:
        node = add_thought(run, puzzle.game, candidate.hand, parent)
    else:
        step = re.sub(r"\s*\([a-z].*", "", candidate.line)  # without its "(left: ...)"
        node = run.add(candidate.line, parent, step[:20])
        node.text = "illegal"
        node.winnable = False
    return node


def _value_call(candidate: Candidate, node: Node) -> Call:
    verdicts = [verdict or "none readable" for verdict in candidate.verdicts]
    replies = [f"[the log keeps only the verdict: {verdict}]" for verdict in verdicts]
    unreadable = candidate.verdicts.count(None)
    return Call(MODEL, "value", node.label, NO_PROMPT, replies, unreadable=unreadable)
