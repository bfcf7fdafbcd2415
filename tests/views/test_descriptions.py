"""A search from outside the package, a watched loop, and labels that must be true."""

import runpy
from pathlib import Path
from random import Random

import networkx as nx
import pytest
from seeded_runs import classical_runs, game_runs, other_runs, plain_beam

import tot_lab as tl
from tot_lab import exercises as ex
from tot_lab.course.tutor import expect_trace
from tot_lab.descriptions import registry
from tot_lab.views.narration import last_status, narrate

EXAMPLE = Path(__file__).parents[2] / "docs/ida_star.py"


@pytest.fixture
def ida_star(monkeypatch):
    monkeypatch.setattr(registry, "_added", {})
    return runpy.run_path(str(EXAMPLE))["ida_star"]


def told(run):
    """For each step: the line that is lit, and the sentence."""
    (film,) = tl.play(run).data["films"]
    lines = dict(enumerate(film["code"]))
    return [(lines.get(frame["line"], "").strip(), frame["sentence"]) for frame in film["frames"]]


def test_ida_star_finds_what_networkx_finds(ida_star):
    for seed in range(60):
        graph, dice = nx.gnp_random_graph(8, 0.3, seed=seed), Random(seed)
        nx.set_edge_attributes(graph, {edge: dice.randint(1, 9) for edge in graph.edges}, "weight")
        true_cost = nx.single_source_dijkstra_path_length(graph, 7)
        h = {state: true_cost.get(state, 0) // 2 for state in graph}
        assert ida_star(tl.GraphProblem(graph, 0, 7), h.get).cost == true_cost.get(0)


def test_ida_star_plays_with_its_own_pseudocode_and_words(ida_star, diamond):
    problem, h = diamond
    run = ida_star(problem, h.get)
    steps = told(run)
    assert steps[1] == ("repeat: visit(start), where visit(n) is:", "Start from S, with the bound 0.")
    assert steps[4] == ("if f(n) > bound: cut n off", "A has f = 6, which is over the bound 0: cut it off.")
    assert steps[-1] == ("if n is a goal: return its path", "G is a goal: the path has 3 steps and costs 6.")
    assert last_status(narrate(run))[run.nodes[1]] == "pruned"


def test_a_saved_run_of_an_unknown_search_plays_with_plain_words(ida_star, diamond, tmp_path):
    problem, h = diamond
    ida_star(problem, h.get).save(tmp_path / "run.json")
    registry._added.clear()
    steps = told(tl.load_run(tmp_path / "run.json"))
    assert steps[1:5] == [
        ("restart", "Restart S: 0."),
        ("take", "Visit S."),
        ("expand", "Expand S: add A and B."),
        ("cut", "Cut A: 0."),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("A*", []), "course's own"),
        (("Mine", ["visit the node"]), "is a pair"),
        (("Mine", [], {"take": "Take {state}."}), "only fields may be {node}"),
        (("Mine", [], {}, {"take": "red"}), "Choose from open"),
    ],
)
def test_a_bad_description_names_its_cause(arguments, cause):
    with pytest.raises(tl.BadInput, match=cause):
        tl.describe_algorithm(*arguments)


def test_each_step_of_each_built_in_method_lights_a_line(model):
    for name, run in [*classical_runs(0), *game_runs(0, model), *other_runs(0, model)]:
        steps = told(run)
        assert name == "watch" or all(line and sentence for line, sentence in steps), name


def watched(loop, game, model, **settings):
    return tl.watch(loop, game, tl.propose_generator(game, model), tl.value_evaluator(game, model), **settings)


def parent_by_parent(start, generate, evaluate, b, sign=-1):
    beam = [start]
    for _ in range(3):
        V = {}
        for state in beam:
            children = [child for child in generate(state) if child not in V]
            V |= zip(children, evaluate(children))
        beam = sorted(V, key=lambda state: sign * V[state])[:b]
    return beam


def test_a_loop_that_evaluates_one_parent_at_a_time_is_told_by_whole_levels(game, model):
    run = watched(parent_by_parent, game, model, b=3)
    assert run.order == tl.tot_bfs(game, model, b=3).order
    choices = [sentence for _, sentence in told(run) if "goes on with" in sentence]
    assert len(choices) == 3 and all("goes on with 3" in each and "drops" not in each for each in choices)
    assert len(tl.trace(run).data["turns"]) == 9


