import json

import pytest

import tot_lab as tl

PUZZLE = tl.crosswords()[0]  # SCARF POLAR ALONE ROUGE ENDED


def test_there_are_twenty_puzzles_of_ten_different_words_and_no_clue_gives_its_word_away():
    puzzles = tl.crosswords()
    assert len({puzzle.start.key for puzzle in puzzles}) == 20
    for puzzle in puzzles:
        entries = puzzle.start.entries.values()
        assert len({entry.answer for entry in entries}) == len({entry.clue for entry in entries}) == 10
        assert not any(entry.answer in puzzle.prompt("propose").upper().split() for entry in entries)


@pytest.mark.parametrize(
    "reply",
    [
        "h1. scarf (low)\nv1. SPARE (certain)",
        "1. **H1**: Scarf - low\n2. **V1**: Spare - high confidence",
        "1 Across: SCARF\n1-Down: S P A R E (medium)",
        "h1. Winter wear for the neck: SCARF (low)\nColumn 1 = spare (high)",
        '```json\n[{"slot": "h1", "word": "scarf", "confidence": "low"},\n'
        ' {\n"slot": "v1",\n"word": "spare",\n"confidence": "high"\n}]\n```',
        "h1. scarf (low), h2. bear (certain), h6. polar (high), h3. I think not, v1. spare (high), h1. scarf (low)",
    ],
)
def test_proposals_are_read_as_models_write_them_and_ordered_by_confidence(reply):
    assert [board.move for board in PUZZLE.read_steps(reply)] == ["v1 SPARE", "h1 SCARF"]


def test_a_word_must_agree_with_the_board_and_the_scores_count_both_ways():
    board = PUZZLE.start
    for move in ("h1. scarf", "h2. solar", "h3. alone", "h4. rouge"):
        (board,) = PUZZLE.read_steps(move, board)
    assert PUZZLE.read_steps("v1. spare\nh1. scarf", board) == []
    (board,) = PUZZLE.read_steps("h5. ended", board)
    assert PUZZLE.score(board) == (24 / 25, 0.8, False) and not PUZZLE.winnable(board)


def test_a_faultless_model_solves_every_puzzle_and_judges_each_entry_once():
    model = tl.load_model("simulated", generator_errors=0, judge_errors=0)
    for puzzle in tl.crosswords():
        run = tl.tot_dfs(puzzle, model, stop_when_solved=True)
        judged = [call.about for call in run.calls if call.role == "value"]
        assert puzzle.score(run.path[-1]).game and len(judged) == len(set(judged))


@pytest.mark.parametrize("content", [{}, [[["clue"], "ABCDE"]], [1], [[["c"] * 10, [1] * 25]]])
def test_a_bad_puzzle_file_names_the_cause(content, tmp_path):
    path = tmp_path / "puzzles.json"
    path.write_text(json.dumps(content))
    with pytest.raises(tl.BadInput, match="not a list of crosswords"):
        tl.crosswords(path)
