"""Where the course's files are, and which lesson comes first."""

from pathlib import Path

FIRST_LESSON = "notebooks/00-start-here.ipynb"


def material() -> Path:
    """Where the course's own notebooks are: in the checkout, or inside an installed wheel."""
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / FIRST_LESSON).is_file():
        return checkout
    return Path(__file__).with_name("material")  # see force-include in pyproject.toml


def course_around_here() -> Path | None:
    """The course folder that this command was typed in, if any."""
    here = Path.cwd()
    for folder in (here, here.parent):
        if (folder / FIRST_LESSON).is_file():
            return folder
    return None
