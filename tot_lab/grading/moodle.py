"""The files that Moodle uploads: the filled worksheet, and a zip of feedback pages."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence

from tot_lab.grading.gradebook import Grade
from tot_lab.grading.moodle_worksheet import Worksheet
from tot_lab.grading.submissions import Submission
from tot_lab.grading.tables import table_bytes


def filled_worksheet(worksheet: Worksheet, grades: Sequence[Grade]) -> bytes:
    """An empty grade leaves the one in Moodle alone. A decimal comma would be cut off there."""
    shares = {number: grade.share for grade in grades for number in numbers_of(grade.submission)}
    width = worksheet.upload_width
    rows = [worksheet.table.header[:width]]
    for participant in worksheet.participants():
        row = worksheet.rows[participant.line][:width]
        share = shares.get(participant.number)
        row[worksheet.grade_place] = "" if share is None else f"{share * worksheet.maximum:.2f}"
        rows.append(row)
    return table_bytes(rows)


def numbers_of(submission: Submission) -> list[str]:
    """The participants whose grade this is."""
    if submission.participants:
        return [each.number for each in submission.participants]
    from_roster = submission.person.get("moodle")
    return [from_roster] if from_roster else []


def feedback_zip(pages: Iterable[tuple[Submission, bytes]]) -> bytes:
    """Moodle goes by a folder's number alone, which for a team is the group's.

    So each folder here has the number of the folder that was downloaded.
    """
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for submission, page in pages:
            name = re.sub(r"[_\\/]", " ", submission.attempts[0].student)
            folder = f"{name}_{submission.attempts[0].moodle_id}_assignsubmission_file"
            archive.writestr(zipfile.ZipInfo(f"{folder}/feedback.html"), page, zipfile.ZIP_DEFLATED)
    return content.getvalue()
