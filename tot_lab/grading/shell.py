"""The IPython that runs a student's cells.

It shows nothing, and skips whatever installs, draws or asks.
"""

import ast
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tot_lab.grading.steps import TIMING_MAGICS

_MAGICS_THAT_RUN = (*TIMING_MAGICS, "writefile", "run")
# Takes a statement's place and the statement.
Watcher = Callable[[int, ast.stmt], AbstractContextManager[None]]


class StudentShell(InteractiveShell):
    _wanted: tuple[Collection[int], Watcher, bool] | None = None

    @classmethod
    def make(cls) -> "StudentShell":
        shell: Any = cls.instance(config=Config({"HistoryManager": {"enabled": False}}))
        shell.display_formatter.format = lambda *shown, **options: ({}, {})
        return shell

    def run_places(
        self, source: str, places: Collection[int], watch: Watcher, goes_on: bool
    ) -> BaseException | None:
        """Run these statements of a cell. Unless it `goes_on`, an error ends the cell."""
        self._wanted = (places, watch, goes_on)
        execution = self.run_cell(source, store_history=True)
        self._wanted = None
        return execution.error_before_exec or execution.error_in_exec

    async def run_ast_nodes(  # type: ignore[override]
        self,
        nodelist: Sequence[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        **options: Any,
    ) -> bool:
        wanted = self._wanted
        self._wanted = None  # a magic may run a cell of its own, and that one runs whole
        if wanted is None:
            return await super().run_ast_nodes(list(nodelist), cell_name, interactivity, **options)
        places, watch, goes_on = wanted
        for place, statement in enumerate(nodelist):
            if place not in places:
                continue
            is_last = place == len(nodelist) - 1  # its value becomes `_`
            mode = interactivity if is_last else "none"
            with watch(place, statement):
                failed = await super().run_ast_nodes([statement], cell_name, mode, **options)
            if failed and not goes_on:
                return True
        return False

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _MAGICS_THAT_RUN:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _MAGICS_THAT_RUN:
            return super().run_cell_magic(magic_name, line, cell)
        return None

    def system(self, *command: Any, **options: Any) -> list[str]:
        return []

    getoutput = system

    def ask_exit(self) -> None:
        """`exit()` lets its cell finish in a notebook too."""

    def showtraceback(self, *error: Any, **options: Any) -> None:
        pass

    showsyntaxerror = showtraceback
