"""Each result is kept in a file, so that it is never worked out twice."""

import hashlib
import json
import sys
from dataclasses import asdict
from functools import cache
from pathlib import Path

from tot_lab import confine
from tot_lab.grading.exam import Exam
from tot_lab.grading.job import Job, Result

# Such a result may be the machine's fault, so only the run that made it uses it.
_SLOW = ".out-of-time"


class ResultStore:
    def __init__(self, folder: Path, exam: Exam) -> None:
        self._folder = folder.resolve()
        self._exam = [cell.source for cell in exam.cells]
        self._used: set[str] = set()
        self._made: dict[Path, Path] = {}

    def name_for(self, job: Job) -> Path:
        """The name is a digest of all that the result depends on."""
        parts = asdict(job)
        del parts["limits"]["hidden"]
        inputs = json.dumps([_kit_digest(), self._exam, parts])
        digest = hashlib.sha256(inputs.encode()).hexdigest()[:32]
        self._used.add(digest)
        return self._folder / f"{digest}.json"

    def has(self, name: Path) -> bool:
        if not name.exists():
            return False
        try:
            Result.load(name)
        except ValueError:
            fault = "damaged" if name.stat().st_size else "empty"
            note = f"The result file {name} is {fault}, perhaps from a full disk. It is made again."
            print(note, file=sys.stderr)
            name.unlink()
            return False
        return True

    def ran_out_of_time(self, name: Path) -> bool:
        """When it was last tried."""
        return name.with_suffix(_SLOW).exists()

    def save(self, name: Path, result: Result) -> None:
        self._made[name] = name.with_suffix(_SLOW) if result.ran_out_of_time else name
        result.save(self._made[name])
        if not result.ran_out_of_time:
            name.with_suffix(_SLOW).unlink(missing_ok=True)

    def file_of(self, name: Path) -> Path | None:
        return name if name.exists() else self._made.get(name)

    def forget_the_rest(self) -> None:
        for path in self._folder.glob("*"):
            if path.suffix in (".json", _SLOW) and path.stem not in self._used:
                path.unlink()


@cache
def _kit_digest() -> str:
    sources = sorted(Path(confine.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
