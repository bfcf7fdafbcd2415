"""The text of each cell of a master, as a student is given it."""

import ast
import re

from tot_lab.course.judge_forms import form_line
from tot_lab.course.master import Cell, Master, names_bound, python_in

UNWRITTEN = "raise NotImplementedError  # replace this line with your code"
CHECK_COMMENT = "# Run this cell to check {}."
GRADED_NOTICE = (
    "> **This copy is for marks.** The tutor, the hints and the practice problems are off, whatever the text below "
    "says of them. A check only confirms that your answer can be read. Type your own id in the first code cell. "
    "The last cell lists what is still missing."
)


def student_source(master: Master, cell: Cell, graded: str = "") -> str:
    if cell is master.opening:
        return opening_source(master, graded)
    if cell.checks:
        (item,) = cell.checks
        check = cell.text("shown").strip()
        if graded:
            check = f"{form_line(master, item)}\n{item.variable}.check()".strip()
        return f"{CHECK_COMMENT.format(item.name)}\n{check}"
    if cell.declares:
        return f"# Run this cell to see the question. You need not read its code.\n{cell.text('shown').strip()}"
    if cell.node.cell_type == "code" and cell.has("solution"):
        return _with_stubs(master, cell)
    return cell.text("shown").strip()


def opening_source(master: Master, graded: str) -> str:
    source, call = master.opening.node.source, master.sheet_call
    if graded:
        keywords = [k for k in call.keywords if k.arg != "graded"] + [ast.keyword("graded", ast.Constant(graded))]
        written = str(ast.get_source_segment(source, call))
        source = source.replace(written, ast.unparse(ast.Call(call.func, call.args, keywords)))
    return re.sub(r"""^(student_id\s*=\s*)(["']).*?\2""", r'\1"practice"', source, flags=re.M)


def _with_stubs(master: Master, cell: Cell) -> str:
    """A stub runs without error, so that Run All carries on past an unanswered question."""
    tree, lines, start = python_in(cell.node.source), [], 0
    answers = {item.name: item for item in master.items}
    stubbed: set[str] = set()
    for kind, block in cell.blocks:
        end = start + len(block) + (kind != "shown")
        within = [statement for statement in tree.body if start < statement.lineno <= end]
        around = [s for s in tree.body if s.lineno <= start < (s.end_lineno or 0)]
        if kind == "shown":
            lines += block
            stubbed |= names_bound(ast.Module(within, []))
        elif around:
            code = next((line for line in block[1:] if line.strip()), block[0])
            is_call = isinstance(around[0], ast.FunctionDef | ast.ClassDef)
            stub = UNWRITTEN if is_call else "...  # your code"
            lines.append(code[: len(code) - len(code.lstrip())] + stub)
        else:
            for statement in within:
                for name in sorted(names_bound(ast.Module([statement], [])) & answers.keys() - stubbed):
                    lines.append(_stub(statement, name, answers[name].is_written))
                    stubbed.add(name)
        start = end
    return "\n".join(lines).strip()


def _stub(statement: ast.stmt, name: str, is_written: bool) -> str:
    if isinstance(statement, ast.FunctionDef):
        return f"def {name}({ast.unparse(statement.args)}):\n    {UNWRITTEN}"
    if is_written:
        return f'{name} = r"""\n\n"""  # write between the quotes'  # raw, so that LaTeX keeps its backslashes
    return f"{name} = ...  # your answer"
