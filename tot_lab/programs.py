"""Run a program that a model wrote, in a process that is killed at its limits."""

import contextlib
import json
import shutil
import subprocess
import tempfile
import threading
import time
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import psutil

from tot_lab import confine
from tot_lab.errors import BadInput, require_between

MAX_CODE = MAX_OUTPUT = 100_000  # characters
MAX_PROCESSES = 16
Ending = Literal["ok", "error", "exited", "no answer", "out of time", "out of memory", "too much output"]
_POLL_SECONDS = 0.005
_RESULT = "result.json"

# The result goes to a file, so that nothing which the program prints can be taken for it.
_HARNESS = f"""
import json, os, sys
result, code, names = os.path.abspath({_RESULT!r}), open("program.py").read(), {{"__name__": "__main__"}}
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (min(MOST * 2, {confine.MAX_MEMORY}),) * 2)
sys.stdin.close()
try:
    exec(compile(code, "program", "exec"), names)
    told = ["ok", names.get("answer")]
    told[1] = told[1] if told[1] is None else str(told[1])[:1000]
except MemoryError:
    told = ["out of memory", ""]
except SystemExit:
    told = ["exited", "It ended itself before its last line."]
except BaseException as error:
    told = ["error", f"{{type(error).__name__}}: {{error}}"[:300]]
names.clear()
with open(result, "w") as file:
    json.dump(told, file)
sys.__stdout__.flush()
os._exit(0)
"""


class ProgramResult(NamedTuple):
    status: Ending
    answer: str | None = None  # its variable `answer` as text, or else the last line that it printed
    remark: str = ""

    def __repr__(self) -> str:
        return f"<{self.status}: {self.answer or self.remark}>"


def run_program(code: str, *, seconds: float = 5, megabytes: float = 500, unconfined: bool = False) -> ProgramResult:
    """It has a scratch folder and no secrets. Bubblewrap also takes away the network and your files.

    Without bubblewrap it runs only if `unconfined` says that you accept that.
    """
    if not isinstance(code, str) or len(code) > MAX_CODE:
        raise BadInput(f"A program is text of at most {MAX_CODE:,} characters.")
    require_between("seconds", seconds, 0.1, 600)
    require_between("megabytes", megabytes, 50, confine.MAX_MEMORY // 2**20)
    confinement, most = require_confinement(unconfined), int(megabytes * 2**20)
    scratch = Path(tempfile.mkdtemp(prefix="tot-lab-program-"))
    try:
        (scratch / "program.py").write_text(code, encoding="utf-8", errors="replace")
        with confine.start(f"MOST = {most}\n{_HARNESS}", scratch, confinement) as process:
            printed: list[bytes] = []
            reader = threading.Thread(target=lambda: printed.append(process.stdout.read(MAX_OUTPUT + 1)))  # type: ignore[union-attr]
            reader.start()
            try:
                passed = _watch(process, printed, seconds, most)
            finally:
                confine.stop(process)
                confine.sweep(scratch)
                reader.join()
        return passed or _flood(printed) or _result(scratch / _RESULT, printed[0].decode(errors="replace"), most)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def require_confinement(unconfined: bool) -> confine.Confinement:
    confinement = _confinement()
    if confinement != "bubblewrap" and not unconfined:
        raise BadInput(
            "Bubblewrap does not work here, so a model's program could read your files and use the network. "
            "Install it (Linux only), or accept that risk with unconfined=True."
        )
    return confinement


@cache
def _confinement() -> confine.Confinement:
    return confine.strongest_confinement()


def _watch(process: subprocess.Popen[bytes], printed: list[bytes], seconds: float, most: int) -> ProgramResult | None:
    """Until it ends, or passes a limit. Memory is watched as well as capped, since only Linux has the cap."""
    deadline = time.monotonic() + seconds
    while process.poll() is None and not _flood(printed):
        if time.monotonic() > deadline:
            return ProgramResult("out of time", remark=f"It was killed after {seconds:g} s.")
        with contextlib.suppress(psutil.Error):
            family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
            if len(family) > MAX_PROCESSES:
                return ProgramResult("error", remark=f"It was killed for starting over {MAX_PROCESSES} processes.")
            if sum(member.memory_info().rss for member in family) > most:
                return _out_of_memory(most)
        time.sleep(_POLL_SECONDS)
    return None


def _flood(printed: list[bytes]) -> ProgramResult | None:
    if printed and len(printed[0]) > MAX_OUTPUT:
        return ProgramResult("too much output", remark=f"It was killed after printing {MAX_OUTPUT:,} bytes.")
    return None


def _out_of_memory(most: int) -> ProgramResult:
    return ProgramResult("out of memory", remark=f"It wanted over {most / 2**20:g} MB.")


def _result(path: Path, printed: str, most: int) -> ProgramResult:
    told = None
    if path.is_file() and not path.is_symlink() and path.stat().st_size < MAX_OUTPUT:  # the program could write here
        with contextlib.suppress(ValueError, RecursionError):
            told = json.loads(path.read_bytes())
    match told:
        case ["ok", None | str() as answer]:
            if answer := (answer or printed.strip().rpartition("\n")[2]).strip():
                return ProgramResult("ok", answer)
            return ProgramResult("no answer", remark="It set no variable `answer`, and printed nothing.")
        case ["out of memory", _]:
            return _out_of_memory(most)
        case ["error" | "exited" as status, str(remark)]:
            return ProgramResult(status, remark=remark)
    return ProgramResult("exited", remark="It ended itself, or crashed, before its last line.")
