"""The self-contained pages, opened from a file with the network refused."""

import networkx as nx
import pytest
from playwright.sync_api import expect
from seeded_runs import game_runs, other_runs

import tot_lab as tl
from tot_lab.views.trace import Trace

AWKWARD = ['say "hi"', "back\\slash\\n", "</script><script>throw 1</script>", "<img src=x onerror=alert(1)>", "樹 شجرة"]


def test_labels_are_drawn_as_typed(show):
    run = tl.bfs(tl.GraphProblem(nx.path_graph(AWKWARD), AWKWARD[0], AWKWARD[-1]))
    for view in (tl.trace(run), run):
        page = show(view)
        assert page.locator(".tl-label").all_text_contents() == AWKWARD
    page.locator(".tl-player").press("ArrowUp")
    expect(page.locator(".tl-details")).to_contain_text(" → ".join(AWKWARD))
    assert page.locator("img").count() == 0


def test_play_scrub_pan_zoom_and_theme(show, diamond):
    page = show(tl.play(tl.astar(*diamond), from_start=True))
    page.clock.install()
    page.get_by_label("Play or pause").click()
    page.clock.run_for(60_000)
    expect(page.locator(".tl-sentence")).to_contain_text("costs 6")
    page.get_by_label("Step", exact=True).fill("2")
    assert page.locator(".tl-chip").all_text_contents() == ["Bf 1", "Af 6"]
    expect(page.locator(".tl-code [aria-current=true]")).to_contain_text("add its children")

    root = page.locator('.tl-node[data-id="0"] .tl-box')
    before = root.bounding_box()
    page.mouse.move(before["x"] + 9, before["y"] + 9)
    page.mouse.down()
    page.mouse.move(before["x"] + 69, before["y"] + 9, steps=3)
    page.mouse.up()
    assert round(root.bounding_box()["x"] - before["x"]) == 60
    page.get_by_label("Zoom in").click()
    assert root.bounding_box()["width"] > 1.2 * before["width"]
    page.get_by_label("Switch between light and dark").click()
    expect(page.locator(".tl")).to_have_css("color-scheme", "dark")


def test_the_truth_overlay_unfolds_winnable_states_that_were_pruned(show, model):
    run = tl.tot_bfs(tl.Game24("3 4 9 13"), model, b=3)
    page = show(run)
    lost = page.locator(".tl-pruned.tl-winnable .tl-label")
    expect(lost).to_have_count(0)
    page.get_by_text("★ Truth").click()
    expect(lost).to_have_text(["3 4 4"])
    page.get_by_label("Fold pruned siblings").click()
    expect(page.locator(".tl-node")).to_have_count(len(run.nodes))


def test_two_runs_side_by_side_step_apart(show, game, model):
    page = show(tl.play(tl.tot_dfs(game, model), tl.cot(game, model), from_start=True))
    left, right = page.locator(".tl-player").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    left.press("ArrowRight")
    assert [text.split()[0] for text in page.locator(".tl-counter").all_text_contents()] == ["1", "0"]


def test_the_wrong_entry_for_the_right_state_is_a_wrong_pick(show):
    page = show(tl.trace(tl.dfs(tl.GraphProblem(nx.DiGraph({"A": "BC", "B": "CD"}), "A", "D"))))
    for entry in ("A", "Bvia A", "Cvia A"):
        page.locator(".tl-chip", has_text=entry).click()
    expect(page.locator(".tl-feedback")).to_contain_text("✕ C via A has depth 1")


def test_a_beam_is_traced_by_keyboard(show):
    tree, V = {"x": "ABC", "A": "D", "B": "E"}, {"A": 0.5, "B": 0.9, "C": 0.5, "D": 1, "E": 0.1}
    run = tl.tot_bfs(tl.Task("x", T=2), b=2, generate=lambda s: list(tree[s]), evaluate=lambda S: [V[s] for s in S])
    page = show(tl.trace(run))
    page.locator(".tl-trace").focus()
    for key in ["ArrowRight", "ArrowRight", "Enter", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".tl-feedback")).to_contain_text("C ties with an older candidate")
    for key in ["ArrowLeft", "Enter", "ArrowRight", "Enter", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".tl-record")).to_have_text("B, A, D, E")


def test_the_board_follows_the_search_and_a_click(show, model):
    run = tl.tot_dfs(tl.crosswords()[1], model, stop_when_solved=True)
    page = show(run)
    squares = page.locator(".tl-square text")
    expect(squares).to_have_text(list(run.problem.start.key))
    first = run.goal.lineage()[1]
    page.locator(".tl-player").press("0")
    page.locator(f'.tl-node[data-id="{first.id}"] .tl-box').click(force=True)
    assert squares.all_text_contents() == list("".join(first.board))
    assert "".join(page.locator(".tl-new text").all_text_contents()) == first.label[3:]


def test_mcts_shows_its_four_phases_and_its_means_change_both_ways(show):
    tree = tl.ThoughtTree({"x": "AB", "A": "C"}, {"A": 0.9, "B": 0.1, "C": 0.3})
    page = show(tl.play(tl.mcts(tree, iterations=3, check=False), from_start=True))
    mean, phases = page.locator('.tl-node[data-id="1"] .tl-value'), []
    for _ in range(11):
        page.locator(".tl-player").press("ArrowRight")
        phases.append(page.locator(".tl-code [aria-current=true]").text_content().split(":")[0].strip())
    assert phases[-4:] == ["select", "expand", "simulate", "back up"]
    expect(mean).to_have_text("V 0.60, n 2")
    page.locator(".tl-player").press("ArrowLeft")
    expect(mean).to_have_text("V 0.90, n 1")


