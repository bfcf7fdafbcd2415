"""`tot-lab worksheet`: the exercise sets' hand-traces, on paper."""

import re
from pathlib import Path
from random import Random
from typing import Any

from tot_lab.course.variants import random_run
from tot_lab.descriptions.registry import description_of
from tot_lab.errors import BadInput, require_between, require_count
from tot_lab.lecture.export import TEMPLATES
from tot_lab.mistakes import mistaken_traces
from tot_lab.overwriting import is_own_page, require_replaceable, stamped_page, write_whole
from tot_lab.run import Run
from tot_lab.views.svg import still_picture
from tot_lab.views.trace import Trace
from tot_lab.views.trace_steps import TraceStep, conventions, trace_rules, trace_steps
from tot_lab.views.wording import scores, title

MAX_VARIANTS = 1_000
ROWS = 12  # the longest trace, so that the table does not give away the length


def write_worksheets(out: Path, variants: int, kinds: str, seed: int, force: bool = False) -> None:
    require_count("--variants", variants)
    require_between("--variants", variants, 1, MAX_VARIANTS)
    if out.is_file():
        raise BadInput(f"{out} is a file. Name a folder for worksheet.html and key.html.")
    for name in ("worksheet.html", "key.html"):
        require_replaceable(out / name, _is_a_worksheet, force)
    sheets = {}
    for number in range(1, variants + 1):
        runs = [random_run(Random(f"{seed} {number} {kind}"), kind) for kind in _read_kinds(kinds)]
        sheets[f"{seed}-{number}"] = [_problem(run) for run in runs]
    template = TEMPLATES.get_template("worksheet.html.j2")
    for name in ("worksheet", "key"):
        page = template.render(sheets=sheets, is_key=name == "key", rows=ROWS)
        write_whole(out / f"{name}.html", stamped_page(page))


def _is_a_worksheet(content: bytes) -> bool:
    return is_own_page(content, b"searches by hand")


def _read_kinds(text: str) -> list[str]:
    text = text.lower().replace("a*", "astar").replace("_", "-")
    kinds = re.findall(r"[^\s,;]+", text)
    if not kinds:
        return [""]  # which random_run refuses, with the list of kinds
    return list(dict.fromkeys(kinds))


def _problem(run: Run) -> dict[str, Any]:
    first = 1 if trace_rules(run) == "beam" else 0  # a beam's root is not part of its answer
    rules = conventions(run)
    if run.has_path_costs:
        rules += " Children come in alphabetical order."
    drawing = Trace(run, show_scores=False, tutor=False).drawing()
    return {
        "title": title(run),
        "picture": still_picture(drawing, []),
        "conventions": rules,
        "waiting": "Frontier" if run.has_path_costs else "Candidates",
        "steps": [(_waiting(step), step.answer.label) for step in trace_steps(run)],
        "answer": " ".join(run.order[first:]),
        "slips": {name: " ".join(order[first:]) for name, order in mistaken_traces(run)},
    }


def _waiting(step: TraceStep) -> str:
    letter = description_of(step.run).ordered_by
    entries = []
    for node in step.choices:
        if step.status[node] not in ("stale", "pruned"):
            score = scores(node).get(letter, "")
            entries.append(f"{node.label} {score}".strip())
    return ", ".join(entries)
