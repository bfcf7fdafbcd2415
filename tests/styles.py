"""A grammar of the ways in which students write and run a notebook, and a real kernel to run them in."""

import ast
import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from functools import cache
from random import Random
from textwrap import indent

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from tot_lab.course.judge_forms import form_line
from tot_lab.course.master import read_master
from tot_lab.course.release import student_copy
from tot_lab.course.start import material

AUTHORS_PYTHON = os.environ.get("TOT_LAB_AUTHORS_PYTHON", sys.executable)
COLAB = "from google.colab import drive\ndrive.mount('/content/drive')\n"  # only the author's machine has it


@cache
def author_has_python_3_12():
    return subprocess.call([AUTHORS_PYTHON, "-c", "import sys; sys.exit(sys.version_info < (3, 12))"]) == 0


@cache
def master_of(number):
    (path,) = (material() / "solutions").glob(f"{number}-*.ipynb")
    return path, read_master(path)


def worked(master, student_id):
    names = {"__name__": "__main__"}
    for cell in master.cells:
        if cell.node.cell_type == "code" and not cell.checks and "tl.watch" not in cell.node.source:
            with redirect_stdout(None):
                exec(cell.node.source.replace('"practice"', repr(student_id)), names)
    return names


def value_styles(name, value):
    """Each is a list of cells."""
    styles = [
        [f"{name} = {value!r}"],
        [f"{name}: object = {value!r}\n{name}"],
        [f"mine = {value!r}", f"{name} = mine"],
        [f"{name}, unused = {value!r}, 0"],
        [f"%time {name} = {value!r}"],
        [f"try:\n    {name} = undefined\nexcept NameError:\n    {name} = {value!r}"],
        [f"def give():\n    global {name}\n    {name} = {value!r}", "give()"],
        [f"import asyncio\n{name} = await asyncio.sleep(0, {value!r})"],
        [f"kept = [{value!r}]\n{name} = kept[sum([0, 0])]"],
        [f"%%writefile {name}_file.py\nVALUE_IN_FILE = {value!r}", f"%run -i {name}_file.py\n{name} = VALUE_IN_FILE"],
    ]
    if isinstance(value, list):
        styles.append([f"{name} = []", f"for item in {value!r}:\n    {name}.append(item)"])
        styles.append([f"from collections import deque\n{name} = deque({value!r})"])
        styles.append([f"import numpy as np\n{name} = np.array({value!r})"])
        styles.append([f"{name} = {value[::-1]!r}", f"{name}.reverse()"])
    if isinstance(value, dict):
        styles.append([f"{name} = {{}}", "\n".join(f"{name}[{key!r}] = {item!r}" for key, item in value.items())])
    return styles


def function_styles(name, solution, is_right):
    """The worked function under another name, and an answer that passes its result through something."""
    inner = solution.replace(f"def {name}(", f"def inner_{name}(")
    takes = re.search(rf"def {name}\((.*)\)", solution)[1]
    result = f"inner_{name}({takes})" if is_right else "None"

    def answer(body):
        return f"{inner}\n\ndef {name}({takes}):\n{indent(body, '    ')}"

    node = f"class Node:\n    def __init__(self, held):\n        self.of_{name} = held"
    helper = f"def helper(held):\n    return held['{name}']"
    styles = [
        [answer(f"return {result}")],
        [f"{node}\n\n" + answer(f"return Node({result}).of_{name}")],
        [node, answer(f"return Node({result}).of_{name}")],
        [f"{helper}\n\n" + answer(f"return helper({{'{name}': {result}}})")],
        [answer(f"return last_{name}([{result}])"), f"def last_{name}(held):\n    return held[-1]"],
        ["import queue\n" + answer(f"line = queue.Queue()\nline.put({result})\nreturn line.get()")],
        [answer(f"return [{result}][sum([0, 0])]")],
        ["PLACE = 0\n" + answer(f"return [{result}, None][PLACE]")],
        [f"{inner}\n{name} = lambda {takes}: {result}"],
        ["from __future__ import annotations\n" + answer(f"return {result}").replace("):", ") -> Later:", 1)],
        [f"{COLAB}import operator as op\n" + answer(f"return op.getitem([{result}], 0)")],
    ]
    if name in ("my_bfs", "my_ucs", "explore"):
        styles.append(["from collections import deque\n" + answer(f"return deque({result} or [])")])
        styles.append([answer(f"yield from {result} or []")])
    if name in ("my_bfs", "my_ucs"):
        styles.append(["import numpy as np\n" + answer(f"return np.array({result} or [])")])
    if name == "explore" and is_right:
        styles.append([answer("return inner_explore(start, generate, lambda s: evaluate(x for x in s), b, T)")])
    return styles


