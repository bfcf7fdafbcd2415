"""Share jobs out among a few lanes."""

import errno
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from multiprocessing.connection import wait
from pathlib import Path

from tot_lab.grading.exam import Exam
from tot_lab.grading.job import Job, Result
from tot_lab.grading.lane import JOBS_PER_LANE, Lane

Maker = Callable[[], Job]  # a job is made only when its turn comes


class Engine:
    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self._idle: deque[Lane] = deque()
        self._busy: dict[Lane, Path] = {}

    def warm_up(self, lanes: int) -> None:
        while len(self._idle) < lanes:
            self._idle.append(Lane(self._exam))

    def run(self, makers: Mapping[Path, Maker], at_once: int) -> Iterator[tuple[Path, Result | None]]:
        """Yields as each job ends, with None for one that could not be finished."""
        waiting = deque(makers)
        failed_once: set[Path] = set()
        while waiting or self._busy:
            while waiting and len(self._busy) < at_once:
                self.warm_up(1)
                lane = self._idle.popleft()
                self._busy[lane] = waiting.popleft()
                lane.send(makers[self._busy[lane]]())
            wait([lane.pipe for lane in self._busy], timeout=1)
            for lane in [lane for lane in self._busy if lane.has_ended_its_job()]:
                result = lane.result()
                name = self._release(lane, is_well=result is not None)
                if result or name in failed_once:
                    yield name, result
                else:  # now and then a kernel fails, through no fault of the student's
                    failed_once.add(name)
                    waiting.append(name)

    def close(self) -> None:
        for lane in [*self._idle, *self._busy]:
            lane.close()
        self._idle.clear()
        self._busy.clear()

    def _release(self, lane: Lane, is_well: bool) -> Path:
        if not is_well:
            _require_room()
        if is_well and lane.jobs_sent < JOBS_PER_LANE:
            self._idle.append(lane)
        else:
            lane.close()
        return self._busy.pop(lane)


def _require_room() -> None:
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < 2**20:
        raise OSError(errno.ENOSPC, "No space left on device", folder)
