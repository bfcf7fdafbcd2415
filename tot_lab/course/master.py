"""Read a master notebook: which cell does what, and which lines the student must not see."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from tot_lab.errors import BadInput
from tot_lab.storage import read_json

_MARKER = re.compile(r"\W*(BEGIN|END)[\s_]+(SOLUTION|HIDDEN[\s_]+TEST)S?\W*", re.I)


class Block(NamedTuple):
    kind: str  # "shown", "solution" or "hidden"
    lines: list[str]  # of a marked block, the opening marker first


class Node(NamedTuple):
    """A cell as the notebook's file has it."""

    cell_type: str
    source: str
    attachments: dict[str, Any]


@dataclass
class Cell:
    node: Node
    blocks: list[Block]
    declares: list["Item"] = field(default_factory=list)
    checks: list["Item"] = field(default_factory=list)

    def text(self, *kinds: str) -> str:
        return "\n".join(line for kind, lines in self.blocks if kind in kinds for line in lines)

    def has(self, kind: str) -> bool:
        return any(block.kind == kind for block in self.blocks)


class Item(NamedTuple):
    """A question, as the master's source declares it."""

    name: str
    variable: str
    is_written: bool


@dataclass
class Master:
    cells: list[Cell]
    items: list[Item]
    opening: Cell  # holds the id, and makes the Sheet
    sheet_call: ast.Call

    @property
    def name(self) -> str:
        return ast.literal_eval(self.sheet_call.args[0])

    def check_of(self, item: Item) -> Cell:
        return next(cell for cell in self.cells if item in cell.checks)

    def solution_of(self, item: Item) -> Cell:
        solved = [cell for cell in self.cells if cell.node.cell_type == "code" and cell.has("solution")]
        return next(cell for cell in solved if item.name in names_bound(python_in(cell.node.source)))


def as_python(source: str) -> str:
    """The cell with its magics turned into calls, and its lines where they were."""
    leading = "\n" * (len(source) - len(source.lstrip("\n")))
    return leading + TransformerManager().transform_cell(source)


def python_in(source: str) -> ast.Module:
    return ast.parse(as_python(source))


def names_bound(tree: ast.AST) -> set[str]:
    """By the code's own statements, and not inside its functions."""
    names = set()
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).split(".")[0])
        elif not isinstance(node, ast.Lambda | ast.comprehension):
            names |= names_bound(node)
    return names


def read_master(path: str | Path) -> Master:
    saved = read_json(path)
    try:
        nodes = [
            Node(each["cell_type"], "".join(each["source"]), each.get("attachments", {})) for each in saved["cells"]
        ]
    except (KeyError, TypeError):
        raise BadInput(f"{path} is not a Jupyter notebook.") from None
    cells: list[Cell] = []
    items: dict[str, Item] = {}
    openings: list[tuple[Cell, Any]] = []
    for number, node in enumerate(nodes, start=1):
        try:
            cells.append(cell := Cell(node, list(_blocks(node.source))))
            if node.cell_type == "code":
                tree = python_in(node.source)
                openings += [(cell, call) for call in ast.walk(tree) if is_call_of(call, "Sheet")]
                _find_questions(cell, tree, items)
        except (BadInput, SyntaxError) as error:
            raise BadInput(f"{path}, cell {number}: {error}") from None
    if len(openings) != 1 or not _first_text(openings[0][1]) or "student_id" not in openings[0][0].node.source:
        raise BadInput(f'{path} needs one cell that sets student_id and then sheet = ex.Sheet("a name", student_id).')
    master = Master(cells, [item for cell in cells for item in cell.declares], *openings[0])
    _require_complete(master, path)
    return master


def _blocks(source: str) -> Iterator[Block]:
    block = Block("shown", [])
    for line in source.splitlines():
        if not (marker := _MARKER.fullmatch(line)):
            if re.match(r"\s*(#|<!--).*\b(BEGIN|END) +(SOLUTION|HIDDEN)", line):
                raise BadInput(f"{line.strip()!r} is nearly a marker. Put the marker alone on its line.")
            block.lines.append(line)
            continue
        kind, opens = "solution" if marker[2].upper() == "SOLUTION" else "hidden", marker[1].upper() == "BEGIN"
        if block.kind != ("shown" if opens else kind):
            raise BadInput(f"{line.strip()!r} is out of place. Each BEGIN needs its own END, and blocks do not nest.")
        yield block
        block = Block(kind, [line]) if opens else Block("shown", [])
    if block.kind != "shown":
        raise BadInput(f"{block.lines[0].strip()!r} has no END.")
    yield block


def is_call_of(node: Any, *names: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) in names


def _first_text(call: ast.Call) -> str | None:
    first = call.args[0] if call.args else None
    return first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else None


def _find_questions(cell: Cell, tree: ast.Module, items: dict[str, Item]) -> None:
    for statement in tree.body:
        call: Any = getattr(statement, "value", None)
        owner = getattr(getattr(getattr(call, "func", None), "value", None), "id", "")
        if owner == "sheet" and is_call_of(call, "question", "trace", "written"):
            variables, name = names_bound(statement), _first_text(call)
            if len(variables) != 1 or not name:
                raise BadInput('Declare a question as q1 = sheet.question("its_answer", ...), with the name in quotes.')
            item = Item(name, variables.pop(), call.func.attr == "written")
            if any({item.name, item.variable} & {other.name, other.variable} for other in items.values()):
                raise BadInput(f"{item.variable} or {item.name} is the name of an earlier question too.")
            items[item.variable] = item
            cell.declares.append(item)
        elif owner in items and is_call_of(call, "check"):
            cell.checks.append(items[owner])
    if len(cell.checks) > 1 or (cell.checks and (cell.declares or cell.has("solution"))):
        raise BadInput("Give each check a cell of its own, apart from the question and from the solution.")
    if cell.declares and cell.has("solution"):
        raise BadInput("Give the solution a cell of its own, apart from the question.")
    if cell.has("hidden") and not cell.checks:
        raise BadInput("Hidden tests go in the cell that checks their question, after the call of check.")


def _require_complete(master: Master, path: str | Path) -> None:
    if not master.items:
        raise BadInput(f"{path} has no question. Declare one with sheet.question, sheet.trace or sheet.written.")
    solved = [cell for cell in master.cells if cell.node.cell_type == "code" and cell.has("solution")]
    answered = set().union(*(names_bound(python_in(cell.node.source)) for cell in solved))
    for item in master.items:
        if item.name not in answered:
            raise BadInput(f"{path} has no cell with a BEGIN SOLUTION block that defines {item.name}. Is it a master?")
        if sum(item in cell.checks for cell in master.cells) != 1:
            raise BadInput(f"{path} needs exactly one cell that calls {item.variable}.check(...).")
