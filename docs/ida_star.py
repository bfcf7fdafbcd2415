"""IDA* (Korf, 1985): depth-first search under a bound on f = g + h, which rises each round."""

import math

import tot_lab as tl

tl.describe_algorithm(
    "IDA*",
    pseudocode=[
        ("start", "bound ← h(start)"),
        ("restart budget", "repeat: visit(start), where visit(n) is:"),
        ("cut", "  if f(n) > bound: cut n off"),
        ("take solved", "  if n is a goal: return its path"),
        ("expand", "  visit each child that is not on the path to n"),
        ("exhausted", "bound ← the lowest f cut off; fail if none"),
    ],
    wording={
        "restart": "Start from {node}, with the bound {detail}.",
        "cut": "{node} has f = {f}, which is over the bound {detail}: cut it off.",
        "take": "Visit {node}: f = {g} + {h} is within the bound.",
    },
    marks={"cut": "pruned"},
)


def ida_star(problem, h):
    """`h` is a function of a state."""
    run = tl.Run("IDA*")

    def new_node(state, parent, action, g):
        node = run.add(state, parent, action)
        node.g = g
        node.h = h(state)
        return node

    root = new_node(problem.start, None, "", 0)
    bound = root.h
    while bound < math.inf:
        run.record("restart", [root], detail=bound)
        next_bound = math.inf
        stack = [root]
        while stack:
            node = stack.pop()
            if node.g + node.h > bound:
                run.record("cut", [node], detail=bound)
                next_bound = min(next_bound, node.g + node.h)
                continue
            run.take(node)
            if problem.is_goal(node.state):
                return run.finish(node)
            path = [each.state for each in node.lineage()]
            children = []
            for action, state, cost in problem.successors(node.state):
                if state not in path:
                    children.append(new_node(state, node, action, node.g + cost))
            run.expand(node, children)
            stack += reversed(children)
        bound = next_bound
    return run.finish(None)
