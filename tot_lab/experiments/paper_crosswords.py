"""The paper's crossword logs: a list of searches, each a list of the boards that it judged."""

from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from tot_lab.bill import Call
from tot_lab.errors import BadInput
from tot_lab.experiments.paper_files import HOW_TO_GET, LOGS, MODEL, NO_PROMPT, find_log
from tot_lab.run import Node, Run
from tot_lab.tasks.crosswords.board import Board
from tot_lab.tasks.crosswords.puzzle import Crossword, Score, crosswords
from tot_lab.thoughts.explorer import add_thought, new_run

MOST_STEPS = 100  # the paper's limit


class _Step(NamedTuple):
    moves: tuple[str, ...]  # all those from the empty board to this one
    marks: Score  # the log's own
    verdicts: dict[str, int]

    @property
    def is_rejected(self) -> bool:
        return bool(self.verdicts.get("impossible"))


class _Replay(NamedTuple):
    puzzle: Crossword
    boards: list[Board]  # one for each step


def is_crossword_log(entries: Any) -> bool:
    if not isinstance(entries, list):
        return False
    searches = [entry for entry in entries if isinstance(entry, list) and entry]
    return any(isinstance(search[0], dict) for search in searches)


def crossword_figures(entries: list[Any], path: Path) -> dict[str, Any]:
    """Score two boards of each search: the deepest, as the paper does, and the best by words.

    A tie goes to the earlier board.
    """
    searches = _read_searches(entries, path)
    puzzles = _find_puzzles(path)
    deepest = []
    best = []
    scores_from_marks = 0
    for steps in searches:
        replay = _replay(steps, puzzles)
        if replay:
            scores = [replay.puzzle.score(board) for board in replay.boards]
        else:
            scores = [step.marks for step in steps]
            scores_from_marks += 1
        depths = [len(step.moves) for step in steps]
        deepest.append(scores[depths.index(max(depths))])
        best.append(max(scores, key=lambda score: score.words))
    return {
        "log": "crosswords",
        "puzzles": len(searches),
        "deepest": _summary(deepest),
        "best": _summary(best),
        "scores_from_marks": scores_from_marks,
    }


def _summary(scores: list[Score]) -> dict[str, float]:
    letters, words, games = zip(*scores)
    return {
        "letters": round(fmean(letters), 4),
        "words": round(fmean(words), 4),
        "games": sum(games),
    }


def crossword_runs(entries: list[Any], path: Path) -> list[Run]:
    """The log keeps neither the proposals nor their cost, so a bill counts only the verdicts."""
    searches = _read_searches(entries, path)
    puzzles = _find_puzzles(path)
    prunes = not any(_expands_a_rejected_board(steps) for steps in searches)
    runs = []
    for steps in searches:
        replay = _replay(steps, puzzles)
        if not replay:
            raise BadInput(
                f"{path} needs the paper's puzzle file, and no puzzle here fits it. {HOW_TO_GET}"
            )
        runs.append(_run(replay.puzzle, replay.boards, steps, prunes))
    return runs


def _expands_a_rejected_board(steps: list[_Step]) -> bool:
    """A log does not say whether pruning was on. If this happens, it was off."""
    rejected = {step.moves for step in steps if step.is_rejected}
    return any(step.moves[:-1] in rejected for step in steps)


def _run(puzzle: Crossword, boards: list[Board], steps: list[_Step], prunes: bool) -> Run:
    run = new_run("ToT-DFS", puzzle, v_th=0, T=puzzle.T)
    current = run.root
    run.take(current)
    nodes: dict[tuple[str, ...], Node] = {(): run.root}  # by the moves that lead to them
    solved = []
    for step, board in zip(steps, boards):
        parent = nodes[step.moves[:-1]]
        if parent is not current:
            current = parent
            run.backtrack(current)
        node = add_thought(run, puzzle, board, parent)
        nodes[step.moves] = node
        run.expand(parent, [node])
        run.calls.append(_value_call(step, node))
        run.score([node], [0 if prunes and step.is_rejected else 1])
        survivors = run.prune([node], 0)
        if not survivors:
            continue
        current = node
        run.take(current)
        if puzzle.is_final(board):
            right = [node] if puzzle.is_solved(board) else []
            solved += run.record("check", [node], right)

    if solved:
        return run.finish(solved[0], str(solved[0].state))
    if len(steps) < MOST_STEPS:
        return run.finish(None)
    run.stopped_by = "max_steps"
    return run


def _value_call(step: _Step, node: Node) -> Call:
    replies = []
    for verdict, count in step.verdicts.items():
        replies += [f"[the log keeps only the verdict: {verdict}]"] * count
    return Call(MODEL, "value", node.label, NO_PROMPT, replies, requests=len(replies))


def _read_searches(entries: list[Any], path: Path) -> list[list[_Step]]:
    searches = []
    try:
        for search in entries:
            searches.append([_read_step(entry) for entry in search])
        if not all(_is_whole(steps) for steps in searches):
            raise ValueError("a search with steps missing")
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise BadInput(f"{path} is not a whole crossword log ({cause}).") from None
    return searches


def _read_step(entry: dict[str, Any]) -> _Step:
    letters = float(entry["info"]["r_letter"])
    words = float(entry["info"]["r_word"])
    # A board has 10 words to judge, so only a damaged log has a larger count.
    verdicts = {str(verdict): min(int(count), 10) for verdict, count in entry["count"].items()}
    moves = tuple(str(action) for action in entry["actions"])
    return _Step(moves, Score(letters, words, words == 1), verdicts)


def _is_whole(steps: list[_Step]) -> bool:
    """Whether there are steps, and each goes on from the empty board or from another step."""
    if not steps:
        return False
    reached = {(), *(step.moves for step in steps)}
    return all(step.moves and step.moves[:-1] in reached for step in steps)


def _find_puzzles(log: Path) -> list[Crossword]:
    """Beside the log, in the repository that holds it, or among the paper's files here."""
    in_repository = Path(LOGS["crossword-puzzles"][0])
    places = [log.with_name(in_repository.name)]
    folders = log.absolute().parents
    if len(folders) > 2:  # the log may be in REPOSITORY/logs/crosswords
        places.append(folders[2] / in_repository)
    for place in places:
        if place.is_file():
            return crosswords(place)
    path = find_log("crossword-puzzles")
    return crosswords(path) if path else []


def _replay(steps: list[_Step], puzzles: list[Crossword]) -> _Replay | None:
    """A log does not name its puzzles. So find the one that gives the log's marks for letters."""
    for puzzle in puzzles:
        boards = _boards_if_marks_fit(steps, puzzle)
        if boards is not None:
            return _Replay(puzzle, boards)
    return None


def _boards_if_marks_fit(steps: list[_Step], puzzle: Crossword) -> list[Board] | None:
    boards: dict[tuple[str, ...], Board] = {(): puzzle.start}
    for step in steps:
        before = boards.get(step.moves[:-1], puzzle.start)
        after = puzzle.read_steps(step.moves[-1], before)
        # The paper's code may write a word that is on the board already, which changes nothing.
        board = after[0] if after else before
        if abs(puzzle.score(board).letters - step.marks.letters) > 1e-9:
            return None
        boards[step.moves] = board
    return [boards[step.moves] for step in steps]
