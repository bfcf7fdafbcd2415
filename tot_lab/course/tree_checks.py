"""The checks of a student's own ToT-BFS and ToT-DFS, on small trees, drawn beside the kit's run."""

from collections.abc import Iterator
from random import Random
from typing import Any

from tot_lab.course.checks import causes
from tot_lab.course.code_checks import READY_MADE, common_causes
from tot_lab.course.feedback import Wrong, quoted
from tot_lab.course.guard import call
from tot_lab.course.typed import as_list
from tot_lab.mistakes import ADVICE, mistaken_traces
from tot_lab.run import Run
from tot_lab.thoughts.thought_tree import ThoughtTree
from tot_lab.thoughts.tree_search import tot_bfs, tot_dfs
from tot_lab.views.svg import still_picture
from tot_lab.views.tree import draw_tree, whole_tree

TREES_PER_DEPTH = 10
_MISCONCEPTIONS = ("best b per parent", "best child per parent", "pruned parents expanded", "lowest V first")
_DEPTH_MISCONCEPTIONS = ["equal to v_th kept", "no pruning", "children unsorted", "lowest V first", "ties to the newer"]
_DEPTH_MISCONCEPTIONS += ["stop at the first leaf", "best of the whole frontier", "no depth limit"]
# Each round adds one difficulty, so a function that first fails there has shown what it lacks.
_ROUNDS = {
    "": "",
    "ties broken wrongly": "It is right as long as no values tie. A tie goes to the older state, so sort by the value "
    "alone: sorting pairs, or a set, changes the order of equals.",
    "no merging": "This time the generator gave each child twice. Merge equal states before you select.",
}


def expect_beam(answer: Any, dice: Random) -> None:
    """`answer(start, generate, evaluate, b, T)` returns ToT-BFS's last beam, best first."""
    for mistake, advice in _ROUNDS.items():
        trees = sorted(_trees(dice, has_ties=mistake == "ties broken wrongly"), key=lambda tree: len(tree.depth))
        runs = [tot_bfs(tree, b=b) for tree in trees for b in (1, 2, 3)]
        for run in runs:
            expanded: list[Any] = []
            beam: Any = []
            try:
                _judge(beam := _theirs(answer, run, expanded, copies=1 + (mistake == "no merging")), run)
            except Wrong as fault:
                names = [mistake] if mistake else common_causes(lambda case: _explaining(answer, case), runs)
                kept = expanded[:50] + (list(beam) if isinstance(beam, list) else [])
                told = [advice] if mistake else causes([ADVICE[name] for name in names])
                raise _failure(run, fault, told, names, kept) from None


def expect_depth_first(answer: Any, dice: Random) -> None:
    """`answer(start, generate, evaluate, v_th, T)` returns the states in the order that ToT-DFS visits them."""
    trees = sorted([*_trees(dice, has_ties=False), *_trees(dice, has_ties=True)], key=lambda tree: len(tree.depth))
    runs = [tot_dfs(tree, v_th=0.2, T=T) for tree in trees for T in range(max(1, tree.T - 1), tree.T + 1)]

    def explaining(run: Run) -> list[str]:
        orders = dict.fromkeys(_DEPTH_MISCONCEPTIONS, run.order) | dict(mistaken_traces(run))
        theirs = _theirs(answer, run, [])
        return [name for name, order in orders.items() if isinstance(theirs, list) and list(theirs) == order]

    for run in runs:
        order: Any = []
        try:
            if not isinstance(order := _theirs(answer, run, []), list):
                raise Wrong(f"Your function returned {quoted(order)}. It should return a list of the states visited.")
            if list(order) != run.order:
                raise Wrong(f"Your function returned {quoted(list(order))}, and the order is {quoted(run.order)}.")
        except Wrong as fault:
            names, visited = common_causes(explaining, runs), list(order) if isinstance(order, list) else []
            raise _failure(run, fault, causes([ADVICE[name] for name in names]), names, visited) from None


def _failure(run: Run, fault: Wrong, advice: list[str], mistakes: list[str], visited: list[Any]) -> Wrong:
    knob = _knob(run)
    return Wrong(
        f"The smallest tree that fails is below, with {knob} = {run.settings[knob]} and T = {run.settings['T']}.",
        str(fault),
        *advice,
        mistakes=mistakes,
        pictures=[_tree_picture("Yours", run, visited), _tree_picture("Ours", run, run.order)],
    )


def _knob(run: Run) -> str:
    return "b" if run.algorithm == "ToT-BFS" else "v_th"


def _trees(dice: Random, has_ties: bool) -> Iterator[ThoughtTree]:
    for T in [1, 2, 3] * TREES_PER_DEPTH:
        names = (f"{letter}{suffix}" for suffix in ("", 2) for letter in dice.sample("ABCDEFGHJKLMNPQRTUVWXYZ", 23))
        children: dict[str, list[str]] = {}
        level = ["S"]
        for _ in range(T):
            children |= {s: [next(names) for _ in range(dice.randint(1, 3))] for s in level}
            level = [child for state in level for child in children[state]]
        states = [state for below in children.values() for state in below]
        values = dice.choices([20, 50, 80], k=len(states)) if has_ties else dice.sample(range(1, 100), len(states))
        yield ThoughtTree(children, {state: value / 100 for state, value in zip(states, values)})


def _theirs(answer: Any, run: Run, expanded: list[Any], copies: int = 1) -> Any:
    tree = run.problem

    def known(state: Any) -> Any:
        if state not in list(tree.depth):
            raise Wrong(f"{quoted(state)} is no state of this tree. `generate` takes one state, and `evaluate` a list.")
        return state

    def generate(state: Any) -> list[Any]:
        expanded.append(known(state))
        return tree.generate(state) * copies

    def evaluate(states: Any) -> list[float]:
        if isinstance(states, str):
            raise Wrong(f"`evaluate` takes a list of states, and you gave it the one state {quoted(states)}.")
        return tree.evaluate([known(state) for state in states])

    settings = run.settings[_knob(run)], run.settings["T"]
    return as_list(call(answer, tree.start, generate, evaluate, *settings, forbid=READY_MADE))


def _last_beam(order: list[str], tree: ThoughtTree) -> list[str]:
    return [state for state in order if tree.depth[state] == tree.T]


def _judge(beam: Any, run: Run) -> None:
    if not isinstance(beam, list) or not all(isinstance(state, str) for state in beam):
        raise Wrong(f"Your function returned {quoted(beam)}. It should return the last beam: a list of states alone.")
    if list(beam) != (right := _last_beam(run.order, run.problem)):
        raise Wrong(f"Your function returned {quoted(list(beam))}, and the last beam is {quoted(right)}.")


def _explaining(answer: Any, run: Run) -> list[str]:
    beam = _theirs(answer, run, [])
    orders = dict.fromkeys(_MISCONCEPTIONS, run.order) | dict(mistaken_traces(run))
    survivors = sorted(map(str, beam)) if isinstance(beam, list) else None
    return [name for name, order in orders.items() if sorted(_last_beam(order, run.problem)) == survivors]


def _tree_picture(who: str, expected: Run, kept: list[Any]) -> str:
    whole = whole_tree(expected)
    status = {node: "kept" if node.state in kept else "pruned" for node in whole.nodes}
    return still_picture(draw_tree(whole, whole.nodes, status), [f"{who}: ● expanded or returned"])