def test_a_loop_that_keeps_the_worst_shows_its_own_source_and_no_claim_of_best(game, model, tmp_path):
    run = watched(parent_by_parent, game, model, b=2, sign=1)
    steps = told(run)
    assert [line for line, _ in steps[:4]] == [
        "def parent_by_parent(start, generate, evaluate, b, sign=-1):",
        "children = [child for child in generate(state) if child not in V]",
        "V |= zip(children, evaluate(children))",
        "",  # the choice was made out of sight
    ]
    assert "It drops" in steps[3][1] and steps[-2][0] == "return beam" and "b best" not in run.to_html()
    run.save(tmp_path / "run.json")
    assert told(tl.load_run(tmp_path / "run.json")) == steps
    with pytest.raises(tl.BadInput, match="must keep the best"):
        tl.trace(run)


def test_a_loop_that_never_evaluates_leaves_nothing_waiting(game, model):
    def BFS(start, generate, evaluate):  # its name does not make it the kit's BFS
        beam = [start]
        for _ in range(3):
            beam = [child for state in beam for child in generate(state)][:2]
        return beam

    run = watched(BFS, game, model)
    status = last_status(narrate(run))
    assert "open" not in status.values()
    assert {status[event.nodes[0]] for event in run.events if event.verb == "expand"} <= {"done", "path"}


def test_a_loop_with_no_source_still_plays(game, model):
    loop = eval("lambda start, generate, evaluate: generate(start)[:1]")
    assert told(watched(loop, game, model))[1][0] == "expand"


def test_mcts_without_a_check_does_not_speak_of_passing_one():
    run = tl.mcts(tl.ThoughtTree({"x": "AB"}, {"A": 0.9, "B": 0.1}), iterations=5, check=False)
    assert told(run)[-1] == ("until all the iterations are done", "Done, after 5 iterations. No state was checked.")


def test_a_wrong_program_is_not_called_a_chain(scripted):
    run = tl.by_program(tl.WordProblem("2 + 2?", "4"), scripted(lambda prompt: ["answer = 5"]), unconfined=True)
    assert [sentence for _, sentence in told(run)][-1] == "The answer is wrong."
    assert told(run)[2][1] == "The program's result is [5]."


def test_an_unreadable_proposal_is_called_that(game, scripted):
    model = scripted(lambda prompt: ["Let me think."])
    for run in (tl.tot_bfs(game, model), tl.tot_dfs(game, model), watched(plain_beam, game, model, b=2, T=3)):
        sentences = [sentence for _, sentence in told(run)]
        assert any("holds no step that can be read" in sentence for sentence in sentences)
        assert "No step could be read in 1 of" in sentences[-1] and "Of 0" not in " ".join(sentences)


def test_a_model_outside_the_kit_can_label_its_run(diamond, tmp_path):
    run = tl.dfs(diamond[0])
    run.made_by = ["simulated model (mine)"]
    run.save(tmp_path / "run.json")
    assert tl.play(tl.load_run(tmp_path / "run.json")).data["films"][0]["models"] == run.made_by


def test_no_two_buttons_of_a_trace_read_alike():
    long_ways = 0
    for student in range(120):
        run = ex.Sheet("04", f"student {student}").trace("order", "astar-reopening").given.run
        for step in tl.trace(run, show_scores=False).data["turns"]:
            buttons = [(choice["label"], choice["note"]) for choice in step["choices"]]
            assert len(set(buttons)) == len(buttons)
            long_ways += any("→" in note for _, note in buttons)
    assert long_ways > 50


def test_the_typed_tutor_tells_two_entries_from_one_parent_apart(diamond):
    with pytest.raises(ex.Wrong, match=r"\[G via B → C, G via A → C\]"):
        expect_trace("S B C A C B", tl.astar(*diamond))


def test_two_actions_that_lead_to_one_state_are_told_apart():
    run = tl.bfs(tl.Problem(1, lambda n: "+*", lambda n, sign: n + 1 if sign == "+" else 2 * n, lambda n: n == 2))
    notes = [choice["note"] for choice in tl.trace(run).data["turns"][1]["choices"]]
    assert notes == ["via 1 (entry 1)", "via 1 (entry 2)"]
