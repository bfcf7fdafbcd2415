import pytest
from scipy.stats import binomtest

import tot_lab as tl


def test_a_row_is_the_mean_of_its_runs_with_a_wilson_interval(model):
    runs = [tl.tot_bfs(game, model, b=2) for game in tl.puzzles(20)]
    solved = sum(run.status == "solved" for run in runs)
    row = tl.compare(" ToT-BFS : 2 ", tl.puzzles(20)).loc["tot-bfs:2"]
    assert (row["success"], row["model"]) == (solved / 20, "simulated")
    assert row["calls"] == pytest.approx(sum(run.bill.calls for run in runs) / 20)
    interval = binomtest(solved, 20).proportion_ci(method="wilson")
    assert (row["low"], row["high"]) == pytest.approx(interval)


def test_repeats_do_not_narrow_the_interval_as_new_puzzles_would():
    row = tl.compare("tot-bfs:1", tl.puzzles(10), repeats=10).iloc[0]
    assert row["high"] - row["low"] > 0.4


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ("bfs", "no method 'bfs'"),
        ("tot-bfs:0", "at least 1"),
        ("io:3", "takes no number"),
        ("", "no"),
    ],
)
def test_a_bad_method_names_the_cause(methods, cause):
    with pytest.raises(tl.BadInput, match=cause):
        tl.compare(methods)
