import pandas as pd
import pytest
from matplotlib import pyplot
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


def with_no_model(task, model):
    def evaluate(states):
        return [1] * len(states)

    return tl.tot_bfs(task, b=1, generate=task.legal_steps, evaluate=evaluate)


def test_the_model_column_says_what_answered_each_method(live):
    real = live()
    hands = [tl.Game24("4 6"), tl.Game24("3 8")]

    def with_a_live_judge(task, model):
        return tl.tot_bfs(task, model, evaluate=tl.value_evaluator(task, real))

    def live_on_the_last_hand(task, model):
        return tl.cot(task, real if task is hands[-1] else model)

    def no_model_on_the_first_hand(task, model):
        method = with_no_model if task is hands[0] else tl.cot
        return method(task, model)

    methods = {
        "given": tl.cot,
        "none": with_no_model,
        "another": lambda task, _: tl.cot(task, real),
        "replayed": lambda task, _: tl.cot(task, live(replay=True)),
        "two in a run": with_a_live_judge,
        "two over the runs": live_on_the_last_hand,
        "sometimes none": no_model_on_the_first_hand,
    }
    assert tl.compare(methods, hands)["model"].to_dict() == {
        "given": "simulated",
        "none": "no model",
        "another": "live",
        "replayed": "recorded",
        "two in a run": "live and simulated",
        "two over the runs": "live and simulated",
        "sometimes none": "simulated",
    }


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (["simulated", "simulated"], "simulated model"),
        (["no model"], "no model"),
        (["simulated", "recorded"], "recorded and simulated models"),
        (["live and simulated", "simulated"], "live and simulated models"),
        (["no model", "recorded"], "recorded model, or no model"),
    ],
)
def test_the_plots_title_says_what_answered(labels, words):
    table = pd.DataFrame({"success": 0.5, "low": 0.4, "high": 0.6, "model": labels})
    tl.plot_comparison(table)
    title = pyplot.gca().get_title()
    pyplot.close()
    assert title == f"Success of each method ({words})"
