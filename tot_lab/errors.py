"""The error for input that the user can fix, and the checks that several layers share."""

import errno
from numbers import Integral, Real
from typing import Any


class BadInput(ValueError):
    """The message names the cause and, where there is one, the fix."""


class ModelError(RuntimeError):
    """A real model gave no reply. The message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through threads."""
        return [f"ModelError: {self}"]


class BadSetting(ModelError, BadInput):
    """A wrong API key, or the name of a model that does not exist."""


def disk_fault(error: OSError) -> str:
    """The cause and the fix, if the disk is to blame."""
    place = error.filename or "a temporary file"
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return (
            f"Cannot write {place}: the disk is full. Free some space, and run the command again."
        )
    if error.errno == errno.EROFS:
        return f"Cannot write {place}: the disk is read-only. Choose a folder on another disk."
    return ""


def require_count(name: str, value: Any, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise BadInput(f"{name} must be a whole number, at least {least}; got {value!r}.")


def require_between(name: str, value: Any, low: float = 0, high: float = 1) -> None:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise BadInput(f"{name} must be a number from {low} to {high}; got {value!r}.")
