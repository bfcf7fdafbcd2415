"""A written answer as it was typed.

Its backslashes are kept, broken quotes are fixed, and text cells under its stub are included.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tot_lab.course.handout import student_source
from tot_lab.course.master import Master
from tot_lab.grading.notebook_file import SavedCell

_TOKEN = re.compile(
    r"""#[^\n]*|\\\n|[\n()\[\]{}]"""
    r"""|(?P<prefix>\b[a-zA-Z]{1,2})?"""
    r"""(?P<quote>'''|\"\"\"|'|")(?P<body>(?:\\.|[^\\])*?)(?P=quote)""",
    re.S,
)
_ESCAPE = re.compile(
    r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[^}]*\}|[a-zA-Z]+|.)", re.S
)
_MEANT_FOR_PYTHON = re.compile(
    r"\\([\\'\"\n]|x[0-9a-fA-F]{2}|[uU][0-9a-fA-F]+|N\{.*|n[a-zA-Z]*|r|t([A-Z][a-zA-Z]*)?)"
)
_LATEX_WITH_N = re.compile(
    r"\\n(e|eq|eg|abla|u|i|ot|otin|leq|geq|less|gtr|mid|ewline|exists|\w*arrow|subseteq|sim)"
)
_OPENING_QUOTES = re.compile(r"""\A\s*[a-zA-Z]{0,2}(\"\"\"|'''|["'“”]+)""")
_BEGINS_A_STATEMENT = re.compile(r"(\A|[^\\(+,\s]\s*\n)\Z")
_STUB_COMMENT = re.compile(r"\s*# write between the quotes")
_PICTURE = re.compile(r"!\[[^\]]*\]\((?:attachment|data):[^)]*\)|<img[^>]*>")


def as_typed(source: str, names: Collection[str]) -> str:
    r"""Make a written answer's strings raw if they hold LaTeX.

    Otherwise Python reads `\to` as a tab and an o.
    """
    if "\\" not in source:
        return source
    places = []
    for assignment in _assignments(source, names):
        depth = 0
        for token in _TOKEN.finditer(source, assignment.end()):
            if token[0] == "\n" and depth <= 0:
                break
            if token[0] in "([{":
                depth += 1
            elif token[0] in ")]}":
                depth -= 1
            elif token["quote"] and _should_be_raw(token):
                places.append(token.start())
    for place in sorted(set(places), reverse=True):
        source = f"{source[:place]}r{source[place:]}"
    return source


def with_broken_quotes_fixed(source: str, names: Collection[str]) -> str:
    """For a cell that Python cannot read: all that follows the `=` is the answer."""
    assignments = _assignments(source, names)
    if not assignments:
        return source
    start = assignments[0].end()
    text = _STUB_COMMENT.sub("", source[start:]).strip()
    opening = _OPENING_QUOTES.match(text)
    if opening:
        text = text[opening.end() :]
        closings = list(re.finditer(f"{opening[1]}(?![\"'])", text))
        if closings and (len(opening[1]) == 3 or closings[-1].end() == len(text)):
            text = text[: closings[-1].start()] + text[closings[-1].end() :]
    return f"{source[:start]} {text!r}"


def _assignments(source: str, names: Collection[str]) -> list[re.Match[str]]:
    if not names:
        return []
    any_name = "|".join(names)
    assignment = rf"^[ \t]*(?:{any_name})[ \t]*(?::[ \t]*str[ \t]*)?\+?=(?!=)"
    return list(re.finditer(assignment, source, re.M))


def _should_be_raw(string: re.Match[str]) -> bool:
    prefix = (string["prefix"] or "").lower()
    return prefix in ("", "f") and _holds_latex(string["body"])


def _holds_latex(body: str) -> bool:
    for escape in _ESCAPE.findall(body):
        if _LATEX_WITH_N.fullmatch(escape) or not _MEANT_FOR_PYTHON.fullmatch(escape):
            return True
    return False


class Prose(NamedTuple):
    texts: dict[str, str]  # by answer
    pictured: list[str]  # the answers that have a picture
    # The student's text cells that come after a written question, and are under none.
    stray_cells: list[int]


class ProseFinder:
    """Finds a written answer's text outside its string: in text cells, or beside the stub."""

    def __init__(self, master: Master) -> None:
        self._items = master.items
        self._known_lines: set[str] = set()
        for cell in master.cells:
            for source in (cell.node.source, student_source(master, cell)):
                self._known_lines.update(line.strip() for line in source.splitlines())
        self._known_lines.discard("")
        self._headings = {line for line in self._known_lines if re.match("#+ ", line)}

    def find(self, cells: Sequence[SavedCell]) -> Prose:
        written = {item.name for item in self._items if item.is_written}
        prose = Prose({}, [], [])
        found: dict[str, list[str]] = defaultdict(list)
        section = ""  # the question that the cells are under
        for cell in cells:
            if cell.is_code:
                section = self._question_in(cell.source) or section
                if section in written:
                    found[section] += self._beside_the_string(cell.source, section)
                continue
            own, has_next_heading = self._own_lines(cell.source)
            text = _PICTURE.sub("[a picture]", "\n".join(own)).strip()
            owner = self._question_named(text) or section
            if text and owner in written:
                found[owner] += [text, ""]
                if cell.has_picture and owner not in prose.pictured:
                    prose.pictured.append(owner)
            elif text and not owner and found:
                prose.stray_cells.append(cell.number)
            if has_next_heading:
                section = ""
        for name, lines in found.items():
            if any(lines):
                prose.texts[name] = "\n".join(lines).strip()
        return prose

    def _question_named(self, text: str) -> str:
        """In a title such as "Answer to question 10"."""
        title = text.partition("\n")[0][:60]
        for number, item in enumerate(self._items, start=1):
            question = rf"(question|exercise|q) ?{number}|{item.name}"
            named = rf"^\W*((my )?answer( to| for)? )?({question})\b"
            if item.is_written and re.search(named, title, re.I):
                return item.name
        return ""

    def _question_in(self, source: str) -> str:
        """The last one that the cell declares or answers."""
        for item in reversed(self._items):
            if re.search(rf"^(def {item.name}\b|({item.name}|{item.variable})\s*=)", source, re.M):
                return item.name
        return ""

    def _own_lines(self, source: str) -> tuple[list[str], bool]:
        """Up to a heading of the hand-out, and whether there was one."""
        own: list[str] = []
        for line in source.splitlines():
            if line.strip() in self._headings:
                return own, True
            if line.strip() not in self._known_lines:
                own.append(line)
        return own, False

    def _beside_the_string(self, source: str, name: str) -> list[str]:
        """In the answer's own cell: all beside an empty stub, or else any string standing alone."""
        empty_stub = re.search(rf'^{name} = r?"""\s*"""', source, re.M)
        assignments = _assignments(source, [name])
        if empty_stub and len(assignments) == 1:
            rest = _STUB_COMMENT.sub("", source.replace(empty_stub[0], ""))
            stripped = [line.strip() for line in rest.splitlines()]
            lines = [line for line in stripped if line not in self._known_lines]
            return [line.lstrip("# ") for line in lines if line not in ("", name, f"print({name})")]
        if not assignments:
            return []
        strings = [token for token in _TOKEN.finditer(source) if token["quote"] in ('"""', "'''")]
        alone = [token for token in strings if _BEGINS_A_STATEMENT.search(source[: token.start()])]
        return [token["body"].strip() for token in alone]
