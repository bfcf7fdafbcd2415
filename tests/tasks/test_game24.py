import itertools
import random
from fractions import Fraction

import pytest

import tot_lab as tl
from tot_lab.tasks.game24.hands import read_puzzle_file


def can_make_24(numbers):
    if len(numbers) == 1:
        return numbers[0] == 24
    for i, j in itertools.permutations(range(len(numbers)), 2):
        a = numbers[i]
        b = numbers[j]
        rest = [x for k, x in enumerate(numbers) if k not in (i, j)]
        if any(can_make_24([*rest, c]) for c in {a + b, a - b, a * b, *([a / b] if b else [])}):
            return True
    return False


def test_1362_of_the_1820_hands_can_be_solved():
    hands = list(itertools.combinations_with_replacement(range(1, 14), 4))
    assert (len(hands), sum(tl.Game24(hand).solvable() for hand in hands)) == (1820, 1362)


def test_the_oracle_agrees_with_brute_force_on_zeros_negatives_and_fractions():
    dice = random.Random(0)
    for _ in range(150):
        hand = [Fraction(dice.randint(-6, 13), dice.choice([1, 1, 1, 2, 3])) for _ in range(dice.randint(1, 4))]
        assert tl.Game24(hand).solvable() == can_make_24(hand), hand
    assert tl.Game24("1 1 1 1 1 8").solvable() and not tl.Game24("1 1 1 1 1 1").solvable()


@pytest.mark.parametrize(
    "typed",
    ["4,9,10,13", "[4, 9, 10, 13]", " 13\t10  9 4\n", "4;9;10;13", "４ ９ １０ １３", "4.0 9 10 13", [4, 9, "10", 13]],
)
def test_a_hand_is_the_same_however_it_is_typed(typed, game):
    assert tl.Game24(typed).start == game.start


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("4 9 ten 13", "'ten' is not a number"), ("", "has 0"), ("1 2 3 4 5 6 7", "has 7"), ("1/0 2", "'1/0'")]
    + [("9" * 400, "too long"), ("nan 1", "'nan'")],
)
def test_a_bad_hand_names_the_cause(typed, cause):
    with pytest.raises(tl.BadInput, match=cause):
        tl.Game24(typed)


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3 4\n5 5 5 1\n",
        "\ufeffPuzzles for week 3\r\n\r\na,b,c,d\r\n1,2,3,4\r\n,,,\r\n5,5,5,1",
        '# mine\n1. "1 2 3 4"\n2. [5, 5, 5, 1]  # needs a fraction\n',
    ],
)
def test_a_puzzle_file_as_people_save_it(text, tmp_path):
    (tmp_path / "puzzles.csv").write_bytes(text.encode())
    assert read_puzzle_file(tmp_path / "puzzles.csv") == [(1, 2, 3, 4), (1, 5, 5, 5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3 4\n1 2 x 4", "line 2: 'x'"),
        ("7,1 2 3 4", "column beside"),
        ("Title\n", "no puzzle"),
        ("#REF!,2,3,4\n1,2,3,4", "line 1: '#REF!'"),
        ("1,,3,4\n1,2,3,4", "line 1: a cell is empty"),
    ],
)
def test_an_unclear_puzzle_file_names_the_line(text, cause, tmp_path):
    (tmp_path / "puzzles.txt").write_text(text)
    with pytest.raises(tl.BadInput, match=cause):
        read_puzzle_file(tmp_path / "puzzles.txt")


@pytest.mark.parametrize(
    ("hand", "reply", "left"),
    [
        ("2 5 8 11", "Step 1: 11 − 5 = 6\n* **8 ÷ 2 = 4** (remaining: 4, 5, 11)", ["2 6 8", "4 5 11"]),
        ("2 5 8 11", r"\( 2 \times 5 = 10 \)", ["8 10 11"]),
        ("2 5 8 11", "2x8=16", ["5 11 16"]),
        ("2 5 8 11", "2 + 5 = 7 (left: 24)", ["7 8 11"]),
        ("2 5 8 11", "2 + 5 = 7\n5 + 2 = 7", ["7 8 11"]),
        ("2 5 8 11", "2 - 5 = -3", ["-3 8 11"]),
        ("2 5 8 11", "2 / 11 ≈ 0.18", ["2/11 5 8"]),
        ("2 5 8 11", "<think>2 + 5 = 7</think>8 - 2 = 6", ["5 6 11"]),
        ("2 5 8 11", "2 + 5 = 8\n2 + 2 = 4\n3 * 8 = 24\n2 + 5 + 8 = 15\n11 + 5 + 8 = 13\n2 ** 5 = 32", []),
        ("3 8/3 8", "3 - 2.67 = 0.33", ["1/3 8"]),
        ("1/3 8", "8 / (1/3) = 24", ["24"]),
        ("0 5", "5 / 0 = 0", []),
        ("-3 8", "8 - -3 = 11", ["11"]),
        ("2 5", "", []),
    ],
)
def test_steps_are_read_as_models_write_them(hand, reply, left):
    assert [step.left for step in tl.Game24(hand).read_steps(reply)] == [tuple(tl.Game24(x).start) for x in left]


def test_every_legal_step_reads_back_and_the_hosts_expression_passes():
    dice = random.Random(0)
    for game in tl.puzzles(40):
        state = game.start
        while len(state) > 1:
            steps = game.legal_steps(state)
            assert game.read_steps("\n".join(str(step.move) for step in steps), state) == steps
            state = dice.choice([step for step in steps if game.winnable(step)])
        assert game.is_answer(game.answer(state))


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("(13 - 9) * (10 - 4)", True),
        ("**Answer:** (10 − 4) × (13 − 9) = 24.", True),
        ("(13-9)(10-4)", True),
        ("4 * 6", False),
        ("(13 - 9) * (10 - 4) * 4 / 4", False),
        ("13 + 10 + 9 - 4 = 24", False),
        ("24", False),
        ("13 ** 10 ** 9 ** 4", False),
        ("__import__('os').getcwd()", False),
        ("(" * 5000, False),
        (None, False),
    ],
)
def test_an_answer_is_checked_exactly(game, answer, is_right):
    assert game.is_answer(answer) == is_right


def test_fractions_are_exact():
    assert tl.Game24("3 3 8 8").is_answer("8 / (3 - 8 / 3)")
    assert not tl.Game24("3 3 8 8").is_answer("8 * 8 / (3 - 3)")


def test_the_default_puzzles_are_distinct_and_solvable():
    hands = [game.start for game in tl.puzzles()]
    assert len(set(hands)) == 100 and all(can_make_24(list(hand)) for hand in hands[:20])