def test_with_fold_on_a_node_is_seen_to_come_and_to_go(show, model):
    page = show(tl.play(tl.tot_bfs(tl.Game24("3 4 9 13"), model, b=3), from_start=True))
    player, shown = page.locator(".tl-player"), page.locator(".tl-node:not(.tl-hidden)")
    expect(page.get_by_label("Fold pruned")).to_have_attribute("aria-pressed", "true")
    player.press("ArrowRight")
    expect(player).to_contain_text("8 next states")
    expect(shown).to_have_count(9)
    for label in shown.locator(".tl-label").all():
        expect(label).to_be_in_viewport(ratio=1)
    for _ in range(2):
        player.press("ArrowRight")
    expect(page.locator(".tl-node.tl-pruned")).to_have_count(5)
    player.press("ArrowRight")
    expect(page.locator(".tl-node.tl-pruned")).to_have_count(0)
    page.locator(".tl-fold", has_text="+5").click()
    expect(page.locator(".tl-details .tl-chip")).to_have_count(5)


# At each step: the nodes on show, whether two overlap, and each readable text that an edge cuts.
SURVEY = """() => {
  const player = document.querySelector(".tl-player"), stage = document.querySelector(".tl-stage"), steps = [];
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const boxes = (selector) => [...stage.querySelectorAll(selector)].map((part) => part.getBoundingClientRect());
  for (let step = 0; step <= Number(document.querySelector("input").max); step++) {
    player.dispatchEvent(new KeyboardEvent("keydown", { key: step ? "ArrowRight" : "Home", bubbles: true }));
    const edge = stage.getBoundingClientRect(), cues = boxes(".tl-more:not([hidden])");
    const isOut = (box) => box.left < edge.left - 1 || box.right > edge.right + 1
      || box.top < edge.top - 1 || box.bottom > edge.bottom + 1;
    const shapes = boxes(".tl-node:not(.tl-hidden) .tl-box");
    const labels = boxes(".tl-node:not(.tl-hidden):not([data-cut]) .tl-label");
    steps.push({
      shown: [...stage.querySelectorAll(".tl-node:not(.tl-hidden)")].map((node) => Number(node.dataset.id)),
      overlaps: shapes.some((a, i) => shapes.slice(0, i).some((b) => meet(a, b))),
      cut: labels.filter((box) => meet(box, edge) && (isOut(box) || cues.some((cue) => meet(box, cue)))).length,
      isMoreUntold: shapes.some(isOut) && !cues.length,
      isFocusLost: boxes(".tl-now .tl-box").some(isOut) || Boolean(stage.querySelector(".tl-now[data-cut]")),
    });
  }
  return steps;
}"""


@pytest.mark.parametrize("width", [1280, 420])
def test_no_step_of_any_search_hides_a_change_or_cuts_a_label(show, page, width):
    page.set_viewport_size({"width": width, "height": 600})
    model = tl.load_model("simulated", seed=1)
    runs = dict([*game_runs(1, model), *other_runs(1, model)])
    for name in ["tot_bfs", "tot_dfs", "budget_tot", "best_first", "mcts without a check", "cot_sc", "watch", "graph"]:
        view = tl.play(runs[name])
        steps = show(view).evaluate(SURVEY)
        for frame, step in zip(view.films[0].frames, steps, strict=True):
            assert {node.id for node in frame.changes} <= set(step.pop("shown")), (name, frame.sentence)
            assert not any(step.values()), (name, frame.sentence, step)


def test_what_is_beyond_the_edge_is_counted_and_a_click_away(show, page):
    page.set_viewport_size({"width": 500, "height": 600})
    show(tl.bfs(tl.GraphProblem(nx.path_graph(30), 0, 29)))
    cue = page.locator(".tl-more-left")
    readable = page.locator(".tl-node:not([data-cut]) .tl-label").evaluate_all(
        "labels => labels.filter((label) => label.getBoundingClientRect().left > 0).length"
    )
    expect(cue).to_have_text(f"◂ {30 - readable}")
    while cue.is_visible():
        cue.click()
    expect(page.locator(".tl-label").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".tl-more-right")).to_be_visible()


def test_a_pair_stacks_when_narrow(show, page, game, model):
    page.set_viewport_size({"width": 640, "height": 360})
    upper, lower = show(tl.play(tl.tot_dfs(game, model), tl.cot(game, model))).locator(".tl-player").all()
    assert upper.bounding_box()["x"] == lower.bounding_box()["x"]


def test_details_open_on_the_verdicts_with_v_as_in_the_tree(show, model):
    page = show(tl.tot_bfs(tl.Game24("3 4 9 13"), model, b=3))
    node = page.locator(".tl-wrong", has_text="3 + 8 = 11")
    expect(node.locator(".tl-value")).to_have_text("V ≈0")
    node.click()
    lines = page.locator(".tl-details p").all_text_contents()
    assert lines[:2] == ["11 failed the check", "Scores: V ≈ 0"] and lines[2].startswith("Verdicts: impossible")
    assert page.locator(".tl-details [open] summary").all_text_contents() == ["Raw replies (value)"]


@pytest.mark.parametrize("has_tutor", [True, False])
def test_a_double_click_is_one_pick(show, diamond, has_tutor):
    page = show(Trace(tl.bfs(diamond[0]), show_scores=True, tutor=has_tutor))
    page.locator(".tl-label", has_text="S").dblclick()
    page.locator(".tl-chip", has_text="A").first.dblclick()
    expect(page.locator(".tl-record")).to_have_text("S, A")
    expect(page.locator(".tl-feedback")).not_to_contain_text("✕")
    expect(page.locator(".tl-legend")).to_contain_text("Tab")
