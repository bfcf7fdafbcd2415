import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest
from pytest import approx
from scipy.stats import beta, betabinom, norm

import tot_lab as tl


def by_brute_force(chances, tie_credit):
    total = 0
    for votes in itertools.product([True, False], repeat=len(chances)):
        lead = 2 * sum(votes) - len(votes)
        chance = math.prod(p if right else 1 - p for p, right in zip(chances, votes))
        if lead > 0:
            total += chance
        elif lead == 0:
            total += chance * tie_credit
    return total


@pytest.mark.parametrize(("ties", "credit"), [("lose", 0), ("coin", 0.5)])
@pytest.mark.parametrize("n", range(1, 10))
def test_majorities_agree_with_brute_force(n, ties, credit):
    dice = random.Random(n)
    for p in (0, 0.3, 0.5, 0.6, 1):
        expected = approx(by_brute_force([p] * n, credit), abs=1e-12)
        assert tl.majority_accuracy(p, n, ties) == expected
        assert tl.correlated_majority_accuracy(p, n, 0, ties) == expected
    chances = [dice.choice([0, 1, dice.random(), dice.random()]) for _ in range(n)]
    expected = approx(by_brute_force(chances, credit), abs=1e-12)
    assert tl.unequal_majority_accuracy(chances, ties) == expected


@pytest.mark.parametrize(
    "probs",
    [[1], [0, 1], [0.6, 0.4], [0.4, 0.35, 0.25], [0.25] * 4, [0.2, 0.5, 0, 0.3]],
)
@pytest.mark.parametrize("n", range(1, 8))
def test_plurality_agrees_with_brute_force(probs, n):
    total = 0
    for votes in itertools.product(range(len(probs)), repeat=n):
        counts = Counter(votes)
        leaders = [answer for answer in counts if counts[answer] == max(counts.values())]
        if 0 in leaders:
            total += math.prod(probs[answer] for answer in votes) / len(leaders)
    assert tl.plurality_accuracy(probs, n) == approx(total, abs=1e-10)


@pytest.mark.parametrize(("p", "n", "rho"), [(0.6, 11, 0.1), (0.3, 8, 0.5), (0.9, 101, 0.01)])
def test_correlated_voters_are_beta_binomial(p, n, rho):
    size = 1 / rho - 1
    expected = betabinom.sf(n // 2, n, p * size, (1 - p) * size)
    assert tl.correlated_majority_accuracy(p, n, rho) == approx(expected)
    assert tl.correlated_majority_accuracy(p, n, 1) == approx(p)


def test_a_hundred_thousand_voters():
    n = 100_001
    p = 0.501
    normal = norm.cdf((p - 0.5) * math.sqrt(n / (p * (1 - p))))
    assert tl.majority_accuracy(p, n) == approx(normal, abs=1e-5)
    assert tl.unequal_majority_accuracy([p] * n) == approx(normal, abs=1e-5)
    assert tl.plurality_accuracy([p, 1 - p], n) == approx(normal, abs=1e-5)
    assert tl.plurality_accuracy([1 / 3] * 3, n) == approx(1 / 3)
    limit = beta.sf(0.5, 5.4, 3.6)
    assert tl.correlated_majority_accuracy(0.6, n, 0.1) == approx(limit, abs=1e-4)
    assert tl.majority_accuracy([0.4, 0.5, 0.6], n) == approx([0, 0.5, 1])


def test_p_and_n_broadcast():
    table = tl.majority_accuracy(np.array([[0.6], [0.4]]), [1, 2, 3])
    assert table == approx(np.array([[0.6, 0.36, 0.648], [0.4, 0.16, 0.352]]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tl.majority_accuracy(60, 3), "p must be between 0 and 1; got 60"),
        (lambda: tl.majority_accuracy([0.5, math.nan], 3), "got nan"),
        (lambda: tl.majority_accuracy(0.6, 2.5), "whole number"),
        (lambda: tl.majority_accuracy(0.6, 0), "whole number"),
        (lambda: tl.majority_accuracy(0.6, 2, ties="win"), '"lose" or "coin"'),
        (lambda: tl.plurality_accuracy([0.5, 0.4], 3), "sums to 0.9"),
        (lambda: tl.plurality_accuracy([0.001] * 1000, 1001), "at most"),
        (lambda: tl.correlated_majority_accuracy(0.6, 3, -0.1), "rho"),
        (lambda: tl.unequal_majority_accuracy([]), "empty"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(tl.BadInput, match=cause):
        call()


def test_a_vote_merges_spellings_and_abstains():
    assert tl.vote(["A", "a", "b"], canonical=str.lower).winner == "a"
    assert tl.vote([0, 0, None, None, None]).winner == 0
    assert "tie" in tl.vote("aabb").abstained
    assert "share" in tl.vote(["a", "a", "b", None, None], min_share=0.5).abstained
    assert "no readable" in tl.vote([None]).abstained
