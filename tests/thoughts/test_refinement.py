"""The judges of writing, the refinement loops and least-to-most, on scripted and simulated models."""

import re
from math import comb

import pytest

import tot_lab as tl
from tot_lab.models.model import Completion, Model


class Scripted(Model):
    kind, name = "simulated", "scripted"

    def __init__(self, reply):
        self.reply = reply

    def complete(self, prompt, samples):
        return Completion([self.reply(prompt) for _ in samples], 1, 1)


def in_turn(**replies):
    waiting = {role: iter(texts) for role, texts in replies.items()}
    return Scripted(lambda prompt: next(waiting[prompt.role]))


@pytest.fixture
def story():
    return tl.Story("a cat", "fig, Oak", length=6)


def drafts(task, *texts):
    return [task.read_steps(text)[0] for text in texts]


@pytest.mark.parametrize(("k", "s", "calls"), [(3, 2, 28), (4, 3, 89)])
def test_pairwise_votes_and_a_synthesis_cost_what_the_formula_says(model, k, s, calls):
    task = tl.Outline("a cat", "fig oak", T=2)
    parts = {"generate": tl.sample_generator(task, model, k, separately=True)}
    run = tl.tot_bfs(task, model, b=s, synthesise=True, evaluate=tl.pairwise_evaluator(task, model), **parts)
    assert run.bill.calls == calls == k + comb(k, 2) + s * k + comb(s * k, 2) + 1
    assert run.calls[-1].role == "synthesis" and run.nodes[-1].depth == 3


@pytest.mark.parametrize(
    ("values", "relative", "kept"),
    [([0.9, 0.8, 0.7, 0.5], 0.5, "ABCD"), ([0.4, 0.9, 0.3, 0.1], 0.5, "B"), ([0.1, 0.07, 0.06, 0], 0.7, "AB")],
)
def test_a_relative_threshold_keeps_all_near_the_best_and_not_the_top_half(values, relative, kept):
    tree = tl.ThoughtTree({"x": "ABCD"}, dict(zip("ABCD", values)))
    assert tl.tot_bfs(tree, b=4, relative=relative).order[1:] == list(kept)


def test_shuffling_cancels_a_judge_that_always_names_one_place_and_keeps_a_true_preference(story):
    states, biased = drafts(story, "a", "b fig", "c"), Scripted(lambda prompt: "Best choice: 2")
    assert tl.vote_evaluator(story, biased, 6)(states) == [0, 1, 0]
    assert tl.vote_evaluator(story, biased, 6, shuffle=True)(states) == [1 / 3] * 3
    assert tl.pairwise_evaluator(story, biased)(states) == [0.5] * 3
    reader = Scripted(lambda prompt: "".join(re.findall(r"(Choice \d): b fig", prompt.text)))
    assert tl.vote_evaluator(story, reader, 6, shuffle=True)(states) == [0, 1, 0]
    assert tl.pairwise_evaluator(story, reader)(states) == [0.25, 1, 0.25]


@pytest.mark.parametrize(("reply", "V"), [("1. 8\n3. 4", [0.8, 0.6, 0.4]), ("[8, 4]", [0.5] * 3)])
def test_scores_that_cannot_be_read_are_counted_and_not_held_against_a_state(story, reply, V):
    judge = tl.score_evaluator(story, Scripted(lambda prompt: reply))
    run = tl.tot_bfs(story, generate=lambda state: drafts(story, *"abc"), evaluate=judge)
    assert ([node.V for node in run.nodes[1:]], run.bill.unreadable) == (V, 1)


def test_a_story_is_checked_by_whole_words_and_by_length(story):
    good, bad = drafts(story, "Sure! Here is one:\n**Figs** fell off the oak.", "A figure in a cloak of many colours")
    assert story.is_solved(good) and good.parts == ("Figs fell off the oak.",)
    assert story.feedback(bad) == 'Use the word "fig". Use the word "Oak". Cut it from 8 words to 6.'
    beats = tl.Outline("a cat").read_steps("Ideas:\n1. **Dr. Fig** wakes. Then more.\n2) It rains!")
    assert [beat.parts for beat in beats] == [("Dr. Fig wakes.",), ("It rains!",)]


def test_self_refine_shows_the_whole_history_and_stops_when_its_critic_does(story):
    model = in_turn(sample=["one"], feedback=["add fig", "no oak yet", "**No faults.**"], refine=["two fig", "three"])
    run = tl.self_refine(story, model, rounds=9)
    told = re.findall(r"(?:Draft|Feedback): (.*)", run.calls[-2].prompt)
    assert told == ["one", "add fig", "two fig", "no oak yet"]
    assert (run.status, run.answer, run.bill.calls) == ("exhausted", "three", 6)


def test_reflexion_keeps_only_the_newest_notes_and_stops_at_a_pass(story):
    actor, reflector = in_turn(sample=["a", "b", "", "c", "fig oak"]), in_turn(reflect=["n1", "n2", "n3"])
    run = tl.reflexion(story, actor, trials=9, memory=2, reflector=reflector)
    assert re.findall(r"try: (.*)", run.calls[-1].prompt) == ["n2", "n3"] and "Draft" not in run.calls[-1].prompt
    assert (run.answer, run.bill.calls, run.bill.unreadable) == ("fig oak", 8, 1)


def test_a_revision_replaces_the_last_thought_only():
    task = tl.Story("a cat", "fig", plan=True)
    (draft,) = task.read_steps("old", task.read_steps("the plan")[0])
    generate = tl.refine_generator(task, Scripted(lambda prompt: "Draft: a fig"), k=1, critic=task.feedback)
    (revised,) = generate(draft)
    assert revised.parts == ("the plan", "a fig") and generate(revised) == [revised]


def test_least_to_most_passes_each_answer_on():
    (problem,) = tl.running_totals(2, 1)
    replies = ["A: 1 + 2 = 3\n\nQ: And 9?", f"It is {problem.solution}."]
    run = tl.least_to_most(problem, in_turn(decompose=["1. First?\n2. Then?\n\nProblem: x\n1. Stray?"], part=replies))
    assert run.calls[-1].prompt.endswith("Q: First?\nA: 1 + 2 = 3\n\nQ: Then?\nA:")
    assert (run.status, run.path[1:]) == ("solved", ["3", problem.solution])


STORY, (SUM,) = tl.Story("a cat", "fig oak"), tl.running_totals(3, 1)
METHODS = [(method, STORY) for method in (tl.self_refine, tl.reflexion, tl.tot_bfs, tl.budget_tot)]
METHODS += [(tl.least_to_most, SUM), (tl.io, tl.loan_requests()[0]), (tl.tot_dfs, tl.crosswords()[0])]
METHODS += [(tl.best_first, tl.Game24("4 9 10 13")), (tl.mcts, tl.Game24("4 9 10 13"))]


@pytest.mark.parametrize(("method", "task"), METHODS, ids=lambda part: getattr(part, "__name__", ""))
@pytest.mark.slow
def test_each_method_is_metered_saved_and_played_on_any_model(method, task, model, live, server, tmp_path):
    server.reply = lambda prompt: ""
    for run in (method(task, model), method(task, model, max_calls=1), silent := method(task, live())):
        run.save(tmp_path / "run.json")
        assert (
            run.bill.calls >= 1
            and tl.play(tl.load_run(tmp_path / "run.json")).data["films"][0]["frames"]
            == tl.play(run).data["films"][0]["frames"]
        )
    assert method(task, model, max_calls=1).bill.calls == 1
    assert silent.goal is None and silent.bill.unreadable == silent.bill.samples == silent.bill.remarks["empty"]
