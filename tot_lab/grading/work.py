"""Read a student's notebook, however it is damaged: their id, and the code that is their own."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tot_lab.course.handout import student_source
from tot_lab.course.master import Master, as_python, is_call_of, names_bound, python_in
from tot_lab.course.sheet import DEFAULT_ID, plain_id
from tot_lab.grading.job import StudentCell

MAX_CELL = 200_000  # characters of code
MAX_CODE = 2_000_000
_BLANK = re.compile(r"""= (\.\.\.|'(\\n)*')$|raise NotImplementedError|^\s*\.\.\.$""", re.M)


class Unusable(Exception):
    """Why a file cannot be graded."""


@dataclass
class Work:
    cells: list[StudentCell] = field(default_factory=list)
    typed_id: str | None = None
    graded: str | None = None  # the assignment that the copy was made for
    notes: list[str] = field(default_factory=list)


class WorkReader:
    def __init__(self, master: Master) -> None:
        self.name, self.answers = master.name, {item.name for item in master.items}
        code = [cell for cell in master.cells if cell.node.cell_type == "code"]
        kit = [cell for cell in code if cell.declares or cell.checks]
        self._kit_cells = {student_source(master, cell, graded) for cell in kit for graded in ("", "graded")}
        # What the student was handed has run already. A stub run again would wipe out the answer.
        given = [statement for cell in kit for statement in python_in(cell.node.source).body]
        stubs = [s for cell in code if cell.has("solution") for s in python_in(student_source(master, cell)).body]
        self._given = {ast.dump(s) for s in given} | {ast.dump(s) for s in stubs if _BLANK.search(ast.unparse(s))}

    def read(self, content: bytes) -> Work:
        work, mentioned, answered = Work(), set[str](), set[str]()
        sheets: list[Any] = []
        cells = list(_cells(content))
        for number, kind, source in sorted(cells, key=lambda cell: cell[1] != "code"):
            is_stray = kind != "code"  # Esc, M is an easy slip
            if source in self._kit_cells or (is_stray and not any(name in source for name in self.answers - answered)):
                continue
            title = _title(number, source)
            try:
                python, statements = _parse(source)
            except Unusable as reason:
                work.notes += [f"{title} {reason}."] * (not is_stray)
                continue
            own = {i: s for i, s in enumerate(statements) if ast.dump(s) not in self._given and not _is_opening(s)}
            bound = names_bound(ast.Module(list(own.values()), []))
            if is_stray and not (bound & self.answers - answered or "student_id" in source and work.typed_id is None):
                continue
            work.notes += [f"{title} is a text cell, and was run as code."] * is_stray
            answered |= bound
            mentioned |= set(re.findall(r"\w+", source))
            sheets += [call for s in statements for call in ast.walk(s) if is_call_of(call, "Sheet")]
            for typed in _ids(statements):
                work.typed_id = typed if typed != DEFAULT_ID else work.typed_id or typed
            work.cells += [StudentCell(number, title, python, list(own))] * bool(own)
        work.cells.sort()
        self._require_this_set([_literal(call.args[0]) for call in sheets if call.args], mentioned & self.answers)
        for call in sheets:
            work.graded = next((str(_literal(k.value)) for k in call.keywords if k.arg == "graded"), "")
        return work

    def _require_this_set(self, names: list[Any], answers: set[str]) -> None:
        if names and self.name not in names and len(answers) < len(self.answers) * 0.75:
            raise Unusable(f"is the notebook of another set, {str(names[0])[:60]}")
        if not names and not answers:
            raise Unusable(f"holds none of the answers of {self.name}")


def _cells(content: bytes) -> Iterator[tuple[int, Any, str]]:
    """Only the cells' text is read, so outputs, tags, ids and the kernel's name make no difference."""
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        raise Unusable("is empty" if not content.strip() else "is cut off, or is not a notebook") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unusable("is not a notebook: it has no cells")
    size = 0
    for number, cell in enumerate(notebook["cells"], start=1):
        if isinstance(cell, dict) and isinstance(lines := cell.get("source"), str | list):
            source, kind = "".join(map(str, lines)).replace("\r\n", "\n"), cell.get("cell_type", "code")
            if (size := size + min(len(source), MAX_CELL) * (kind == "code")) > MAX_CODE:
                raise Unusable(f"has over {MAX_CODE:,} characters of code")
            yield number, kind, source


def _parse(source: str) -> tuple[str, list[ast.stmt]]:
    if len(source) > MAX_CELL:
        raise Unusable(f"is over {MAX_CELL:,} characters long, and was not run")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(python := as_python(source))
        ast.dump(tree)  # fails here, and not later, if it is nested too deeply
    except (SyntaxError, ValueError, RuntimeError, MemoryError) as error:
        raise Unusable(f"has a syntax error at line {getattr(error, 'lineno', None) or 1}") from None
    return python, tree.body


def _title(number: int, source: str) -> str:
    lines = [line.strip() for line in source[:2000].splitlines() if line.strip()]
    first = next((line for line in lines if not line.startswith("#")), "").replace("`", "'")
    return f"Cell {number} (`{first[:40]}{'…' * (len(first) > 40)}`)"


def _is_opening(statement: ast.stmt) -> bool:
    """The grader sets the id and makes the sheet."""
    return _sets_id(statement) or is_call_of(getattr(statement, "value", None), "Sheet")


def _sets_id(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign | ast.AnnAssign) and "student_id" in names_bound(statement)


def _ids(statements: list[Any]) -> Iterator[str]:
    for statement in filter(_is_opening, statements):
        written = [statement.value] if _sets_id(statement) else statement.value.args[1:2]
        yield from (plain_id(value)[:200] for value in map(_literal, written) if isinstance(value, str | int | float))


def _literal(node: Any) -> Any:
    return node.value if isinstance(node, ast.Constant) else None
