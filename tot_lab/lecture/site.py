"""`tot-lab site`: run the lessons, and have nbconvert write each as a page and as a deck."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from tot_lab.course.start import course_around_here, material
from tot_lab.errors import BadInput
from tot_lab.lecture.export import TEMPLATES, export, title_of, views_script
from tot_lab.lecture.outputs import prepare_outputs
from tot_lab.overwriting import LIST_OF_FILES, OutputFolder

FIRST_LIST = "tot-lab-site.txt"  # the list of a site's files, as the first release kept it
CELL_SECONDS = 600
MOST_KERNELS = 4


def write_site(out: Path, with_solutions: bool = False, only: str = "", force: bool = False) -> None:
    """From the course folder that it is run in, so with its edits; elsewhere, from the installed course."""
    course = course_around_here() or material()
    if out.is_file():
        raise BadInput(f"{out} is a file. Name a new or empty folder.")
    lessons = _chosen(sorted((course / "notebooks").glob("*.ipynb")), only)
    folder = OutputFolder(out, force, _first_release_files)
    if not force:
        _require_own_site(folder)
    if only and not force:
        _require_no_other_lesson(folder, lessons)
    sets = [path for lesson in lessons if (path := _find(course, "exercises", lesson.name))]
    masters = [path for each in sets if with_solutions and (path := _find(course, "solutions", each.name))]
    out.mkdir(parents=True, exist_ok=True)  # an unwritable folder should fail before the wait
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        notebooks = dict(zip([*lessons, *masters], pool.map(_run, [*lessons, *masters])))

    files = _static_files() | {f"exercises/{path.name}": path.read_bytes() for path in sets}
    pages = {path: f"{'lessons' if path in lessons else 'solutions'}/{path.stem}.html" for path in notebooks}
    places = {f"notebooks/{path.name}": pages[path] for path in lessons} | {name: name for name in files}
    for path, notebook in notebooks.items():
        files |= prepare_outputs(notebook, f"figures/{path.stem}{'-solutions' * (path in masters)}")
        deck = f"slides/{path.stem}.html" if path in lessons else ""
        files[pages[path]] = export(notebook, "page.html.j2", places, deck=deck).encode()
        files |= {deck: export(notebook, "slides.html.j2", places, page=pages[path]).encode()} if deck else {}
    rows = [(path.stem, title_of(notebooks[path])) for path in lessons]
    files["index.html"] = TEMPLATES.get_template("index.html.j2").render(lessons=rows, files=files).encode()
    folder.require_replaceable(files)
    for name, content in files.items():
        folder.write(name, content)
    folder.remove_the_rest()  # such as solutions, which must not stay behind


def _first_release_files(out: Path) -> list[str]:
    if not (out / FIRST_LIST).is_file():
        return []
    return [FIRST_LIST, *(out / FIRST_LIST).read_text(encoding="utf-8").splitlines()]


def _require_own_site(folder: OutputFolder) -> None:
    out = folder.path
    has_list = (out / LIST_OF_FILES).is_file() or (out / FIRST_LIST).is_file()
    if out.is_dir() and any(out.iterdir()) and not has_list:
        raise BadInput(f"{out} holds something other than a site. Name a new or empty folder, or add --force.")


def _require_no_other_lesson(folder: OutputFolder, lessons: list[Path]) -> None:
    built = {Path(name).stem for name in folder.own_files() if name.startswith("lessons/")}
    others = sorted(built - {path.stem for path in lessons})
    if others:
        numbers = ", ".join(name[:2] for name in others)
        raise BadInput(
            f"{folder.path} holds other lessons ({numbers}), and --only would remove them. "
            "Name them too, name another folder, or add --force."
        )


def _chosen(lessons: list[Path], only: str) -> list[Path]:
    by_number = {number: [path for path in lessons if path.name.startswith(number)] for number in _numbers(only)}
    if unknown := [number for number, found in by_number.items() if not found]:
        raise BadInput(f"There is no lesson {unknown[0]}. Choose from {', '.join(path.name[:2] for path in lessons)}.")
    return sorted({path for found in by_number.values() for path in found}) or lessons


def _numbers(text: str) -> list[str]:
    return [word.zfill(2) for word in re.findall(r"[^\s,;]+", text)]


def _find(course: Path, part: str, name: str) -> Path | None:
    return next(filter(Path.is_file, (folder / part / name for folder in (course, material()))), None)


def _run(path: Path) -> Any:
    """Always on the simulator, so that building a site spends no money."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise BadInput(f"{path} is not a readable notebook. Mend it, or move it out of the folder.") from None
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        client.execute(env=os.environ | {"TOT_LAB_MODEL": "simulated"})
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}"[:200]
        raise BadInput(f"A cell of {path} fails ({cause}). Mend it in JupyterLab. No page was written.") from None
    except (CellTimeoutError, DeadKernelError):
        raise BadInput(f"A cell of {path} crashed, or ran for over {CELL_SECONDS} s. No page was written.") from None
    print(f"Ran {path.parent.name}/{path.name}", file=sys.stderr)
    return notebook


def _static_files() -> dict[str, bytes]:
    folder = Path(__file__).with_name("static")
    files = {f"static/{f.relative_to(folder).as_posix()}": f.read_bytes() for f in folder.rglob("*") if f.is_file()}
    return files | {"static/views.js": views_script().encode()}
