"""A step is one top-level statement of a student's as it ran: the names it used and changed."""

import ast
import contextlib
import dis
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from tot_lab.course.master import is_call_of, names_bound, python_in

TIMING_MAGICS = ("time", "prun", "capture")  # they run the code that they are given, as it is
_ADDING_METHODS = ("append", "extend", "insert", "add", "update", "setdefault")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)


@dataclass(eq=False)
class Step:
    cell: int
    place: int
    binds: set[str] = field(default_factory=set)
    tools: set[str] = field(default_factory=set)  # of `binds`, the functions, classes and modules
    borrows: set[str] = field(default_factory=set)  # of `binds`, loop variables and the like
    edits: set[str] = field(default_factory=set)  # as in `costs["SA"] = 3` or `order.append("G")`
    reads: set[str] = field(default_factory=set)  # now, or when a function it defines is called
    calls: set[str] = field(default_factory=set)  # of `reads`, as in `sum(...)` or `queue.Queue`
    parameters: list[str] | None = None  # of the function or class that it defines
    answers: dict[str, Any] = field(default_factory=dict)  # the answers that it gave or changed
    is_second_try: bool = False

    @property
    def writes(self) -> set[str]:
        return self.binds | self.edits


def names_bound_in(steps: Iterable[Step]) -> set[str]:
    return {name for step in steps for name in step.binds}


def needs(names: Iterable[str], steps: Sequence[Step]) -> set[str]:
    """These names, those that the steps which write them read, and so on."""
    reads: dict[str, set[str]] = defaultdict(set)
    for step in steps:
        for name in step.writes:
            reads[name] |= step.reads
    needed = set(names)
    waiting = list(needed)
    while waiting:
        new = reads[waiting.pop()] - needed
        needed |= new
        waiting.extend(new)
    return needed


def read_statement(statement: ast.stmt) -> dict[str, Any]:
    """The parts of a Step that its source shows."""
    statements = _without_magics(statement)
    outside = [node for each in statements for node in _outside_functions(each)]
    everywhere = [node for each in statements for node in ast.walk(each)]
    assigned = _bound_by([node for node in outside if isinstance(node, _ASSIGNMENTS)])
    reads = {name for each in statements for name in _global_reads(each)}
    return {
        "binds": _bound_by([each for each in statements if not _has_branches(each)]),
        "borrows": {name for node in outside for name in _borrowed(node)} - assigned,
        "edits": {_edited(node) for node in outside} - {""},
        "reads": reads,
        "calls": {_called(node) for node in everywhere} & reads,
        "parameters": _parameters(statements[0]) if statements else None,
    }


def statements_in(tree: ast.Module) -> list[ast.stmt]:
    """Those under `%%time` and the like too."""
    return [inner for statement in tree.body for inner in _without_magics(statement)]


def _without_magics(statement: ast.stmt) -> list[ast.stmt]:
    call: Any = statement.value if isinstance(statement, ast.Expr) else None
    if is_call_of(call, "run_cell_magic", "run_line_magic"):
        texts = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
        if texts and texts[0] in TIMING_MAGICS:
            with contextlib.suppress(SyntaxError):
                return statements_in(python_in(texts[-1]))
    return [statement]


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, (*_DEFINITIONS, ast.Lambda)):
            waiting.extend(ast.iter_child_nodes(node))


def _bound_by(statements: list[Any]) -> set[str]:
    return names_bound(ast.Module(statements, []))


def _has_branches(statement: ast.stmt) -> bool:
    """Then only running it shows what it binds."""
    return hasattr(statement, "body") and not isinstance(statement, _DEFINITIONS)


def _borrowed(node: ast.AST) -> set[str]:
    if isinstance(node, ast.For | ast.AsyncFor):
        return _bound_by([node.target])
    if isinstance(node, ast.withitem):
        return names_bound(node)
    if isinstance(node, ast.Import):
        return names_bound(node)
    return set()


def _edited(node: Any) -> str:
    is_part = isinstance(node, ast.Subscript | ast.Attribute)
    if is_part and not isinstance(node.ctx, ast.Load):
        return _root(node)
    if is_call_of(node, *_ADDING_METHODS) and isinstance(node.func, ast.Attribute):
        return _root(node.func)
    return ""


def _root(node: Any) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", "")


def _called(node: ast.AST) -> str:
    if isinstance(node, ast.Call):
        return _root(node.func)
    return _root(node) if isinstance(node, ast.Attribute) else ""


def _global_reads(statement: ast.stmt) -> Iterator[str]:
    """Python's compiler knows which names are local to a function."""
    try:
        waiting = [compile(ast.Module([statement], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)]
    except SyntaxError:
        return
    while waiting:
        code = waiting.pop()
        waiting.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
        for instruction in dis.get_instructions(code):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield instruction.argval


def _parameters(statement: ast.stmt) -> list[str] | None:
    """Those that a call must give."""
    if isinstance(statement, ast.ClassDef):
        makers = [each for each in statement.body if getattr(each, "name", "") == "__init__"]
        if makers:
            return _parameters(makers[0])
        fields = [each for each in statement.body if isinstance(each, ast.AnnAssign)]
        return [ast.unparse(each.target) for each in fields]
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        names = [each.arg for each in statement.args.posonlyargs + statement.args.args]
        return names[: len(names) - len(statement.args.defaults)]
    return None
