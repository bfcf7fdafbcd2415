"""Work out the form of an answer from the source of its judge, for a copy that must not hold the judge."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from tot_lab.course.master import Item, Master, is_call_of, names_bound, python_in

_SIMPLE = {"expect_number": "number", "read_number": "number", "fill_prompt": "prompt"}
_WITH_NAMES = {"read_names": "names", "read_table": "table"}


def form_line(master: Master, item: Item) -> str:
    """Such as `q1.expects('number')`. It is empty if the master states the form itself, or if none is found."""
    states_it = any(f"{item.variable}.expects(" in cell.node.source for cell in master.cells if cell.declares)
    if states_it or item.is_written:
        return ""
    form = _function_form(master, item) or _form_in_judge(master, item)
    return f"{item.variable}.expects({', '.join(form)})" if form else ""


def _function_form(master: Master, item: Item) -> list[str]:
    for statement in python_in(master.solution_of(item).node.source).body:
        if isinstance(statement, ast.ClassDef) and statement.name == item.name:
            return [repr("function")]
        if isinstance(statement, ast.FunctionDef) and statement.name == item.name:
            takes = statement.args
            if takes.defaults or takes.kwonlyargs or takes.vararg:
                return [repr("function")]
            return [repr("function"), str(len(takes.posonlyargs + takes.args))]
    return []


def _form_in_judge(master: Master, item: Item) -> list[str]:
    statements = python_in(master.check_of(item).text("shown")).body
    function = _judge_among(statements)
    if function is None or len(function.args.args) < 2:
        return []
    judge = _Judge(function, item.variable)
    for call in judge.calls_on_the_answer():
        form = judge.form_of(call)
        if form:
            return form
    return []


def _judge_among(statements: list[Any]) -> ast.FunctionDef | ast.Lambda | None:
    functions = {each.name: each for each in statements if isinstance(each, ast.FunctionDef)}
    for statement in statements:
        call: Any = getattr(statement, "value", None)
        if is_call_of(call, "check"):
            judge = _argument(call, 0, "judge")
            return judge if isinstance(judge, ast.Lambda) else functions.get(getattr(judge, "id", ""))
    return None


class _Judge:
    def __init__(self, function: ast.FunctionDef | ast.Lambda, question_variable: str) -> None:
        self.body: list[Any] = function.body if isinstance(function.body, list) else [ast.Expr(function.body)]
        self.answer = function.args.args[0].arg
        self.given = function.args.args[1].arg
        self.question_variable = question_variable

    def calls_on_the_answer(self) -> Iterator[ast.Call]:
        """Only those that every answer reaches, just as it was typed."""
        for statement in self.body:
            part = statement.iter if isinstance(statement, ast.For) else statement
            nodes = list(ast.walk(part))
            has_branch = any(isinstance(node, ast.If | ast.IfExp | ast.Try | ast.FunctionDef) for node in nodes)
            for node in nodes:
                if isinstance(node, ast.Call) and getattr(_argument(node, 0, "answer"), "id", "") == self.answer:
                    is_reader = is_call_of(
                        node, *_SIMPLE, *_WITH_NAMES, "read_numbers", "expect_choice", "expect_choices"
                    )
                    if is_reader and (not has_branch or node is getattr(statement, "value", None)):
                        yield node
            can_return = any(isinstance(node, ast.Return) for node in ast.walk(statement))
            if self.answer in names_bound(statement) or (can_return and not isinstance(statement, ast.FunctionDef)):
                return

    def form_of(self, call: Any) -> list[str]:
        reader = getattr(call.func, "attr", None) or call.func.id
        if reader in _SIMPLE:
            return [repr(_SIMPLE[reader])]
        if reader == "read_numbers":
            return [repr("numbers"), *self._count_asserted(call)]
        if reader in _WITH_NAMES:
            names = self._public(_argument(call, 1, "names"))
            return [repr(_WITH_NAMES[reader]), names] if names else []
        options = self._public(_argument(call, 2, "objections"))
        if not options:
            return []
        if reader == "expect_choice":
            return [repr("choice"), options]
        return [repr("choices"), options, *self._length_of(_argument(call, 1, "rights"))]

    def _public(self, node: Any) -> str:
        """Source for a collection of names. It is empty if the source could tell more than the names."""
        node = self._inlined(node)
        members: Any = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", None)
        if members is not None:
            is_literal = all(isinstance(getattr(member, "value", None), str) for member in members)
            return repr(sorted(member.value for member in members)) if is_literal else ""
        if isinstance(node, ast.Constant):
            return repr(sorted(node.value)) if isinstance(node.value, str) else ""
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
        own = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        has_advice = any(isinstance(each, ast.Dict | ast.DictComp) for each in ast.walk(node))
        return ast.unparse(node) if used - own == {self.question_variable} and not has_advice else ""

    def _length_of(self, node: Any) -> list[str]:
        node = self._inlined(node)
        if isinstance(node, ast.List | ast.Tuple):
            return [str(len(node.elts))]
        if isinstance(node, ast.Attribute) and self._public(node):
            return [f"len({ast.unparse(node)})"]
        return []

    def _count_asserted(self, call: ast.Call) -> list[str]:
        """From `pair = read_numbers(answer)` and then `assert len(pair) == 2`."""
        lengths = [f"len({name})" for name, value in self._assigned().items() if value is call]
        for statement in self.body:
            match statement:
                case ast.Assert(test=ast.Compare(left, [ast.Eq(), *_], [*_, ast.Constant(int(count))])):
                    if ast.unparse(left) in lengths:
                        return [str(count)]
        return []

    def _assigned(self) -> dict[str, Any]:
        """The judge's own variables that are set once."""
        values = {}
        for statement in self.body:
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    if sum(name in names_bound(other) for other in self.body) == 1:
                        values[name] = value
        return values

    def _inlined(self, node: Any) -> Any:
        """With each of the judge's variables replaced by its value, so that it means the same outside the judge."""
        values = self._assigned()
        values[self.given] = ast.Attribute(ast.Name(self.question_variable, ast.Load()), "given", ast.Load())

        class Inliner(ast.NodeTransformer):
            def visit_Name(self, name: ast.Name) -> Any:
                if name.id in values and isinstance(name.ctx, ast.Load):
                    return self.visit(deepcopy(values[name.id]))
                return name

        return Inliner().visit(deepcopy(node or ast.Constant(None)))


def _argument(call: ast.Call, place: int, keyword: str) -> Any:
    if place < len(call.args):
        return call.args[place]
    return next((each.value for each in call.keywords if each.arg == keyword), None)
