import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tot_lab as tl
from tot_lab.tasks import stand_in
from tot_lab.tasks.game24.simulator import Game24StandIn
from tot_lab.tasks.stand_in import StandIn

VALUE = "Say sure, likely or impossible. Numbers: 4 9 10 13"


@pytest.fixture(autouse=True)
def forget_new_stand_ins(model, monkeypatch):
    """`model` comes first, so that the course's stand-ins are in the registry that is kept."""
    monkeypatch.setattr(stand_in, "_recognisers", dict(stand_in._recognisers))


def task_with(its_stand_in):
    class Mine(tl.Task):
        stand_in = its_stand_in

    return Mine("cold", T=4)


def define_player(answer):
    """Each call is like running a notebook's cell again."""

    class Player(StandIn):
        def plays(self, state):
            return True

        def reply(self, prompt, dice):
            return answer

    return Player


def test_reply_alone_is_enough_and_the_tasks_stand_in_comes_first(model):
    class Echo(StandIn):
        def reply(self, prompt, dice):
            return f"{prompt.role} {prompt.task.start} {dice.random()}"

    prompt = tl.Prompt("The state is not shown.", "chat", "4 9 10 13", task=task_with(Echo))
    first, second = model.ask(prompt, 2)
    assert first.startswith("chat cold") and first != second
    assert tl.load_model(seed=0).ask(prompt) == [first]
    assert tl.load_model(seed=1).ask(prompt) != [first]


def test_the_ladder_in_the_manual_runs_on_the_simulator(model):
    page = (Path(__file__).parents[2] / "docs/real-models.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.S)
    names = {}
    exec(next(code for code in examples if "class Ladder" in code), names)
    ladder = names["ladder"]

    def ask(role, state, n=1):
        return model.ask(tl.Prompt(ladder.prompt(role, state), role, state, task=ladder), n)

    def generate(state):
        (reply,) = ask("propose", state)
        return ladder.read_steps(reply, state)

    def evaluate(states):
        return [ask("value", state, 3).count("sure") / 3 for state in states]

    run = tl.tot_bfs(ladder, b=2, generate=generate, evaluate=evaluate)
    assert run.status == "solved" and "simulated" in repr(run)
    with pytest.raises(tl.BadInput, match="knows the roles propose, value"):
        ask("io", "cold")


def test_each_of_the_courses_tasks_brings_the_stand_in_that_plays_its_states(game):
    tasks = [game, tl.crosswords()[0], tl.Story("a cat"), tl.Outline("a cat"), tl.Sorting("31")]
    tasks += [tl.loan_requests()[0], tl.running_totals(2)[0]]
    for task in tasks:
        assert task.stand_in(0, 1, 1).plays(task.start), task


@pytest.mark.parametrize("state", ["4 9 10 13", "13,10,9,4", (4, 9, 10, 13), [4, 9, "10", 13]])
def test_a_hand_needs_no_task(state, game, model):
    expected = model.ask(tl.Prompt(VALUE, "value", game.start, task=game), 10)
    for task in (None, tl.Task(state, T=3)):
        assert model.ask(tl.Prompt(VALUE, "value", state, task=task), 10) == expected


def test_a_state_that_also_reads_as_a_hand_goes_to_its_own_stand_in(model):
    for task, role in [(tl.Sorting("3031"), "io"), (tl.Story("1984"), "sample")]:
        text = task.prompt(role, task.start)
        with_task = model.ask(tl.Prompt(text, role, task.start, task=task))
        assert model.ask(tl.Prompt(text, role, task.start)) == with_task


@pytest.mark.parametrize("load", ["tl.load_model()", "pickle.load(sys.stdin.buffer)"])
def test_a_fresh_process_knows_the_courses_states(load):
    question = "Start with 7. Add 5. What is the result?"
    code = f"""
import pickle, sys
import tot_lab as tl
model = {load}
print(model.ask(tl.Prompt({question!r}, "io", {question!r})))
print(model.ask(tl.Prompt({VALUE!r}, "value", "4 9 10 13")))
"""
    pickled = pickle.dumps(tl.load_model())
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickled).decode()
    assert "The answer is" in printed and re.search("sure|likely|impossible", printed)


@pytest.mark.parametrize("state", ["cold", "", (), None, (3, "a"), (0,) * 9, "Jo eats 3 figs."])
@pytest.mark.parametrize("task", [None, tl.Task("cold", T=4)])
def test_a_state_that_nobody_plays_is_refused_with_the_fixes(state, task, model):
    with pytest.raises(tl.BadInput, match="no stand-in.*real model.*`stand_in`") as refusal:
        model.ask(tl.Prompt(f"From: {state}", "propose", state, task=task))
    assert not re.search("hand|number|24", str(refusal.value))


@pytest.mark.parametrize(
    ("state", "cause"),
    [("4 9 ten 13", "'ten' is not a number"), ([1] * 7, "has 7"), ("1/0 2", "'1/0' is not")],
)
def test_a_mistyped_hand_names_the_cause(state, cause, game, model):
    for task in (None, game):
        with pytest.raises(tl.BadInput, match=cause):
            model.ask(tl.Prompt(VALUE, "value", state, task=task))


def test_a_redefined_stand_in_replaces_the_old_one_in_a_model_that_is_in_use(model):
    for answer in ("old", "new"):
        task = task_with(define_player(answer))
        assert model.ask(tl.Prompt("?", "value", "cold")) == [answer]
        assert model.ask(tl.Prompt("?", "value", "cold", task=task)) == [answer]


def test_a_new_stand_in_takes_no_hand_unless_its_priority_is_higher(model):
    prompt = tl.Prompt(VALUE, "value", "4 9 10 13")
    before = model.ask(prompt, 10)
    player = define_player("mine")

    class Variant(Game24StandIn):
        def replies(self, prompt, samples):
            return ["variant"] * len(samples)

    assert model.ask(prompt, 10) == before
    assert model.ask(tl.Prompt(VALUE, "value", (3, 3, "left"))) == ["mine"]
    player.priority = 3
    assert model.ask(prompt) == ["mine"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: StandIn, "needs a method reply"),
        (lambda: StandIn(0, 1, 1), "must be a subclass"),
        (lambda: define_player(None), "must return text"),
    ],
)
def test_a_faulty_stand_in_names_the_cause(make, cause, model):
    with pytest.raises(tl.BadInput, match=cause):
        model.ask(tl.Prompt("?", "value", "cold", task=task_with(make())))
