"""The paper's crossword and writing logs.

The expected figures are the paper's own, or an independent count.
"""

import json

import pytest

import tot_lab as tl
from tot_lab.experiments.audit import audit_log


def test_the_crossword_logs_give_the_papers_figures_from_the_puzzles_and_not_the_marks(paper_logs):
    pruned = audit_log(paper_logs["crosswords"])
    unpruned = audit_log(paper_logs["crosswords-no-prune"])
    assert pruned["deepest"] == {"letters": 0.78, "words": 0.6, "games": 4}
    assert pruned["best"] == {"letters": 0.824, "words": 0.675, "games": 7}
    assert unpruned["deepest"] == {"letters": 0.654, "words": 0.415, "games": 1}
    assert pruned["scores_from_marks"] == unpruned["scores_from_marks"] == 0


def test_part_of_a_log_under_another_name_finds_its_puzzles(paper_logs, tmp_path, monkeypatch):
    searches = json.loads(paper_logs["crosswords"].read_bytes())
    part = tmp_path / "part.json"
    part.write_text(json.dumps(searches[7:9]))
    theirs = tl.crosswords(paper_logs["crossword-puzzles"])
    found_clues = [run.problem.clues for run in tl.paper_runs(part)]
    assert found_clues == [puzzle.clues for puzzle in theirs[7:9]]
    our_keys = {puzzle.start.key for puzzle in tl.crosswords()}
    assert our_keys.isdisjoint(puzzle.start.key for puzzle in theirs)
    checked = audit_log(part)
    monkeypatch.setenv("TOT_LAB_PAPER_LOGS", str(tmp_path))
    assert audit_log(part) == checked | {"scores_from_marks": 2}
    with pytest.raises(tl.BadInput, match="puzzle file"):
        tl.paper_runs(part)


def test_the_writing_log_shows_position_bias(paper_logs):
    assert audit_log(paper_logs["writing"])["votes_by_position"] == [120, 300, 194, 171, 213]


@pytest.mark.parametrize(
    ("log", "count"),
    [("crosswords", 20), ("crosswords-no-prune", 20), ("writing", 100)],
)
@pytest.mark.slow
def test_each_search_plays(paper_logs, log, count):
    runs = tl.paper_runs(log)
    assert len(runs) == count
    assert all("recorded model (GPT-4" in run.to_html() for run in runs[:20])
    has_pruned = any(event.verb == "prune" and not event.result for event in runs[0].events)
    assert has_pruned == (log == "crosswords")


@pytest.mark.parametrize("entries", [[[{"actions": ["h1. abcde"]}]], [{"steps": [{"x": "words"}]}]])
def test_a_damaged_log_names_the_cause(entries, tmp_path):
    path = tmp_path / "log.json"
    path.write_text(json.dumps(entries))
    with pytest.raises(tl.BadInput, match="not a whole (crossword|writing) log"):
        audit_log(path)
