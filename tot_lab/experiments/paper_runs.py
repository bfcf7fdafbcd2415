"""GPT-4's logged searches and samples as Runs, for the player."""

import re
from pathlib import Path
from typing import Any

from tot_lab.experiments.paper_crosswords import crossword_runs, is_crossword_log
from tot_lab.experiments.paper_files import HOW_TO_GET, LOGS, MODEL, NO_PROMPT, find_log
from tot_lab.experiments.paper_logs import BEST_LOGGED_VALUE, Candidate, LoggedPuzzle, game24_log, last_line
from tot_lab.experiments.paper_writing import is_writing_log, writing_runs
from tot_lab.run import Call, Node, Run
from tot_lab.storage import read_json
from tot_lab.thoughts.chains import add_chains, take_a_right_one
from tot_lab.thoughts.explorer import add_thought, new_run


def paper_log(log: str = "tot") -> list[Any]:
    """A log's JSON, as its authors saved it. It takes the names of `paper_runs`, and is empty when that is."""
    return read_json(path) if (path := _path(log)) else []


def paper_runs(log: str | Path = "tot") -> list[Run]:
    """One Run per puzzle of a log: "tot", "cot", "io", "crosswords", "crosswords-no-prune", "writing" or a path.

    If the paper's logs are not on this machine, prints how to get them and returns an empty list.
    """
    if (path := _path(log)) is None:
        return []
    if is_crossword_log(entries := read_json(path)):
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
    if (path := find_log(str(log)) if log in LOGS else log) is None:
        print(f"The paper's GPT-4 logs are not on this machine. {HOW_TO_GET}")
    return path


def _samples(puzzle: LoggedPuzzle, role: str) -> Run:
    game = puzzle.game
    run = new_run("Best-of-N", game, n=len(puzzle.replies))
    answers = [game.read_answer(last_line(reply)) for reply in puzzle.replies]
    run.calls.append(Call(MODEL, role, str(game.start), NO_PROMPT, puzzle.replies, unreadable=answers.count(None)))
    take_a_right_one(run, add_chains(run, game, puzzle.replies, answers))
    return run


def _tree(puzzle: LoggedPuzzle) -> Run:
    """The paper has a fourth step, in which GPT-4 writes the expression. Of that step only the answers are drawn."""
    run = new_run("ToT-BFS", puzzle.game, b=max(len(level.kept) for level in puzzle.levels), T=len(puzzle.levels))
    nodes = {puzzle.levels[0].parents[0]: run.root}
    for depth, level in enumerate(puzzle.levels):
        shown = {c for c in level.candidates if depth < puzzle.game.T or _is_answer_line(c)}
        for parent in level.parents:
            if parent not in nodes:
                continue
            reply = "\n".join(child.line for child in parent.children)
            run.calls.append(Call(MODEL, "propose", nodes[parent].label, NO_PROMPT, [reply]))
            children = {c: _add(run, puzzle, c, nodes[parent]) for c in parent.children if c in shown}
            nodes |= children
            if children:
                run.expand(nodes[parent], list(children.values()))
        candidates = [c for c in level.candidates if c in shown and c in nodes]
        run.calls += [_value_call(c, nodes[c]) for c in candidates if not c.is_duplicate]
        kept = [nodes[c] for c in level.kept if c in nodes]
        if candidates:
            run.score([nodes[c] for c in candidates], [c.value / BEST_LOGGED_VALUE for c in candidates])
            run.record("keep", [nodes[c] for c in candidates], kept)
    right = run.record("check", kept, [node for node in kept if node.thought == "answer" and node.winnable])
    return run.finish(right[0], right[0].state) if right else run.finish(None)


def _is_answer_line(candidate: Candidate) -> bool:
    return "answer" in candidate.line.lower()


def _add(run: Run, puzzle: LoggedPuzzle, candidate: Candidate, parent: Node) -> Node:
    if _is_answer_line(candidate):
        node = run.add(puzzle.game.read_answer(candidate.line) or candidate.line, parent, "answer")
        node.winnable = puzzle.is_right(candidate.line)
    elif candidate.hand:
        node = add_thought(run, puzzle.game, candidate.hand, parent)
    else:
        node = run.add(candidate.line, parent, re.sub(r"\s*\([a-z].*", "", candidate.line)[:20])
        node.text, node.winnable = "illegal", False
    return node


def _value_call(candidate: Candidate, node: Node) -> Call:
    replies = [f"[the log keeps only the verdict: {verdict or 'none readable'}]" for verdict in candidate.verdicts]
    return Call(MODEL, "value", node.label, NO_PROMPT, replies, unreadable=candidate.verdicts.count(None))
