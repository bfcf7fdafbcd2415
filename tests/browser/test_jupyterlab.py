"""The four widgets, each driven in a real JupyterLab."""

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

DIAMOND = """import networkx as nx, tot_lab as tl
graph = nx.DiGraph()
graph.add_weighted_edges_from([("S", "A", 1), ("S", "B", 1), ("A", "C", 1), ("B", "C", 3), ("C", "G", 4)])
problem, h = tl.GraphProblem(graph, "S", "G"), dict(S=0, A=1, B=0, C=0, G=0)"""
TEXT_SIZES = """texts => texts.filter(text => text.getBBox().width)
    .map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"""

expect.set_options(timeout=30_000)


def test_the_player(lab, axe_faults):
    lab.run('import tot_lab as tl\ntl.tot_bfs(tl.Game24("3 4 9 13"), tl.load_model(), b=3)')
    page = lab.page
    expect(page.locator(".tl-sentence")).to_contain_text("Solved")
    page.locator(".tl-node", has_text="3 5 13").locator(".tl-label").click()
    for told in ("3 4 9 13 → 3 5 13 (9 - 4 = 5)", "V = 0.05", "Numbers: 3 5 13", "likely"):
        expect(page.locator(".tl-details")).to_contain_text(told)
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "x"):  # in a notebook, x cuts the cell
        page.keyboard.press(key)
    expect(page.locator(".tl-sentence")).to_contain_text("The evaluator scores 8 states")
    expect(page.locator(".tl-bill")).to_contain_text("9 calls")
    page.get_by_label("Step forward").click()
    expect(page.locator(".tl-side")).to_contain_text("Beam (3)")
    lab.command("apputils:change-theme", {"theme": "JupyterLab Dark"})
    expect(page.locator(".tl")).to_have_css("background-color", "rgb(21, 24, 28)")
    assert axe_faults(".tl") == []
    lab.command("apputils:change-theme", {"theme": "JupyterLab Light"})
    expect(page.locator(".tl")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.get_by_role("button", name="The tree in words").click()
    expect(page.locator(".tl-details li li", has_text="3 5 13")).to_contain_text("9 - 4 = 5; V 0.05; kept")
    assert axe_faults(".tl") == []
    for key in ("Escape", "End", "l"):
        page.keyboard.press(key)
    expect(page.locator(".tl-large")).to_be_visible()
    assert page.locator(".tl-player").bounding_box() == pytest.approx({"x": 0, "y": 0, **page.viewport_size}, abs=2)
    assert page.locator(".tl-drawing .tl-label").first.bounding_box()["height"] >= 20
    with page.expect_download() as download:
        page.get_by_label("Save this step").click()
    assert len(set(imread(download.value.path(), "png").round(1).flat)) > 5  # no blank picture


def test_a_real_gpt4_tree_is_readable_as_it_first_appears(paper_logs, lab):
    lab.run("import tot_lab as tl\ntl.paper_runs()[0]")
    expect(lab.page.locator(".tl-source")).to_contain_text("recorded model (GPT-4")
    sizes = lab.page.locator(".tl-drawing text").evaluate_all(TEXT_SIZES)
    assert len(sizes) > 50 and min(sizes) >= 12
    for box in lab.page.locator(".tl-box").all():
        expect(box).to_be_in_viewport(ratio=0.95)


def test_click_to_trace(lab, axe_faults):
    lab.run(DIAMOND + "\ntl.trace(tl.astar(problem, h))")

    def click(state):
        lab.page.locator(".tl-state .tl-label", has_text=state).click()

    for state in "SA":
        click(state)
    expect(lab.page.locator(".tl-feedback")).to_contain_text("A has f = 1 + 1 = 2")
    assert axe_faults(".tl") == []
    for state in "BACG":
        click(state)
    expect(lab.page.locator(".tl-trace")).to_contain_text("Done, with 1 wrong pick.")
    expect(lab.page.locator(".tl-record")).to_have_text("S, B, A, C, G")


def test_the_heuristic_editor(lab, axe_faults):
    lab.run(DIAMOND + "\ntl.heuristic_editor(problem, h)")
    report = lab.page.locator(".tl-report")
    expect(report).to_contain_text("cost 6: the cheapest")
    slider = lab.page.get_by_role("slider", name="h(A)")
    slider.drag_to(lab.page.locator("label", has=slider).locator(".tl-readout"))
    expect(report).to_contain_text("S → B → C → G, cost 8. The cheapest costs 6.")
    expect(report).to_contain_text("not admissible: h(A) = 11, but the true cost from A is 5")
    assert axe_faults(".tl") == []
    lab.page.get_by_role("button", name="Reset").press("Enter")
    expect(report).to_contain_text("h is admissible")
    expect(slider).to_have_value("1")


def test_the_condorcet_sliders(lab, axe_faults):
    lab.run("import tot_lab as tl\ntl.condorcet_sliders(p=0.6, n=3)")
    told = lab.page.locator(".jp-OutputArea [role=status]")
    expect(told).to_contain_text("64.8%")
    lab.page.get_by_role("slider", name="voters, n").press("ArrowLeft")
    expect(told).to_contain_text("36.0%")
    lab.page.get_by_role("checkbox", name="a coin settles a tie").press("Space")
    expect(told).to_contain_text("60.0%")
    assert axe_faults(".tl") == []


def test_a_lesson_shows_its_pictures_before_it_is_run_and_its_widgets_after(lab):
    lab.open("notebooks/00-start-here.ipynb")
    first = next(i for i, cell in enumerate(lab.cells()) if cell["source"].startswith("tl.play"))
    lab.scroll_to(first)
    expect(lab.page.locator('img[alt^="CoT"]').first).to_be_visible()
    lab.run_all()
    lab.scroll_to(first)
    expect(lab.page.locator(".tl-player").first).to_be_visible()
    outputs = [output for cell in lab.cells() for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output["output_type"] == "error" or output.get("name") == "stderr"]


def test_at_200_percent_zoom_a_control_and_its_result_share_the_screen(lab):
    many = "tl.heuristic_editor(tl.GraphProblem(nx.path_graph(12), 0, 11), lambda state: 0)"
    player = 'tl.tot_bfs(tl.Game24("3 4 9 13"), tl.load_model())'
    lab.run(DIAMOND, many, "tl.condorcet_sliders()", player, "tl.trace(tl.astar(problem, h))")
    lab.page.set_viewport_size({"width": 640, "height": 360})
    room = lab.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    sliders = (".tl-verdict", ".tl-controls")
    pairs = [sliders, sliders, ("[title^='Step forward']", ".tl-stage"), (".tl-choices", ".tl-feedback")]
    for index, (upper, lower) in enumerate(pairs, start=1):
        output = lab.output(index)
        expect(output.locator(".tl-card")).to_be_visible()
        top, bottom = output.locator(upper).bounding_box(), output.locator(lower).bounding_box()
        assert bottom["y"] + bottom["height"] - top["y"] <= room, upper
        assert output.locator(".tl-card").evaluate("card => card.scrollWidth <= card.clientWidth")
