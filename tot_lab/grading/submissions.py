"""Whose is each uploaded file, and which of a student's files counts?"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from tot_lab.grading.tables import key
from tot_lab.grading.uploads import Upload
from tot_lab.grading.work import Unusable, Work, WorkReader

_CANVAS_IDS = re.compile(r"(?=(?P<late>_(?i:late))?_(?P<id>\d+)_(?P<attempt>\d+)_.)")
_CANVAS_NAME = re.compile(r"[^\d ]+\d*|[^\sA-Z]+")  # Canvas writes it in lower case
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext).*")
_COPY = re.compile(r"(.+?)(?: ?\((\d{1,3})\)|[- ]+copy ?(\d{0,3}))", re.I)
_EXTENSION = re.compile(r"(\.ipynb)?(\.\w{1,5})?$", re.I)
# Students hand these in by mistake. Other files belong to nobody.
_EXPORTS = (".pdf", ".html", ".py", ".docx", ".rar", ".7z")


@dataclass
class Attempt:
    path: tuple[str, ...]
    order: tuple[float, float]  # the latest is greatest
    work: Work | None = None
    fault: str = ""
    student: str = ""
    canvas_id: str = ""
    moodle_id: str = ""
    is_from_moodle: bool = False  # the folder of those in no team has no number
    is_late: bool = False

    @property
    def file(self) -> str:
        return self.path[-1]

    @property
    def is_notebook(self) -> bool:
        return bool(self.work) or ".ipynb" in self.file.lower()


class Participant(NamedTuple):
    """A row of Moodle's grading worksheet."""

    line: int
    number: str
    name: str
    group: str
    status: str


@dataclass
class Submission:
    student: str
    attempts: list[Attempt] = field(default_factory=list)
    real_id: str = ""  # from the roster
    person: dict[str, str] = field(default_factory=dict)  # their row there
    flags: list[str] = field(default_factory=list)  # for the staff alone
    participants: list[Participant] = field(default_factory=list)  # who gets this grade in Moodle
    team: str = ""  # the name of the team whose notebook this is

    @property
    def marked_as(self) -> str:
        """A team's answers are marked once."""
        return self.team or self.student

    @property
    def other_names(self) -> set[str]:
        """What marks.csv may call it.

        That is a name on the roster, or one from a run with another roster or fewer namesakes.
        """
        parts = self.person.keys() - {"first", "last", "section", "moodle"}
        names = {self.person[part] for part in parts} - {""}
        if self.team:
            return names
        for attempt in self.attempts:
            names.add(attempt.student)
            names.add(f"{attempt.student}_{attempt.canvas_id or attempt.moodle_id}")
            if attempt.canvas_id:
                names.add(_EXTENSION.sub("", attempt.file, count=1))
        return names

    @property
    def counted(self) -> Attempt | None:
        """The latest that can be graded."""
        return max(self.attempts, key=_rank, default=None)

    @property
    def work(self) -> Work | None:
        counted = self.counted
        return counted.work if counted else None

    def lms_id(self, kind: str) -> str:
        ids = [getattr(attempt, f"{kind}_id") for attempt in self.attempts]
        ids.append(self.person.get(kind, ""))
        return next(filter(None, ids), "")

    def notes(self) -> list[str]:
        counted = self.counted
        if not counted:
            return ["No submission."]
        notes = []
        for attempt in self.attempts:
            if attempt.fault and (attempt.is_notebook or not self.work):
                notes.append(f"{attempt.file} {attempt.fault}.")
        usable = sum(bool(each.work) for each in self.attempts)
        if usable > 1:
            notes.append(f"{usable} attempts: the latest, {counted.file}, counts.")
        status = self.participants[0].status if self.participants else ""
        lateness = re.search(r"- ([^-]+) late\b", status)
        if lateness:
            notes.append(f"Handed in late, by {lateness[1]}.")
        elif counted.is_late:
            notes.append("Handed in late.")
        if status.startswith("Draft"):
            notes.append("This is a draft: it was uploaded, and never submitted.")
        return notes + (counted.work.notes if counted.work else [])


def _rank(attempt: Attempt) -> tuple[bool, bool, tuple[float, float]]:
    return bool(attempt.work), attempt.is_notebook, attempt.order


