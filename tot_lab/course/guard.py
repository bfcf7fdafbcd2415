"""Call a student's function: stop it if it runs away, and tell an exception as a plain message about their line."""

import contextlib
import dis
import inspect
import io
import linecache
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import Any

from tot_lab.course.feedback import Blank, Wrong, quoted

MAX_LINES = 300_000  # run in one call; counted and not timed, so that a slow machine gives the same verdict
MAX_ITEMS = 10_000  # taken from an iterator that the function returns


class _Halt(BaseException):
    """No Exception, so that the student's own `except Exception` does not swallow it."""


class RemoteFunction:
    """A student's function that lives in another process, and is guarded there."""

    def call(self, arguments: Sequence[Any], forbid: Sequence[str]) -> Any:
        raise NotImplementedError

    def misfit(self, arguments: int) -> str:
        """Why it cannot take this many arguments, if it cannot."""
        raise NotImplementedError


def call(function: Any, *arguments: Any, forbid: Sequence[str] = ()) -> Any:
    """`forbid` names the modules, such as "networkx.algorithms", that the function may not call into."""
    if isinstance(function, RemoteFunction):
        return function.call(arguments, forbid)
    require_function(function, len(arguments))
    own_globals, lines, halted = getattr(inspect.unwrap(function), "__globals__", None), 0, ""

    def is_theirs(frame: FrameType) -> bool:
        return frame.f_globals is own_globals or frame.f_globals.get("__name__") == "__main__"

    def watch(frame: FrameType, event: str, _: Any) -> Callable[..., Any] | None:
        nonlocal lines, halted
        module = f"{frame.f_globals.get('__name__')}."
        if event == "call" and module.startswith(tuple(f"{name}." for name in forbid)):
            halted = f"This question asks you to write it yourself, and your function calls on `{module[:-1]}`."
        lines += event == "line"
        if lines > MAX_LINES:
            halted = f"Your function was still going after {MAX_LINES:,} lines, so it was stopped. Does its loop end?"
        if halted:
            raise _Halt
        return watch if is_theirs(frame) else None

    before = sys.gettrace(), threading.gettrace()
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # a debug print would repeat for every case
            threading.settrace(watch)
            sys.settrace(watch)
            try:
                result: Any = function(*arguments)
                result = [item for item, _ in zip(result, range(MAX_ITEMS))] if isinstance(result, Iterator) else result
            finally:
                was_watched = sys.gettrace() is watch
                sys.settrace(before[0])
                threading.settrace(before[1])
    except NotImplementedError as error:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        raise Blank(frame.f_code.co_name) from None
    except (Exception, SystemExit, _Halt) as error:
        steps = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if is_theirs(frame)]
        raised = "" if isinstance(error, Wrong) else f"Your function raised {type(error).__name__}: "
        trouble = halted or f"{raised}{str(error)[:300]}"
        raise Wrong(trouble, _place(*steps[-1]) if steps else "") from None
    if halted or not was_watched:
        raise Wrong(halted or "Your function switched off the check's line counter, so it cannot be checked.")
    # The grader's checks get an array as a list, so the notebook's do too.
    return result.tolist() if hasattr(type(result), "tolist") else result


def require_function(function: Any, arguments: int | None) -> None:
    if not callable(function):
        raise Wrong(f"The answer should be a function, made with `def`, and it is {quoted(function)}.")
    if arguments is None:
        return
    why = function.misfit(arguments) if isinstance(function, RemoteFunction) else misfit(function, arguments)
    if why:
        raise Wrong(f"Your function must take {arguments} argument(s), as the stub did: {why}.")


def misfit(function: Any, arguments: int) -> str:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError as error:
        return str(error)
    except ValueError:
        pass  # a built-in has no signature to look at
    return ""


def is_stub(function: Any) -> bool:
    """Whether the line that raises NotImplementedError is still there, in a place that can be reached."""
    if not inspect.isfunction(function):
        return False
    instructions = dis.get_instructions(inspect.unwrap(function))
    return any(instruction.argval == "NotImplementedError" for instruction in instructions)


def _place(frame: FrameType, line: int) -> str:
    source = linecache.getline(frame.f_code.co_filename, line).strip().replace("`", "'")
    return f"That was at line {line} of the cell that defines `{frame.f_code.co_qualname.split('.')[0]}`" + (
        f": `{source}`" if source else "."
    )
