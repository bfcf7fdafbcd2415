import importlib
import inspect
import json
import subprocess
import sys
from pathlib import Path

import jedi
import networkx as nx
import pytest

import tot_lab as tl

DATA = Path(__file__).with_name("data")


def account(run):
    return run.status, run.path, run.cost, run.order, run.answer, run.bill, run.models, run.to_html()


@pytest.mark.parametrize("method", [tl.tot_bfs, tl.tot_dfs, tl.io, tl.cot, tl.cot_sc, tl.best_of])
def test_a_saved_search_over_thoughts_opens_whole(method, game, model, tmp_path):
    run = method(game, model)
    run.save(tmp_path / "run.json")
    assert account(tl.load_run(tmp_path / "run.json")) == account(run)


def test_a_saved_classical_run_keeps_its_states_and_infinite_scores(tmp_path):
    graph = nx.grid_2d_graph(3, 3)
    run = tl.astar(tl.GraphProblem(graph, (0, 0), (2, 2)), lambda state: float("inf") if state == (1, 0) else 0)
    run.save(tmp_path / "run.json")
    json.loads((tmp_path / "run.json").read_text(), parse_constant=pytest.fail)
    assert account(tl.load_run(tmp_path / "run.json")) == account(run)


def test_format_version_1_still_opens():
    astar, beam = tl.load_run(DATA / "astar-v1.json"), tl.load_run(DATA / "tot-bfs-v1.json")
    assert (astar.order, astar.cost) == (list("SBCACG"), 6)
    assert (beam.status, beam.path, beam.models) == ("solved", [(4, 6), (24,)], ["simulated model (seed 0)"])
    assert "reopened" in astar.to_html()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: "", "cut off"),
        (lambda text: "[1, 2]", "not a saved run"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "version 99"),
        (lambda text: text.replace('"events"', '"other"'), "damaged"),
        (lambda text: text.replace('"parents": [0]', '"parents": [77]'), "damaged"),
    ],
)
def test_a_damaged_run_names_the_cause(damage, cause, tmp_path):
    (tmp_path / "run.json").write_text(damage((DATA / "astar-v1.json").read_text()))
    with pytest.raises(tl.BadInput, match=cause):
        tl.load_run(tmp_path / "run.json")


def test_to_networkx_is_the_search_tree(diamond):
    tree = tl.astar(*diamond).to_networkx()
    assert nx.is_arborescence(tree)
    assert sorted(data["g"] for _, data in tree.nodes(data=True) if data["state"] == "C") == [2, 4]


def test_the_import_loads_nothing_heavy():
    code = "import sys, tot_lab; print({'numpy', 'networkx', 'pandas', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_exported_name_exists():
    assert all(callable(getattr(tl, name)) for name in tl.__all__)


def test_an_editor_sees_every_public_name_and_its_signature():
    project = jedi.Project(Path(tl.__file__).parents[1])
    completions = jedi.Script("import tot_lab as tl\ntl.", project=project).complete()
    assert set(tl.__all__) <= {completion.name for completion in completions}
    (signature,) = jedi.Script("import tot_lab as tl\ntl.tot_dfs(", project=project).get_signatures()
    assert "v_th" in [parameter.name for parameter in signature.params]


def test_every_released_name_keeps_its_arguments():
    released = json.loads((DATA / "signatures-v1.json").read_text(encoding="utf-8"))
    for name, arguments in released.items():
        module, _, member = name.rpartition(".")
        now = list(inspect.signature(getattr(importlib.import_module(module), member)).parameters) if arguments else []
        assert hasattr(importlib.import_module(module), member) and now[: len(arguments)] == arguments, name