def dressed(dice, source):
    if source.startswith(("%", "from __future__")) or "await" in source:
        return source
    openings = ["", "", "", "", "%%time\n", "%%prun -q\n", "%%capture\n", "%matplotlib inline\n", "!true\n", COLAB]
    if author_has_python_3_12():
        openings += ['d = {"a": 1}\nprint(f"{d["a"]}", f"{"\\n".join(["x"])!r:>{9}}")\n', "def same[T](x: T): ...\n"]
    return dice.choice(openings) + source + dice.choice(["", "", "\nprint('done')", "\n1 / 0"])


def scratch_for(name, is_function):
    borrowing = [f"{name} = None", f"del {name}", f"for {name} in ['BFS', 3]:\n    pass", f"{name} = object()"]
    if is_function:
        return [*borrowing, f"import heapq\n{name}, state = heapq.heappop([(1, 'A')])", f"def {name}(): pass"]
    return [*borrowing, f"{name} = tl.bfs", f"def {name}(x):\n    return x"]


SCRATCH = [
    "queue = []",
    "class Node:\n    pass",
    "helper = 3",
    "PLACE = 1",
    "undefined + 1",
    "def broken(:",
    "op = '+'",
]
LAST_SCRATCH = ["sum = 0", "list = [1]", "WORTH = globals().get('WORTH', {})\nWORTH['likely'] = 0.5", "deque = 1"]


