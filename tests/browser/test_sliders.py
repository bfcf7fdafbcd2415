"""The sliders' logic in JavaScript, held to the Python."""

import math
from random import Random

import networkx as nx
import pytest
from playwright.sync_api import expect

import tot_lab as tl
from tot_lab.views.svg import number

# Mount the editor, move its controls, and read all that it shows.
EDIT = """([data, moves]) => {
  const host = document.createElement("div");
  const panel = window.mount(host, data);
  const texts = (selector) => [...host.querySelectorAll(selector)].map((part) => part.textContent);
  return moves.map((values) => {
    panel.change(values);
    const parts = [...host.querySelectorAll(".tl-state, .tl-link")];
    const marks = parts.map((part) => [[...part.classList].sort(), part.textContent]);
    return { lines: texts(".tl-report p"), marks };
  });
}"""


def random_editor(dice):
    graph = dice.choice([nx.Graph, nx.DiGraph])()
    states = dice.sample(["S", "A", "B", "<b>", 7, (0, 1), "long name", 2.5, "G"], dice.randint(2, 9))
    graph.add_nodes_from(states)
    weights = dice.choice([[None], [0, 1, 2, 3], [0.1, 0.2, 0.3, 1 / 3], [1e-6, 1234567.8, 5]])
    for _ in range(dice.randint(1, 3 * len(states))):
        weight = dice.choice(weights)
        graph.add_edge(dice.choice(states), dice.choice(states), **({} if weight is None else {"weight": weight}))
    problem = tl.GraphProblem(graph, states[0], dice.sample(states, dice.randint(1, 2)))
    h = {state: dice.choice([0, 0, 0.3, 1, 2, 2.25, math.inf]) for state in states}
    return tl.heuristic_editor(problem, h, reopen=dice.random() < 0.5)


def test_the_editor_shows_what_python_would(page, diamond):
    verdicts = set()
    for seed in range(150):
        dice = Random(seed)
        editor = random_editor(dice) if seed else tl.heuristic_editor(*diamond, reopen=False)
        data, follow = editor.data, editor.follower()
        if seed == 0:
            page.add_script_tag(content=editor.script())
        opening = [control["value"] for control in data["controls"]]
        moves = [opening]
        for _ in range(8):
            estimates = [dice.choice([value, 0, dice.randrange(12) / 2, dice.randrange(9) / 10]) for value in opening]
            moves.append([*estimates[:-1], dice.random() < 0.5])
        for values, shown in zip(moves, page.evaluate(EDIT, [data, moves])):
            follow(values)
            marks = [[sorted(part.get("class").split()), "".join(part.itertext())] for part in editor.drawing()]
            lines = repr(editor).splitlines()
            assert shown["marks"] == marks and shown["lines"][0] == lines[0], seed
            brief = [line.split(":")[0].removesuffix(".") + "." for line in lines[2:]]
            assert set(shown["lines"]) == {*lines, *brief}, seed
            verdicts.add((lines[0][0], lines[2][0], lines[3][0]))
    assert {("✕", "✓", "✕"), ("✕", "✕", "✕"), ("✓", "✕", "✕"), ("✓", "✓", "✓"), ("N", "✓", "✓")} <= verdicts

    numbers = [Random(seed).random() * 10 ** (seed % 24 - 9) for seed in range(240)] + [0, 100000, 999999.9, 1e6]
    assert page.evaluate("all => all.map((each) => numberText(each))", numbers) == list(map(number, numbers))


def test_the_condorcet_curve_is_pythons(page):
    dice = Random(0)
    cases = []
    for _ in range(3000):
        p, rho = (dice.choice([0, 1, dice.randint(1, 99) / 100, dice.randint(1, 99) / 100]) for _ in range(2))
        cases.append([p, dice.randint(1, 101), rho, dice.random() < 0.5])
    page.add_script_tag(content=tl.condorcet_sliders().script())
    theirs = page.evaluate("cases => cases.map((each) => majorityAccuracy(...each))", cases)
    ours = [tl.correlated_majority_accuracy(p, n, rho, "coin" if coin else "lose") for p, n, rho, coin in cases]
    assert theirs == pytest.approx(ours, abs=1e-12)


@pytest.mark.parametrize("view", ["editor", "condorcet"])
def test_large_fills_the_screen_and_keeps_the_verdict(show, diamond, view):
    view = tl.heuristic_editor(*diamond) if view == "editor" else tl.condorcet_sliders(0.7, 20, 0.2, "coin")
    page = show(view)
    verdict = page.locator(".tl-verdict p").first
    expect(verdict).to_have_text(repr(view).splitlines()[0])
    before = verdict.bounding_box()["height"]
    page.get_by_role("button", name="Large").click()
    expect(page.locator(".tl-large")).to_be_visible()
    assert verdict.bounding_box()["height"] > 1.4 * before
    for part in (verdict, page.locator(".tl-figure svg"), page.get_by_role("checkbox")):
        expect(part).to_be_in_viewport(ratio=0.99)
