"""A Gradescope autograder: the zip to upload, and what it runs there for each submission."""

import json
import re
import sys
import tempfile
import zipfile
from importlib.metadata import requires
from pathlib import Path
from typing import Any

from tot_lab.course.master import read_master
from tot_lab.errors import BadInput, require_between
from tot_lab.grading.batch import Batch
from tot_lab.grading.gradebook import is_written
from tot_lab.grading.job import Verdict
from tot_lab.grading.roster import id_part
from tot_lab.grading.submissions import Submission, gather
from tot_lab.grading.uploads import uploads

_PACKAGE = Path(__file__).resolve().parents[1]


def write_bundle(master: Path, out: Path, graded: str, timeout: float) -> None:
    """It carries this very package, so the variants are those that were released."""
    read_master(master)
    require_between("--timeout", timeout, 0.1, 3600)
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise BadInput(f"--out names the bundle, such as autograder.zip; got {out}.")
    needs = [need for need in requires("tot-lab") or () if not re.search(r"extra ==|^jupyterlab", need)]
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:

        def add(name: str, content: str | bytes, mode: int = 0o644) -> None:
            (entry := zipfile.ZipInfo(name)).external_attr = (0o100000 | mode) << 16
            bundle.writestr(entry, content, zipfile.ZIP_DEFLATED)

        for script in ("setup.sh", "run_autograder"):
            add(script, (_PACKAGE / "grading/templates" / script).read_text(encoding="utf-8"), 0o755)
        add("requirements.txt", "\n".join(needs) + "\n")
        add("private/master.ipynb", master.read_bytes())
        add("private/settings.json", json.dumps({"graded": graded, "timeout": timeout}))
        for path in sorted(_PACKAGE.rglob("*")):
            name = path.relative_to(_PACKAGE.parent)
            if path.is_file() and not {"__pycache__", "material"} & set(name.parts):
                add(name.as_posix(), path.read_bytes())


def run_autograder(root: Path) -> dict[str, Any]:
    settings = json.loads((root / "source/private/settings.json").read_bytes())
    with tempfile.TemporaryDirectory() as store:
        batch = Batch(root / "source/private/master.ipynb", Path(store), **settings, hidden=[root / "source/private"])
        found = gather(uploads(root / "submission"), batch.reader)
        submission = Submission("student", [attempt for each in found for attempt in each.attempts])
        if user := _user(root / "submission_metadata.json"):
            submission.person = user
            submission.real_id = user[id_part([submission])]
        questions, (grade,) = batch.questions(), batch.grade([submission])
        batch.close()
        verdicts = grade.result().verdicts
    visibility = "after_published" if settings["graded"] else "visible"
    tests = [
        {"name": name, "number": str(number), "visibility": visibility, "output_format": "text"}
        | _test(question, verdicts.get(name, Verdict(outcome="blank")))
        for number, (name, question) in enumerate(questions.items(), start=1)
    ]
    # What a typed id would have earned is a verdict too, and must wait with the others.
    notes = [
        re.sub(r", would have earned.*", ", differs.", note) if settings["graded"] else note for note in grade.notes
    ]
    return {
        "tests": tests,
        "output": "\n".join(notes + submission.flags),
        "output_format": "text",
        "visibility": "visible",
    }


def _user(metadata: Path) -> dict[str, str]:
    users = json.loads(metadata.read_bytes()).get("users") if metadata.is_file() else None
    if not users:
        return {}
    sid, email, name = (str(users[0].get(part) or "") for part in ("sid", "email", "name"))
    return {"student id": sid, "email": email, "mailbox": email.partition("@")[0], "name": name} if sid or email else {}


def _test(question: Verdict, verdict: Verdict) -> dict[str, Any]:
    if is_written(question):
        return {"score": 0, "max_score": 0, "output": f"A person marks this one.\n\n{verdict.answer}"}
    told = "No answer was found." if verdict.outcome == "blank" else verdict.message or "Right."
    if verdict.pictures:
        told += "\nThe practice copy of this check draws the case that fails."
    score = question.points * (verdict.outcome == "right")
    return {"score": score, "max_score": question.points, "output": told}


if __name__ == "__main__":
    root = Path(sys.argv[1])
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_text(json.dumps(run_autograder(root), indent=1), encoding="utf-8")