class Author:
    """One student's notebook, and the order in which they ran its cells."""

    def __init__(self, number, seed):
        self.dice = Random(f"{number} {seed}")
        self.id = f"s{seed}"
        _, self.master = master_of(number)
        self.right = worked(self.master, self.id)
        self.other = worked(self.master, f"another {seed}")
        self.page = [
            self.cell(cell.source.replace('"practice"', repr(self.id)))
            for cell in student_copy(self.master).cells
            if cell.cell_type == "code" and "tl.watch" not in cell.source
        ]
        self.keeps_outputs = self.dice.random() < 0.6  # without them, the page alone must tell the story
        self.afterwards = []  # what they ran after going down the page once
        self.appended = []
        self.last_of_all = []
        self.at_the_foot = []
        for item in self.master.items:
            if not item.is_written and self.dice.random() < 0.95:
                self.answer(item)
        for source in self.dice.sample(SCRATCH + LAST_SCRATCH, self.dice.randint(0, 4)):
            self.add_scratch(source, self.dice.randint(4, len(self.page)))
        going_down = [cell for cell in self.page if not any(cell is each for each in self.last_of_all)]
        self.session = going_down + self.afterwards + self.last_of_all
        self.page += self.appended + self.at_the_foot

    def cell(self, source):
        return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}

    def place_of(self, pattern):
        return next(place for place, cell in enumerate(self.page) if re.search(pattern, cell["source"], re.M))

    def attempt(self, item, chance_of_right):
        is_right = self.dice.random() < chance_of_right
        if callable(self.right[item.name]):
            solution = re.sub(r" *###.*\n?", "", self.master.solution_of(item).node.source)
            styles = function_styles(item.name, solution, is_right)
        else:
            styles = value_styles(item.name, plain((self.right if is_right else self.other)[item.name]))
        *before, last = self.dice.choice(styles)
        return [self.cell(source) for source in [*before, dressed(self.dice, last)]]

    def answer(self, item):
        stub = self.place_of(rf"^(def {item.name}\(|{item.name} =)")
        cells = self.attempt(item, 0.75)
        if self.dice.random() < 0.15:
            draft = f"print(defined_later_{item.name})\n{item.name} = lambda *anything: 0"
            cells = [self.cell(draft), self.cell(f"defined_later_{item.name} = 1"), *cells]
        keeps_stub = self.dice.random() < 0.2
        self.page[stub + keeps_stub : stub + 1] = cells
        check = self.page[self.place_of(rf"^{item.variable}\.check")]
        later = self.dice.choice(["nothing", "nothing", "scratch", "scratch", "corrections", "helper", "goes back up"])
        if later == "scratch":
            source = self.dice.choice(scratch_for(item.name, callable(self.right[item.name])))
            self.add_scratch(source, self.place_of(rf"^{item.variable}\.check") + self.dice.randint(0, 1))
        elif later == "corrections" and not self.is_used_by_another(item):
            for _ in range(self.dice.randint(1, 3)):
                self.append(*self.attempt(item, 0.6), self.check_again(check, self.wrong_one_can_be_read(item)))
        elif later == "helper" and f"def last_{item.name}" in cells[-1]["source"] and not self.is_used_by_another(item):
            fixed = self.cell(cells[-1]["source"])
            cells[-1]["source"] = cells[-1]["source"].replace("held[-1]", "None")
            self.append(fixed, self.check_again(check))
        elif later == "goes back up" and self.keeps_outputs and not self.is_used_by_another(item):
            self.append(*self.attempt(item, 0.5))
            self.afterwards += [*cells, check]

    def is_used_by_another(self, item):
        """The notebook would keep that one's old verdict."""
        others = [self.master.solution_of(each).node.source for each in self.master.items if each != item]
        return any(re.search(rf"\b{item.name}[.(]", source) for source in others)

    def append(self, *cells):
        self.afterwards += cells
        self.appended += [cell for cell in cells if not cell.get("unsaved") and not self.is_on_page(cell)]

    def is_on_page(self, cell):
        return any(cell is each for each in self.page)

    def check_again(self, check, may_leave_no_sign=True):
        """In its own cell, or in a copy. Or they don't, and the test asks the notebook what it would have said."""
        ways = [self.cell(check["source"])]
        if may_leave_no_sign or self.keeps_outputs:
            ways.append(check)
        if may_leave_no_sign:
            ways.append(self.cell(check["source"]) | {"unsaved": True})
        return self.dice.choice(ways)

    def wrong_one_can_be_read(self, item):
        """If not, and the file shows no check after it, it is scratch and no correction."""
        exec(form_line(self.master, item), self.right)
        return not self.right[item.variable].is_scratch(self.other[item.name])

    def add_scratch(self, source, place):
        """It is run last. Only saved outputs can show that, so without them it is at the foot of the page."""
        cell = self.cell(source)
        self.last_of_all.append(cell)
        if self.keeps_outputs and self.dice.random() < 0.5:
            self.page.insert(place, cell)
        else:
            self.at_the_foot.append(cell)

    def run_in(self, kernel):
        """The notebook's own marks: the last verdict that it showed for each question."""
        kernel.run("%reset -f")
        for turn, cell in enumerate(self.session, start=1):
            error = kernel.run(cell["source"])
            if self.keeps_outputs:
                cell["execution_count"] = turn
                cell["outputs"] = (
                    [{"output_type": "error", "ename": error, "evalue": "", "traceback": []}] if error else []
                )
        outcomes = kernel.value("{name: told.outcome for name, told in sheet.results.items()}")
        questions = self.right["sheet"].questions
        checked = [item.name for item in self.master.items if not item.is_written]
        return {name: questions[name].points if outcomes.get(name) == "right" else 0 for name in checked}

    def save(self, path):
        path.write_text(json.dumps({"cells": self.page, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))


def plain(value):
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value.item() if hasattr(value, "item") else value


class Kernel:
    def __init__(self, folder):
        (folder / "google/colab").mkdir(parents=True)
        (folder / "google/colab/drive.py").write_text("def mount(place): pass")
        self.manager = KernelManager()
        self.manager._kernel_spec = KernelSpec(
            argv=[AUTHORS_PYTHON, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        )
        environment = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
        self.manager.start_kernel(cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(120)

    def execute(self, source, **options):
        return self.client.execute_interactive(
            source, timeout=120, output_hook=lambda message: None, stop_on_error=False, **options
        )["content"]

    def run(self, source):
        """Returns the name of the error, if there was one."""
        return self.execute(source).get("ename", "")

    def value(self, expression):
        shown = self.execute("", user_expressions={"value": expression})["user_expressions"]["value"]
        return ast.literal_eval(shown["data"]["text/plain"])

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
