"""Start and end the process of one student at a time, and stop it at its limits."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import psutil

from tot_lab import confine
from tot_lab.grading.job import Limits

MAX_PROCESSES = 32
_SECONDS_BETWEEN_LOOKS = 0.05
_GET_READY = (
    "import tot_lab.exercises\nfrom tot_lab.grading.worker import get_ready\nwork = get_ready()\n"
)


class Sandbox:
    """With bubblewrap, a student's process is forked from one that has the kit loaded.

    Without it, each process starts from nothing.
    """

    requests: IO[bytes]
    replies: IO[bytes]

    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder = folder
        self._limits = limits
        self._process: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._scratch = folder

    def warm_up(self) -> None:
        if self._limits.confinement == "bubblewrap" and not self._process:
            self._control, theirs = socket.socketpair()
            with theirs:
                code = "from tot_lab.grading.fork_server import serve\nserve(work)"
                self._launch(code, control=theirs)

    def start_student(self, imports: Sequence[str]) -> None:
        self.warm_up()
        if not self._control:
            process = self._launch("work()")
            assert process.stdin and process.stdout
            self.requests = process.stdin
            self.replies = process.stdout
            return
        their_input, our_output = os.pipe()
        our_input, their_output = os.pipe()
        order = json.dumps(imports).encode()
        # If the server is gone, the first request finds that out.
        with contextlib.suppress(OSError):
            socket.send_fds(self._control, [order], [their_input, their_output])
        os.close(their_input)
        os.close(their_output)
        self.requests = os.fdopen(our_output, "wb")
        self.replies = os.fdopen(our_input, "rb")

    def end_student(self) -> None:
        if not self._server_has_cleaned_up():
            self._close()
        for pipe in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def kill(self) -> None:
        """This ends a read of `replies`, even if a process that left its group holds the pipe."""
        if self._process:
            confine.stop(self._process)
            confine.sweep(self._scratch)

    def excess(self) -> str:
        """Which limit the student's processes have passed, if any."""
        with contextlib.suppress(psutil.Error):
            family = self._student_processes()
            if len(family) > MAX_PROCESSES:
                return f"started over {MAX_PROCESSES} processes"
            most = self._limits.megabytes * 2**20
            # The first figure is quick to get, but counts shared memory more than once.
            rough_total = sum(each.memory_info().rss for each in family)
            if rough_total > most and sum(map(_own_memory, family)) > most:
                return "ran out of memory"
        return ""

    def _student_processes(self) -> list[psutil.Process]:
        if not self._process:
            return []
        first = psutil.Process(self._process.pid)
        others = first.children(recursive=True)
        if self._control:
            return others[1:]  # the server is bubblewrap's only child
        return [first, *others]

    def _launch(self, code: str, control: socket.socket | None = None) -> subprocess.Popen[bytes]:
        self._scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self._folder))
        limits = self._limits
        self._process = confine.start(
            _GET_READY + code, self._scratch, limits.confinement, limits.hidden, control
        )
        return self._process

    def _server_has_cleaned_up(self) -> bool:
        if not self._control:
            return False
        try:
            self._control.settimeout(10)
            self._control.sendall(b".")
            return self._control.recv(5) == b"ready"
        except OSError:
            return False

    def _close(self) -> None:
        if self._process:
            with contextlib.suppress(OSError), self._process:
                self.kill()
        if self._control:
            self._control.close()
        self._process = None
        self._control = None
        shutil.rmtree(self._scratch, ignore_errors=True)


class Watchdog(threading.Thread):
    """Kills a sandbox whose student is over a limit, or has not replied by the deadline."""

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(daemon=True)
        self.deadline: float | None = None
        self.excess = ""
        self.was_late = False
        self._sandbox = sandbox
        self._is_over = threading.Event()

    def run(self) -> None:
        while not self._is_over.wait(_SECONDS_BETWEEN_LOOKS):
            deadline = self.deadline
            self.was_late = deadline is not None and time.monotonic() > deadline
            self.excess = self._sandbox.excess()
            if self.was_late or self.excess:
                self._sandbox.kill()
                return

    def stop(self) -> None:
        self._is_over.set()
        self.join()


def _own_memory(process: psutil.Process) -> int:
    if sys.platform != "linux":
        return process.memory_info().rss
    try:
        return process.memory_full_info().pss
    except psutil.AccessDenied:
        return process.memory_info().rss
