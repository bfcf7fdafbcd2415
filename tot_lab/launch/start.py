"""Copy the course to a folder and open it in JupyterLab."""

import contextlib
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from tot_lab.course.start import FIRST_LESSON, course_around_here, material
from tot_lab.errors import BadInput

DEFAULT_FOLDER = "tot-lab-course"


def copy_course(folder: Path | None, *, solutions: bool = False) -> Path:
    """Copy in whatever the folder lacks. A file that is there already is never touched."""
    if folder is None:
        folder = course_around_here() or Path(DEFAULT_FOLDER)
    source = material()
    parts = ["notebooks", "exercises", "docs"]
    if solutions:
        parts.append("solutions")
    try:
        for part in parts:
            _copy_missing_files(source / part, folder / part)
    except OSError as error:
        message = f"Cannot put the course in {folder}: {error.strerror}. Name another folder."
        raise BadInput(message) from None
    return folder.resolve()


def _copy_missing_files(source: Path, target: Path) -> None:
    for file in sorted(source.glob("[!.]*")):
        copy = target / file.name
        if file.is_file() and not os.path.lexists(copy):
            target.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def open_lab(folder: Path, lab_options: Sequence[str] = ()) -> int:
    """Runs until JupyterLab is stopped, and returns its exit status."""
    threading.Thread(target=_fetch_logs_quietly, daemon=True).start()
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    # JupyterLab refuses to run as root, which in a container is the only user.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    with subprocess.Popen([*command, *lab_options], cwd=folder) as lab:
        while True:
            # JupyterLab gets the Ctrl-C too, and asks before it stops.
            with contextlib.suppress(KeyboardInterrupt):
                return lab.wait()


def _fetch_logs_quietly() -> None:
    from tot_lab.experiments.paper_files import FOLDER_VARIABLE, LOGS, fetch_logs, find_log

    if not os.environ.get(FOLDER_VARIABLE) and not all(map(find_log, LOGS)):
        # If the machine is offline or a checksum is bad, the lessons say what to do.
        with contextlib.suppress(OSError, ValueError):
            fetch_logs()
