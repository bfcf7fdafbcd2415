"""CSV files as spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bs4 import UnicodeDammit

from tot_lab.errors import BadInput

MAX_BYTES = 20 * 1000**2
_FORMULA = re.compile(r"\s*[=+\-@].", re.S)
OPEN_QUOTE = (
    'a quote (") opens a cell here and is not closed. '
    "Close it, and double any quote inside the cell."
)
IsHeader = Callable[[list[str], list[str]], bool]


class Table(NamedTuple):
    header: list[str]
    rows: dict[int, list[str]]  # by line number, each as long as the header or longer
    separator: str = ","

    def column(self, *names: str) -> int | None:
        """The place of the first of these that it has."""
        keys = [*map(key, self.header)]
        return next((keys.index(name) for name in map(key, names) if name in keys), None)


def key(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_csv(path: Path, is_header: IsHeader, wanted: str, encoding: str = "") -> Table:
    """`is_header` takes a row and the one below it.

    Titles above the header are skipped, and so are empty rows.
    """
    text = _text_of(path, encoding)
    readings = []
    for separator in ",;\t|":
        rows, open_quote_line = _rows(text, separator)
        cells = list(rows.values())
        for place, line in enumerate(list(rows)[:30]):
            header = cells[place]
            if is_header(header, cells[place + 1] if place + 1 < len(cells) else []):
                below = _rows_below(header, line, rows)
                readings.append((Table(header, below, separator), open_quote_line))
    if not readings:
        raise BadInput(f"{path} needs a header row with {wanted}.")
    table, open_quote_line = max(readings, key=lambda reading: sum(map(bool, reading[0].header)))
    if open_quote_line:
        raise BadInput(f"{path}, line {open_quote_line}: {OPEN_QUOTE}")
    return table


def require_encoding(encoding: str) -> None:
    try:
        b"name".decode(encoding or "utf-8", errors="ignore")
    except LookupError:
        raise BadInput(
            f"--encoding takes a name such as cp1250, gbk or shift_jis; got {encoding!r}."
        ) from None


def table_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    """In UTF-8. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8", errors="replace")


def _text_of(path: Path, encoding: str) -> str:
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is over the limit of 20 MB.")
    legacy = encoding.lower() or "cp1252"
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", legacy])
    text = decoded.unicode_markup
    if text is None or "\0" in text:
        raise BadInput(f"{path} is not a CSV file. In your spreadsheet, save it as CSV (UTF-8).")
    if text and len(decoded.tried_encodings) > 2:  # any third is a guess
        raise BadInput(
            f"{path} is neither UTF-8 nor {legacy}. Save it as CSV (UTF-8), or name its --encoding."
        )
    return text


def _rows(text: str, separator: str) -> tuple[dict[int, list[str]], int]:
    """By the line that each starts on, and the line of a quote that is never closed, or 0."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = {}
    start = 1
    try:
        for row in reader:
            own_lines = lines[start - 1 : reader.line_num]
            if len(own_lines) > 1 or own_lines[0].count('"') % 2:
                next(csv.reader(own_lines, delimiter=separator, skipinitialspace=True, strict=True))
            if any(map(_cell, row)):
                rows[start] = [_cell(cell) for cell in row]
            start = reader.line_num + 1
    except csv.Error:
        return rows, start
    return rows, 0


def _rows_below(
    header: list[str], header_line: int, rows: dict[int, list[str]]
) -> dict[int, list[str]]:
    """Short rows are filled out with empty cells, and a repeated header is left out."""
    below = {}
    for line, row in rows.items():
        if line > header_line and row != header:
            cells_lacking = len(header) - len(row)
            below[line] = row + [""] * cells_lacking
    return below


def _inert(cell: Any) -> Any:
    if isinstance(cell, float):
        return f"{round(cell, 4):g}"
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _cell(text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b")
    text = re.sub(r'^="(.*)"$', r"\1", text)
    if text.startswith("'") and (_FORMULA.match(text[1:]) or text[1:].isdigit()):
        return text[1:]
    return text
