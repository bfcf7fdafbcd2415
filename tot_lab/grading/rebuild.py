"""Make the job for one student: the master's checks for their variant, and their own code to be checked."""

import ast
import re
from collections.abc import Sequence

from tot_lab.confine import Walls
from tot_lab.course.handout import opening_source, student_source
from tot_lab.course.master import Master, as_python, names_bound, python_in
from tot_lab.grading.job import Job
from tot_lab.grading.work import Work

# Loaded beforehand if the student's code hints at them, so that no cell's time goes on a slow import.
_SLOW_IMPORTS = {
    "matplotlib.pyplot": "matplotlib|plot|sliders",
    "pandas": "pandas|compare",
    "scipy.stats": "scipy|_accuracy",
}
_EXAMINER = "from tot_lab.grading.examiner import Examiner as _Examiner\n_examiner = _Examiner(get_ipython())"


class Rebuilder:
    def __init__(self, master: Master, graded: str, timeout: float, walls: Walls, hidden: Sequence[str]) -> None:
        self.settings = [item.name for item in master.items], timeout, walls, list(hidden)
        self.opening = opening_source(master, graded)
        cells = [cell for cell in master.cells if cell.node.cell_type == "code"]
        cells = cells[: max(place for place, cell in enumerate(cells) if cell.checks) + 1]
        self.opening_at = next(place for place, cell in enumerate(cells) if cell is master.opening)
        self.cells = [
            (cell.checks[0].name, f"_examiner.begin({cell.checks[0].name!r})\n{as_python(cell.node.source)}")
            if cell.checks
            else ("", as_python(student_source(master, cell)))
            for cell in cells
        ]

    def job(self, work: Work, student_id: str) -> Job:
        before, after = self.cells[: self.opening_at], self.cells[self.opening_at + 1 :]
        opening = [*before, ("", self._opening_for(student_id))]
        scaffold = [source for question, source in [*opening, *after] if not question]
        code = "\n".join(cell.source for cell in work.cells)
        scaffold += [f"__import__({name!r})" for name, hint in _SLOW_IMPORTS.items() if re.search(hint, code)]
        return Job([*opening, ("", _EXAMINER), *after], scaffold, work.cells, *self.settings)

    def _opening_for(self, student_id: str) -> str:
        tree = python_in(self.opening)
        for statement in tree.body:
            if isinstance(statement, ast.Assign | ast.AnnAssign) and "student_id" in names_bound(statement):
                statement.value = ast.Constant(student_id)
        return ast.unparse(tree)
