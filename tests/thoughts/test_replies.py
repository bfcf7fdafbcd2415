import pytest

import tot_lab as tl
from tot_lab.thoughts.evaluators import mean_worth
from tot_lab.thoughts.replies import read_choice, read_list, read_scores


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("3 * 8 = 24\nSURE!", "sure"),
        ("### Final verdict: `impossible`", "impossible"),
        ("Maybe.", "likely"),
        ("Sure, let me try. 2 * 7 = 14, so it is impossible.", "impossible"),
        ("It looked impossible at first.\nlikely\n\nHope that helps!", "likely"),
        ("<think>impossible</think>\nsure", "sure"),
        ('{"verdict": "likely"}', "likely"),
        ("<think>I am sure that", None),
        ("I am not sure.", None),
        ("That is unlikely; measure it to make sure.", None),
        ("Answer with sure/likely/impossible", None),
        ("", None),
    ],
)
def test_verdicts_as_models_write_them(reply, verdict):
    assert tl.read_verdict(reply) == verdict


@pytest.mark.parametrize(
    ("reply", "position"),
    [
        ("Choice 1 is weak. The best choice is 12.", 11),
        ("**3**", 2),
        ("Best choice: 13", None),
        ("All fine.", None),
    ],
)
def test_votes_as_models_write_them(reply, position):
    assert read_choice(reply, 12) == position


def test_an_unreadable_verdict_is_never_scored_as_impossible():
    assert mean_worth(["sure", None, None]) == 1
    assert mean_worth([None]) == mean_worth(["likely"] * 3) == 0.05


@pytest.mark.parametrize(
    ("reply", "place"),
    [
        ("I pick choice 12.", 11),
        ('```json\n{"best_choice": 3}\n```', 2),
        ("**Story 2** is the best, as story 1 drags.", 1),
        ("The best choice is 4. Choice 1 is dull.", 3),
        ("Best choice: 13", None),
        ("Best choice:", None),
    ],
)
def test_a_vote_among_twelve(reply, place):
    assert read_choice(reply, 12) == place


@pytest.mark.parametrize(
    ("reply", "marks"),
    [
        ("[8, 6.5, 9]", [8, 6.5, 9]),
        ('Here you go:\n```json\n{"scores": [8, "6/10", 9]}\n```', [8, 6, 9]),
        (
            '[{"choice": 1, "score": 8}, {"choice": 2, "score": 6}, {"choice": 3, "score": 0}]',
            [8, 6, 0],
        ),
        ('{"1": 8, "2": 6, "3": 9}', [8, 6, 9]),
        ('{"choices": [{"choice": 3, "mark": 9}, {"choice": 1, "mark": 8}]}', [8, None, 9]),
        ('[{"score": 8}, {"rating": 6, "why": "2 dull"}, {"score": -1}]', [8, 6, None]),
        ("Scores: 8, 6, 9", [8, 6, 9]),
        ("8\n6\n9", [8, 6, 9]),
        ("1. **8/10** - vivid\n2. Has 3 ferries. Score: 6\n3) 4 out of 5", [8, 6, 8]),
        ("Choice 3: 9\nChoice 1: 8", [8, None, 9]),
        ("1. 8\n2. 6\n3. 9\n4. 2", [8, 6, 9]),
        ("- 8\n- 6\n- 9", [8, 6, 9]),
        ("[8, 60, 9]", [8, None, 9]),
        ("[8, 6]", [None] * 3),
        ("8, 6, 9, 2", [None] * 3),
        ("1. A lantern burns.\n2. A ferry sinks.", [None] * 3),
        ("", [None] * 3),
    ],
)
def test_scores(reply, marks):
    assert read_scores(reply, 3) == marks


@pytest.mark.parametrize(
    "reply",
    [
        "Sure, here they are:\n\n1. A b.\n2. C d.\n\nHope that helps!",
        "**1.** A\n   b.\n**2.** C d.",
        "- A b.\n* C d.",
        "Step 1: A b.\r\nStep 2: C d.",
        'Ideas:\n```json\n["A b.", "C d."]\n```',
        '{"beats": ["A b.", "C d."]}',
        "<think>1. No.</think>Two ideas:\nA b.\n\nC d.",
    ],
)
def test_lists(reply):
    assert read_list(reply) == ["A b.", "C d."]
