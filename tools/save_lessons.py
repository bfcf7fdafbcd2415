"""Run lessons and save them for readers: `python tools/save_lessons.py [NOTEBOOK ...]`.

They run without the paper's logs, which may not be committed even in an output. Each view leaves
only its still picture: a notebook from somebody else is not trusted, so its scripts would not run.
"""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tot_lab.experiments.paper_files import FOLDER_VARIABLE
from tot_lab.views.view import still_only

LESSONS = Path(__file__).resolve().parents[1] / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def run_and_save(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    NotebookClient(notebook, kernel_name="python3", **options).execute()
    notebook.metadata = METADATA
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = still_only(output.data["text/html"])
    nbformat.write(notebook, path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as no_logs:
        os.environ |= {FOLDER_VARIABLE: no_logs, "TOT_LAB_MODEL": "simulated"}
        for lesson in map(Path, sys.argv[1:] or sorted(LESSONS.glob("*.ipynb"))):
            run_and_save(lesson)
            print(f"Saved {lesson.name}")
