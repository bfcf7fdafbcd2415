"""The first process inside bubblewrap. It imports the kit once, and forks for each student.

No student's code runs in it. As process 1 it ignores their signals, and it forbids them to read
its memory. It serves another student only if the last one has left no trace.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

_PR_SET_DUMPABLE = 4


def serve(work: Callable[[], None]) -> None:
    control = socket.socket(fileno=os.dup(0))
    scratch = Path.cwd()
    # Process 1 receives only the signals that it handles.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _allow_inspection(False)
    while True:
        order, pipes, _, _ = socket.recv_fds(control, 10_000, 2)
        if not order:
            return
        _import_all(json.loads(order))
        before = _traces(scratch)
        gc.freeze()  # or each child's collector would copy all these pages
        if os.fork() == 0:
            control.close()
            _be_the_student(pipes, work)
        for pipe in pipes:
            os.close(pipe)
        control.recv(1)  # the order to stop
        _end_all_others()
        _empty(scratch)
        if _traces(scratch) != before or any(scratch.iterdir()):
            return
        control.sendall(b"ready")


def _be_the_student(pipes: list[int], work: Callable[[], None]) -> NoReturn:
    try:
        for stream, pipe in enumerate(pipes):
            os.dup2(pipe, stream)
            os.close(pipe)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _allow_inspection(True)  # the examiner measures its memory
        work()
    finally:
        os._exit(1)


def _allow_inspection(is_allowed: bool) -> None:
    if ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, int(is_allowed), 0, 0, 0) != 0:
        raise OSError("prctl failed")


def _import_all(modules: list[str]) -> None:
    for module in modules:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)


def _end_all_others() -> None:
    assert os.getpid() == 1, "Anywhere else, this would end all of the user's processes."
    with contextlib.suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _traces(scratch: Path) -> list[Any]:
    """All that a student could change for the next one."""
    traces: list[Any] = [
        scratch.stat().st_mode,
        os.getpriority(os.PRIO_PROCESS, 0),
        os.sched_getaffinity(0),
        os.sched_getscheduler(0),
    ]
    if sys.platform == "linux":
        import resource

        for name in dir(resource):
            if name.startswith("RLIMIT_"):
                traces.append(resource.getrlimit(getattr(resource, name)))
    traces += [path.read_bytes() for path in sorted(Path("/proc/sysvipc").glob("*"))]
    for top in ("/tmp", "/dev"):
        traces += _changes_within(Path(top), os.stat(top).st_dev)
    return traces


def _changes_within(path: Path, device: int) -> list[tuple[Path, int, int]]:
    """Other devices are the scratch folder, or are mounted read-only."""
    status = path.lstat()
    if status.st_dev != device:
        return []
    changes = [(path, status.st_mode, status.st_ctime_ns)]
    if path.is_dir() and not path.is_symlink():
        for child in sorted(path.iterdir()):
            changes += _changes_within(child, device)
    return changes
