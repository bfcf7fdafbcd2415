import random

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

import tot_lab as tl
from tot_lab.experiments.audit import judged_states
from tot_lab.experiments.paper_logs import read_log


def test_it_agrees_with_the_mann_whitney_statistic():
    dice = random.Random(0)
    for _ in range(20):
        good = dice.choices(range(4), k=dice.randint(1, 9))
        bad = dice.choices(range(4), k=dice.randint(1, 9))
        rivals = [(score, True) for score in good]
        rivals += [(np.float32(score), np.False_) for score in bad]
        report = tl.pairwise_accuracy([rivals])
        assert report.accuracy == pytest.approx(mannwhitneyu(good, bad).statistic / report.pairs)
        assert report.strict == pytest.approx(np.mean([a > b for a in good for b in bad]))


def test_the_interval_covers_a_corrupted_oracles_accuracy():
    dice = random.Random(0)

    def rivals():
        truths = (True, True, False, False, False)
        return [(is_good == (dice.random() < 0.75), is_good) for is_good in truths]

    reports = [tl.pairwise_accuracy(rivals() for _ in range(40)) for _ in range(60)]
    assert sum(report.low <= 0.75 <= report.high for report in reports) >= 52
    assert max(report.high - report.low for report in reports) < 0.3


def test_a_few_perfect_problems_prove_little():
    assert tl.pairwise_accuracy([[(1, True), (0, False)]] * 5).low < 0.6


@pytest.mark.parametrize(
    "problems",
    [
        3,
        [],
        [[(1, True)]],
        [(1, True), (0, False)],
        [[(float("nan"), True)]],
        [[(True, 0.4)]],
        [[(1, None)]],
    ],
)
def test_what_cannot_be_measured_is_refused(problems):
    with pytest.raises(tl.BadInput):
        tl.pairwise_accuracy(problems)


def test_gpt4s_judge_by_both_conventions(paper_logs):
    game = tl.Game24("1")
    pool = []
    for hand, candidate in judged_states(read_log(paper_logs["tot"])).items():
        if len(hand) == 3 and None not in candidate.verdicts:
            pool.append((candidate.value, game.winnable(hand)))
    report = tl.pairwise_accuracy([pool])
    assert (report.accuracy, report.strict) == pytest.approx((0.77, 0.64), abs=0.01)
