"""The notebook that nbval runs for each student: the master's checks, with an examiner added."""

import ast
from dataclasses import dataclass

from tot_lab.course.handout import opening_source, student_source
from tot_lab.course.judge_forms import form_line
from tot_lab.course.master import Cell, Item, Master, as_python, names_bound, python_in
from tot_lab.grading.job import Job, Limits
from tot_lab.grading.work import Work

WARM_UP = "__import__('tot_lab.grading.examiner').grading.examiner.warm_up(get_ipython())"
_BEGIN = "__import__('tot_lab.grading.examiner').grading.examiner.begin_job(get_ipython())"


@dataclass
class ExamCell:
    source: str
    question: str = ""  # the one that it marks


class Exam:
    def __init__(self, master: Master, graded: str, limits: Limits) -> None:
        self.limits = limits
        self._master = master
        self._graded = graded
        code = [cell for cell in master.cells if cell.node.cell_type == "code"]
        last_check = max(place for place, cell in enumerate(code) if cell.checks)
        self._code = code[: last_check + 1]
        self._given = {}
        for cell in self._code:
            if not cell.checks:
                self._given[id(cell)] = as_python(student_source(master, cell))
        own_cells = [self._exam_cell(cell) for cell in self._code]
        self.cells = [ExamCell(_BEGIN), *own_cells, ExamCell("_examiner.close()")]

    def job(self, work: Work, student_id: str) -> Job:
        scaffold = []
        for cell in self._code:
            if cell.checks:
                continue
            if cell is self._master.opening:
                scaffold.append(self._opening(ast.Constant(student_id)))
            else:
                scaffold.append(self._given[id(cell)])
        answers = {item.name: item.variable for item in self._master.items}
        return Job(
            student_id, scaffold, work.cells, answers, work.syntax_errors, work.prose, self.limits
        )

    def _exam_cell(self, cell: Cell) -> ExamCell:
        if cell is self._master.opening:
            student_id = ast.parse("_examiner.job.student_id", mode="eval").body
            return ExamCell(f"{self._opening(student_id)}\n_examiner.run_notebook()")
        if not cell.checks:
            return ExamCell(self._given[id(cell)])
        (item,) = cell.checks
        form = form_line(self._master, item)
        begin = f"_examiner.begin({item.name!r}, {form!r}, {self._solution(item)!r})"
        return ExamCell(f"{begin}\n{as_python(cell.node.source)}", item.name)

    def _opening(self, student_id: ast.expr) -> str:
        tree = python_in(opening_source(self._master, self._graded))
        for statement in tree.body:
            if not isinstance(statement, ast.Assign | ast.AnnAssign):
                continue
            if "student_id" in names_bound(statement):
                statement.value = student_id
        return ast.unparse(tree)

    def _solution(self, item: Item) -> list[str]:
        """The code that finds the right answer: the earlier solutions it uses, then its own."""
        own = self._master.solution_of(item)
        sources: list[str] = []
        wanted = {item.name}
        for cell in reversed(self._master.cells[: self._master.cells.index(own) + 1]):
            if cell.node.cell_type == "code" and cell.has("solution"):
                tree = python_in(cell.node.source)
                if names_bound(tree) & wanted:
                    sources.insert(0, as_python(cell.node.source))
                    wanted |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        return sources
