"""The file that Canvas imports.

A blank cell would erase a grade there, so only finished grades get a row.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tot_lab.errors import BadInput
from tot_lab.grading.gradebook import Grade
from tot_lab.grading.tables import Table, key, read_csv, table_bytes

_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.S)  # as in "Homework 3 (512)"


@dataclass
class Column:
    heading: str
    points: float | None = None  # if Canvas has it already
    excused: set[str] = field(default_factory=set)  # by Canvas id


def read_export(roster: Path, encoding: str = "") -> Table | None:
    """None if the roster is not Canvas's gradebook."""
    try:
        return read_csv(roster, _is_header, "", encoding)
    except BadInput:
        return None


def _is_header(row: list[str], _row_below: list[str]) -> bool:
    return [key(cell) for cell in row[:2]] == ["student", "id"]


def column_for(title: str, export: Table | None, is_required: bool) -> Column:
    """The assignment of this name in the export, or else a new one."""
    header = export.header if export else []
    assignments = []
    places = []  # of those with this title
    for place, heading in enumerate(header):
        found = _ASSIGNMENT.fullmatch(heading)
        if found:
            assignments.append(heading)
            if key(title) in (key(heading), key(found[1])):
                places.append(place)
    names = ", ".join(f'"{heading}"' for heading in assignments)
    if is_required and not export:
        raise BadInput("--column needs Canvas's gradebook export as --roster.")
    if len(places) > 1 or (is_required and not places):
        raise BadInput(
            f"{title!r} does not name one of the export's assignments. "
            f"Give --column one of: {names}."
        )
    if not export or not places:
        # Canvas drops a column with such a name.
        return Column(re.sub(r"(?i)(final|current) (score|grade|points)", r"\1-\2", title))
    (place,) = places
    excused = {row[1] for row in export.rows.values() if key(row[place]) in ("ex", "excused")}
    return Column(header[place], _points_possible(export, place), excused)


def import_file(grades: Sequence[Grade], column: Column, out_of: float) -> bytes:
    points = out_of if column.points is None else column.points
    rows: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column.heading],
        ["Points Possible", "", "", "", "", float(points)],
    ]
    for grade in grades:
        who = grade.submission
        canvas_id = who.lms_id("canvas")
        if grade.share is None or canvas_id in column.excused:
            continue
        login = who.person.get("login", "")
        if not login and not canvas_id:
            login = who.student
        ids = [canvas_id, who.person.get("SIS User ID", ""), login, who.person.get("section", "")]
        rows.append([who.person.get("name") or who.student, *ids, round(grade.share * points, 2)])
    return table_bytes(rows)


def _points_possible(export: Table, place: int) -> float:
    """They are in a row with no student's id. Another such row may say "Manual Posting"."""
    for row in export.rows.values():
        if not row[1] and re.fullmatch(r"\d+([.,]\d+)?", row[place]):
            return float(row[place].replace(",", "."))
    raise BadInput(
        f"The export has no Points Possible for {export.header[place]}. "
        "Export it from Canvas again."
    )
