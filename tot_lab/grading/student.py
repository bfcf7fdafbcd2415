"""The examiner's end of a student's process: requests, replies, and calls back to a check."""

import io
import pickle
import time
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from tot_lab.grading import wire
from tot_lab.grading.job import Job
from tot_lab.grading.sandbox import Sandbox, Watchdog

START_SECONDS = 60
MAX_NEWS = 50 * wire.MAX_BYTES  # from one process, about its steps and its answers
# Loaded first if the student's code hints at them, so that a slow import costs no cell its time.
_SLOW_IMPORTS = {
    "matplotlib.pyplot": ("matplotlib", "plot", "sliders"),
    "pandas": ("pandas", "compare"),
    "scipy.stats": ("scipy", "_accuracy"),
}
Listener = Callable[..., None]  # of a message that comes before the reply


class Lost(Exception):
    """The process is gone. The text says how, to follow the name of what was running."""

    def __init__(self, how: str, was_late: bool) -> None:
        super().__init__(how)
        self.was_late = was_late


class StudentProcess:
    """It has run the hand-out's own code, and none of the student's yet."""

    def __init__(self, job: Job, sandbox: Sandbox) -> None:
        self.is_alive = True
        self._sandbox = sandbox
        self._callbacks: list[Callable[..., Any]] = []
        self._news_size = 0
        imports = _slow_imports(job)
        sandbox.start_student(imports)
        self._watchdog = Watchdog(sandbox)
        self._watchdog.start()
        scaffold = [*(f"__import__({name!r})" for name in imports), *job.scaffold]
        request = ("prepare", scaffold, list(job.answers), job.limits.megabytes)
        self.given_names: dict[str, bool] = self.ask(request, START_SECONDS)[1]  # is each a tool?

    def ask(
        self, request: tuple[Any, ...], seconds: float, listen: Listener | None = None
    ) -> tuple[str, Any]:
        """The kind of the reply, and its content."""
        outgoing = self._pickled(request)
        outer_deadline = self._watchdog.deadline  # a callback may ask again
        self._watchdog.deadline = min(time.monotonic() + seconds, outer_deadline or float("inf"))
        try:
            return self._converse(outgoing, listen)
        except Exception:  # it died, or sent nonsense
            self.end()
            if self._watchdog.was_late:
                raise Lost(f"was stopped after {seconds:g} s", was_late=True) from None
            raise Lost(self._watchdog.excess or "killed the kernel", was_late=False) from None
        finally:
            self._watchdog.deadline = outer_deadline

    @property
    def is_busy(self) -> bool:
        return self._watchdog.deadline is not None

    def end(self) -> None:
        if self.is_alive:
            self.is_alive = False
            self._watchdog.stop()
            self._sandbox.end_student()

    def _converse(self, outgoing: bytes, listen: Listener | None) -> tuple[str, Any]:
        while True:
            self._sandbox.requests.write(outgoing)
            self._sandbox.requests.flush()
            line = self._sandbox.replies.readline(wire.MAX_BYTES)
            kind, *content = wire.loads(line)
            if kind in ("value", "blank", "wrong"):
                return kind, content[0]
            if kind == "callback":
                outgoing = self._pickled(self._call_back(*content))
                continue
            self._news_size += len(line)
            if not listen or self._news_size > MAX_NEWS:
                raise ValueError("The process says more than it was asked.")
            listen(kind, *content)
            outgoing = b""

    def _call_back(self, number: int, arguments: Any, keywords: Any) -> tuple[str, Any]:
        try:
            return "return", self._callbacks[number](*arguments, **keywords)
        except Exception as error:
            return "raise", error

    def _pickled(self, message: Any) -> bytes:
        """A check's own functions stay here. The student's process calls them by number."""
        callbacks = self._callbacks

        class Writer(pickle.Pickler):
            def persistent_id(self, value: Any) -> int | None:
                if not isinstance(value, FunctionType):
                    return None
                if "<" in value.__qualname__ or value.__module__ == "__main__":
                    callbacks.append(value)
                    return len(callbacks) - 1
                return None

        buffer = io.BytesIO()
        Writer(buffer).dump(message)
        return buffer.getvalue()


def _slow_imports(job: Job) -> Sequence[str]:
    code = "\n".join(cell.source for cell in job.cells)
    return [name for name, hints in _SLOW_IMPORTS.items() if any(hint in code for hint in hints)]
