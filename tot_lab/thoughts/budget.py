"""Budget ToT: one branch, one thought at a time, with retries and a bounded number of rollbacks."""

from collections import defaultdict
from typing import Any

from tot_lab.errors import require_between, require_count
from tot_lab.models.caps import OutOfBudget
from tot_lab.models.meter import metered
from tot_lab.models.model import Model
from tot_lab.run import Node, Run
from tot_lab.thoughts.explorer import prepare
from tot_lab.thoughts.generators import sample_generator
from tot_lab.thoughts.task import Evaluator, Generator, Task


def budget_tot(
    task: Task,
    model: Model | None = None,
    *,
    v_th: float = 0.01,
    tries: int = 3,
    rollbacks: int = 2,
    T: int | None = None,
    generate: Generator | None = None,
    evaluate: Evaluator | None = None,
    **caps: float,
) -> Run:
    """Accept the first thought with V > v_th. After `tries` failures, undo the last step.

    It asks the generator at most tries * (T + 2 * rollbacks) times, and takes the first new
    thought of each reply.
    """
    require_between("v_th", v_th)
    require_count("tries", tries)
    require_count("rollbacks", rollbacks, least=0)
    if generate is None and isinstance(model, Model):
        generate = sample_generator(task, model, k=1)
    settings = {"v_th": v_th, "tries": tries, "rollbacks": rollbacks}
    explorer = prepare("Budget ToT", task, model, generate, evaluate, T, **settings)
    run = explorer.run
    tried: dict[Node, set[Any]] = defaultdict(set)  # so that no dead end is entered twice

    def accepted_child(node: Node) -> Node | None:
        for _ in range(tries):
            states = explorer.next_states(node)
            states.sort(key=lambda state: state in tried[node])  # the new ones first
            children = explorer.add_children(node, states[:1])
            new_children = run.merge(children, seen=tried[node])
            if not new_children:
                continue
            (child,) = new_children
            tried[node].add(child.state)
            explorer.score([child])
            survivors = run.prune([child], v_th)
            if survivors:
                return child
        return None

    with metered(run, **caps):
        node = run.root
        run.take(node)
        while not explorer.is_final(node):
            child = accepted_child(node)
            if child:
                node = child
                run.take(node)
            elif node.parent is None:
                raise OutOfBudget("tries")
            elif rollbacks == 0:
                raise OutOfBudget("rollbacks")
            else:
                rollbacks -= 1
                node = node.parent
                run.backtrack(node)
        explorer.finish(explorer.check([node]))
    return run