def gather(
    uploads: Iterable[Upload], reader: WorkReader, canvas_ids: Collection[str] = ()
) -> list[Submission]:
    """`canvas_ids`, from a roster, settle where a name with digits ends."""
    attempts = []
    for upload in uploads:
        attempt = _attempt(upload, reader, canvas_ids)
        if attempt:
            attempts.append(attempt)
    _name_plain_files([attempt for attempt in attempts if not attempt.student], reader.name)
    owners: dict[tuple[str, str], list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        lms_id = attempt.canvas_id or attempt.moodle_id
        owners[lms_id, "" if lms_id else attempt.student].append(attempt)
    namesakes = Counter(own[0].student for own in owners.values())
    submissions = []
    for (lms_id, _), own in owners.items():
        student = own[0].student
        if lms_id and namesakes[student] > 1:
            student = f"{student}_{lms_id}"
        submissions.append(Submission(student, own))
    return submissions


def _attempt(upload: Upload, reader: WorkReader, canvas_ids: Collection[str]) -> Attempt | None:
    attempt = Attempt(upload.path, (0, upload.saved), fault=upload.fault)
    for part in upload.path:  # outermost first: the student chose the inner names
        moodle = _MOODLE.fullmatch(part)
        if moodle:
            attempt.student = moodle["name"]
            attempt.moodle_id = moodle["id"] or ""
            attempt.is_from_moodle = True
            break
        canvas = _canvas_ids_in(part, canvas_ids)
        if canvas:
            attempt.student = part[: canvas.start()]
            attempt.canvas_id = canvas["id"]
            attempt.is_late = bool(canvas["late"])
            attempt.order = (int(canvas["attempt"]), upload.saved)
            break
    if not attempt.fault:
        try:
            attempt.work = reader.read(upload.content)
        except Unusable as reason:
            looks_like_one = attempt.is_notebook or b'"cells"' in upload.content
            attempt.fault = str(reason) if looks_like_one else "is not a notebook"
    is_stray = attempt.fault == "is not a notebook" and not attempt.file.lower().endswith(_EXPORTS)
    return None if is_stray and not attempt.student and not _zip_of(attempt) else attempt


def _canvas_ids_in(name: str, known: Collection[str]) -> re.Match[str] | None:
    """The first place in a file's name that has a student's id and then a file's."""
    places = [place for place in _CANVAS_IDS.finditer(name) if place.start() and "." in name]
    plausible = []
    for place in places:
        student = name[: place.start()]
        if _CANVAS_NAME.fullmatch(student) and _is_canvas_id(place["id"], place["attempt"]):
            plausible.append(place)
    if not plausible:
        return next((place for place in places if place["id"] in known), None)
    # In `student_2_101_9_hw.ipynb` the 2 may be part of the name.
    # Any later number is the student's own choice.
    first = plausible[0]
    nearby = [place for place in places if first.start() <= place.start() <= first.end("id")]
    return next((place for place in nearby if place["id"] in known or place["late"]), first)


def _is_canvas_id(user: str, attachment: str) -> bool:
    """A date, as in ada_2026_03_14.ipynb, has the same shape."""
    if user.startswith("0") or attachment.startswith("0"):
        return False
    is_year_and_month = re.fullmatch(r"20\d\d", user) and int(attachment) < 13
    return not is_year_and_month


def _zip_of(attempt: Attempt) -> tuple[str, ...]:
    """The path of the innermost zip around it."""
    for end in reversed(range(1, len(attempt.path))):
        if attempt.path[end - 1].lower().endswith(".zip"):
            return attempt.path[:end]
    return ()


def _name_plain_files(attempts: list[Attempt], set_name: str) -> None:
    """After the file; or after its zip or folder, where that is one student's."""
    stems = {id(each): _EXTENSION.sub("", each.file, count=1) or each.file for each in attempts}
    ids_by_stem = defaultdict(set)
    notebooks_by_zip = defaultdict(list)
    for each in attempts:
        if each.work:
            ids_by_stem[stems[id(each)]].add(each.work.typed_id)
            notebooks_by_zip[_zip_of(each)].append(each)
    for each in attempts:
        stem = stems[id(each)]
        is_default_name = key(stem).removeprefix("copyof").startswith((key(set_name), "untitled"))
        is_generic = is_default_name or len(ids_by_stem[stem]) > 1
        if _zip_of(each) and len(notebooks_by_zip[_zip_of(each)]) <= 1:
            each.student = PurePosixPath(_zip_of(each)[-1]).stem
        elif len(each.path) > 1 and is_generic:
            each.student = re.sub(r"(?i)\.zip$", "", each.path[-2])
        else:
            each.student = stem
    # "ada (2)" is Ada's second download, unless it holds another id.
    typed = {each.student: each.work.typed_id if each.work else None for each in attempts}
    for each in attempts:
        copy = _COPY.fullmatch(each.student)
        if copy and copy[1] in typed and len({typed[copy[1]], typed[each.student]} - {None}) <= 1:
            copy_number = int(copy[2] or copy[3] or 1)
            each.student = copy[1]
            each.order = (copy_number, each.order[1])
