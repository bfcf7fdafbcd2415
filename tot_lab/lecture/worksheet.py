"""`tot-lab worksheet`: the exercise sets' hand-traces, on paper."""

import re
from pathlib import Path
from random import Random
from typing import Any

from tot_lab.course.variants import random_run
from tot_lab.errors import BadInput, require_between, require_count
from tot_lab.lecture.export import TEMPLATES
from tot_lab.mistakes import mistaken_traces
from tot_lab.overwriting import is_own_page, require_replaceable, stamped_page, write_whole
from tot_lab.run import Node, Run
from tot_lab.views.frames import scores
from tot_lab.views.player import title
from tot_lab.views.svg import still_picture
from tot_lab.views.trace import Trace
from tot_lab.views.turns import Turn, conventions, turns

MAX_VARIANTS = 1_000
ROWS = 12  # the longest trace, so that the table does not give away the length


def write_worksheets(out: Path, variants: int, kinds: str, seed: int, force: bool = False) -> None:
    require_count("--variants", variants)
    require_between("--variants", variants, 1, MAX_VARIANTS)
    if out.is_file():
        raise BadInput(f"{out} is a file. Name a folder for worksheet.html and key.html.")
    for name in ("worksheet.html", "key.html"):
        require_replaceable(out / name, lambda content: is_own_page(content, b"searches by hand"), force)
    wanted = re.findall(r"[^\s,;]+", kinds.lower().replace("a*", "astar").replace("_", "-")) or [""]
    sheets = {
        f"{seed}-{number}": [
            _problem(random_run(Random(f"{seed} {number} {kind}"), kind)) for kind in dict.fromkeys(wanted)
        ]
        for number in range(1, variants + 1)
    }
    for name in ("worksheet", "key"):
        page = TEMPLATES.get_template("worksheet.html.j2").render(sheets=sheets, is_key=name == "key", rows=ROWS)
        write_whole(out / f"{name}.html", stamped_page(page))


def _problem(run: Run) -> dict[str, Any]:
    is_beam, is_graph = run.algorithm == "ToT-BFS", run.root.g is not None
    order = run.order[is_beam:]
    slips = {name: trace[is_beam:] for name, trace in mistaken_traces(run)}
    return {
        "title": title(run),
        "picture": still_picture(Trace(run, show_scores=False, tutor=False).drawing(), []),
        "conventions": conventions(run) + " Children come in alphabetical order." * is_graph,
        "waiting": "Frontier" if is_graph else "Candidates",
        "steps": [(_waiting(turn), turn.answer.label) for turn in turns(run)],
        "answer": " ".join(order),
        "slips": {name: " ".join(trace) for name, trace in slips.items()},
    }


def _waiting(turn: Turn) -> str:
    def entry(node: Node) -> str:
        letter = {"UCS": "g", "Greedy": "h", "A*": "f"}.get(turn.run.algorithm, "V")
        return node.label + (f" {scores(node)[letter]}" if letter in scores(node) else "")

    return ", ".join(entry(node) for node in turn.choices if turn.status[node] not in ("stale", "pruned"))
