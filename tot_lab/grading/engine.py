"""Share jobs out among a few kernel runners."""

import errno
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from multiprocessing.connection import wait
from pathlib import Path

from tot_lab.grading.exam import Exam
from tot_lab.grading.job import Job, Result
from tot_lab.grading.kernel_runner import JOBS_PER_KERNEL, KernelRunner

Maker = Callable[[], Job]  # a job is made only when its turn comes


class Engine:
    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self._idle: deque[KernelRunner] = deque()
        self._busy: dict[KernelRunner, Path] = {}

    def warm_up(self, runners: int) -> None:
        while len(self._idle) < runners:
            self._idle.append(KernelRunner(self._exam))

    def run(
        self, makers: Mapping[Path, Maker], at_once: int
    ) -> Iterator[tuple[Path, Result | None]]:
        """Yields as each job ends, with None for one that could not be finished."""
        waiting = deque(makers)
        failed_once: set[Path] = set()
        while waiting or self._busy:
            while waiting and len(self._busy) < at_once:
                self.warm_up(1)
                runner = self._idle.popleft()
                self._busy[runner] = waiting.popleft()
                runner.send(makers[self._busy[runner]]())
            wait([runner.pipe for runner in self._busy], timeout=1)
            for runner in [runner for runner in self._busy if runner.has_ended_its_job()]:
                result = runner.result()
                name = self._release(runner, is_well=result is not None)
                if result or name in failed_once:
                    yield name, result
                else:  # now and then a kernel fails, through no fault of the student's
                    failed_once.add(name)
                    waiting.append(name)

    def close(self) -> None:
        for runner in [*self._idle, *self._busy]:
            runner.close()
        self._idle.clear()
        self._busy.clear()

    def _release(self, runner: KernelRunner, is_well: bool) -> Path:
        if not is_well:
            _require_room()
        if is_well and runner.jobs_sent < JOBS_PER_KERNEL:
            self._idle.append(runner)
        else:
            runner.close()
        return self._busy.pop(runner)


def _require_room() -> None:
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < 2**20:
        raise OSError(errno.ENOSPC, "No space left on device", folder)
