"""Run Python that nobody has read: in a scratch folder, with capped memory and none of this process's secrets."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import psutil

Confinement = Literal["bubblewrap", "another user", "none"]
MAX_MEMORY = 2 * 1024**3  # of address space, in each process
MAX_FILE_SIZE = 100 * 1024**2
_PACKAGE = Path(__file__).resolve().parent
_NOBODY = 65534
_SYSTEM = (
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/ld.so.cache",
    "/var/cache/fontconfig",
)
_LIMITS = f"""import resource
for kind, most in (("AS", {MAX_MEMORY}), ("FSIZE", {MAX_FILE_SIZE}), ("CORE", 0)):
    resource.setrlimit(getattr(resource, "RLIMIT_" + kind), (most, most))
""" * (sys.platform == "linux")


def strongest_confinement() -> Confinement:
    """Found by trying, since a container can have bubblewrap and yet forbid its namespaces."""
    is_root = sys.platform == "linux" and os.geteuid() == 0
    possible: dict[Confinement, bool] = {"bubblewrap": bool(shutil.which("bwrap")), "another user": is_root}
    for confinement in filter(possible.get, possible):
        with (
            tempfile.TemporaryDirectory() as scratch,
            contextlib.suppress(OSError),
            start("import tot_lab.confine", Path(scratch), confinement) as trial,
        ):
            if trial.wait() == 0:
                return confinement
    return "none"


def start(
    code: str, scratch: Path, confinement: Confinement, hidden: Sequence[str] = (), control: socket.socket | None = None
) -> subprocess.Popen[bytes]:
    """With pipes for its input and output. Bubblewrap keeps `hidden` from it even if they lie among Python's files.

    Given a `control` socket as its input, it is the first process inside bubblewrap, and must end all others there.
    """
    command = [sys.executable, "-c", _LIMITS + code]
    options: dict[str, Any] = {"env": bare_environment(scratch), "cwd": scratch, "start_new_session": True}
    if confinement == "bubblewrap":
        command = [*_bubblewrap(scratch, hidden), *(["--as-pid-1"] if control else []), *command]
    elif confinement == "another user":
        os.chown(scratch, _NOBODY, _NOBODY)
        options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
    stdin = control.fileno() if control else subprocess.PIPE
    return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **options)


def limit_memory(megabytes: int) -> None:
    """Let this process take this much more. Past that, Python raises MemoryError."""
    if sys.platform == "linux":
        import resource

        most = psutil.Process().memory_info().data + megabytes * 2**20
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def stop(process: subprocess.Popen[bytes]) -> None:
    """With its process group."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def sweep(folder: Path) -> None:
    """End each process that was given a home in this scratch folder, so also those that left their group."""
    while True:
        everyone = psutil.process_iter(["environ"])
        ours = [each for each in everyone if Path((each.info["environ"] or {}).get("HOME", "")).is_relative_to(folder)]
        if not ours:
            return
        for process in ours:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def bare_environment(home: Path) -> dict[str, str]:
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    return needed | {
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(home)),
        **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONUTF8"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(_PACKAGE.parent), *_libraries()]),
        "PYTHONHASHSEED": "0",  # so that a loop over a set goes the same way twice
        "MPLBACKEND": "Agg",
    }


def _libraries() -> list[str]:
    return [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]


def _bubblewrap(scratch: Path, hidden: Sequence[str]) -> list[str]:
    """Only the system, Python and this package are there to read: not the checkout around the package."""
    readable = list(dict.fromkeys([*_SYSTEM, sys.base_prefix, sys.prefix, *_libraries(), str(_PACKAGE)]))
    options = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    options += ["--tmpfs", "/tmp"]
    for path in readable:
        options += ["--ro-bind-try", path, path]
    for secret in (Path(path).resolve() for path in [*hidden, str(_PACKAGE / "course/material")]):
        for root in (
            Path(root) for root in readable if secret.exists() and secret.is_relative_to(Path(root).resolve())
        ):
            seen_as = str(root / secret.relative_to(root.resolve()))
            options += ["--tmpfs", seen_as] if secret.is_dir() else ["--ro-bind", os.devnull, seen_as]
    options += ["--bind", str(scratch), str(scratch), "--chdir", str(scratch), "--remount-ro", "/"]
    return [shutil.which("bwrap") or "bwrap", *options]
