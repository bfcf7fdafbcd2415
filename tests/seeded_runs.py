"""Seeded runs of every method on every task, each as a digest of its saved file.

`python tests/seeded_runs.py` prints them. tests/data/seeded-runs-v1.json is that output from the first release.
"""

import hashlib
import json
import tempfile
from pathlib import Path
from random import Random

import networkx as nx

import tot_lab as tl

WORDS = "ladder violin honey puddle ticket cactus kettle"
LATER_SETTINGS = ("check",)  # a run now saves these too


def plain_beam(start, generate, evaluate, b, T):
    beam = [start]
    for _ in range(T):
        candidates = list(dict.fromkeys(child for state in beam for child in generate(state)))
        V = dict(zip(candidates, evaluate(candidates)))
        beam = sorted(candidates, key=V.get, reverse=True)[:b]
    return beam


def merge_sort(do, start):
    halves = [do.keep_best(do.generate(half, k=3)) for half in do.split(start, 2)]
    merged = do.keep_best(do.aggregate(halves, k=3))
    refined = do.refine(merged, k=2)
    return do.keep_best([merged, *do.validate(refined)])


def classical_runs(seed):
    dice = Random(seed)
    graph = nx.DiGraph()
    graph.add_nodes_from(range(12))
    for _ in range(36):
        graph.add_edge(dice.randrange(12), dice.randrange(12), weight=dice.randint(0, 6))
    problem = tl.GraphProblem(graph, 0, 11)
    h = {state: dice.randint(0, 9) for state in graph}
    for search in (tl.bfs, tl.dfs, tl.ucs):
        yield search.__name__, search(problem)
        yield f"{search.__name__} with repeats", search(problem, keep_repeats=True, max_expansions=20)
    yield "greedy", tl.greedy(problem, h)
    yield "astar", tl.astar(problem, h)
    yield "astar without reopening", tl.astar(problem, h, reopen=False)
    doubling = tl.Problem(1, lambda n: "+*", lambda n, sign: n + 1 if sign == "+" else 2 * n, lambda n: n == 11 + seed)
    yield "bfs on demand", tl.bfs(doubling)


def game_runs(seed, model):
    game = tl.puzzles(100)[17 * seed]
    for method in (tl.io, tl.cot, tl.cot_sc, tl.best_of, tl.tot_bfs, tl.tot_dfs, tl.budget_tot, tl.best_first):
        yield method.__name__, method(game, model)
    yield "relative beam", tl.tot_bfs(game, model, b=4, relative=0.5)
    yield "capped calls", tl.tot_bfs(game, model, max_calls=12)
    yield "capped tokens", tl.tot_dfs(game, model, max_tokens=9_000)
    yield "one branch", tl.tot_dfs(game, model, backtrack=False)
    yield "few steps", tl.tot_dfs(game, model, max_steps=3, stop_when_solved=True)
    yield "g in tokens", tl.best_first(game, model, g="tokens", weight=200)
    yield "mcts", tl.mcts(game, model, iterations=60)
    yield "mcts without a check", tl.mcts(game, model, iterations=30, check=False)
    sample = tl.sample_generator(game, model, k=3, separately=True)
    yield "sample and vote", tl.tot_bfs(game, b=2, generate=sample, evaluate=tl.vote_evaluator(game, model))
    propose = tl.propose_generator(game, model, k=6)
    yield "watch", tl.watch(plain_beam, game, propose, tl.value_evaluator(game, model), b=3, T=3)


def other_runs(seed, model):
    yield "crossword", tl.tot_dfs(tl.crosswords()[seed], model, max_steps=12)
    outline = tl.Outline("a shy dragon", WORDS)
    yield "outline", tl.tot_bfs(outline, model, b=2, synthesise=True)
    yield "pairwise", tl.tot_bfs(outline, model, b=1, evaluate=tl.pairwise_evaluator(outline, model))
    story = tl.Story("a shy dragon", WORDS)
    revise = tl.refine_generator(story, model)
    yield "revisions", tl.tot_bfs(story, b=2, T=1, generate=revise, evaluate=tl.score_evaluator(story, model))
    yield "self_refine", tl.self_refine(story, model)
    yield "reflexion", tl.reflexion(story, model)
    total = tl.running_totals(6, 5)[seed]
    yield "least_to_most", tl.least_to_most(total, model)
    yield "zero-shot chain", tl.cot(total, model, examples=False)
    yield "decision", tl.cot(tl.loan_requests()[seed], model)
    digits = tl.digit_lists(32, 5)[seed]
    yield "graph", tl.graph_of_thoughts(digits, model, merge_sort)
    yield "sorting chains", tl.cot_sc(digits, model, n=4)
    table = tl.TokenTable({"": {"a": 0.6, "b": 0.4}, "a": {"x.": 0.5, "y": 0.5}, "b": {"z.": 0.9, "y": 0.1}})
    yield "tokens", tl.token_beam(table, b=seed + 1)


def all_runs():
    for seed in range(5):
        model = tl.load_model("simulated", seed=seed)
        for runs in (classical_runs(seed), game_runs(seed, model), other_runs(seed, model)):
            for name, run in runs:
                yield f"{name}, seed {seed}", run


def digest(run):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.json")
        run.save(path)
        saved = json.loads(path.read_text(encoding="utf-8"))
    for name in LATER_SETTINGS:
        saved["settings"].pop(name, None)
    parts = ["algorithm", "settings", "status", "stopped_by", "goal", "answer", "nodes", "events", "calls"]
    text = json.dumps([repr(run), *(saved[part] for part in parts)], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def digests():
    return {name: digest(run) for name, run in all_runs()}


if __name__ == "__main__":
    print(json.dumps(digests(), indent=0))
