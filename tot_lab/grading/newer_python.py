"""Rewrite what Python 3.12 first allowed, so that a grader on 3.11 can run it."""

import ast
import re
from typing import Any

_STRING_START = re.compile(r"""(?P<prefix>(?<!\w)[a-zA-Z]{1,2})?(?P<quote>'''|\"\"\"|'|")""")
_COMMENT = re.compile(r"#[^\n]*")
_TYPE_PARAMETERS = re.compile(
    r"^([ \t]*(?:async def|def|class) \w+)\[((?:[^\[\]\n]|\[[^\]\n]*\])+)\](?= *[(:])", re.M
)
_TYPE_ALIAS = re.compile(r"^([ \t]*)type (\w+)(?:\[[^\]\n]*\])? *=.*", re.M)


def for_older_python(source: str) -> str:
    """It comes back unchanged if it cannot be rewritten."""
    try:
        return _without_type_syntax(_Scanner(source).cell())
    except (IndexError, SyntaxError, ValueError, RecursionError):
        return source


def _without_type_syntax(source: str) -> str:
    """Types change nothing when code runs, so any stand-in will do."""
    names = set()
    for found in _TYPE_PARAMETERS.finditer(source):
        without_brackets = re.sub(r"[(\[].*?[)\]]", "", found[2])
        names.update(re.findall(r"(?:^|,) *\**(\w+)", without_brackets))
    source = _TYPE_PARAMETERS.sub(r"\1", source)
    source = _TYPE_ALIAS.sub(r"\1\2 = list", source)
    stand_ins = [f"{name} = __import__('typing').TypeVar({name!r})\n" for name in sorted(names)]
    return "".join(stand_ins) + source


class _Scanner:
    """In an f-string's braces, 3.11 allows no backslash, no comment, and not the outer quotes."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0

    def cell(self) -> str:
        parts = []
        while self._at < len(self._source):
            parts.append(self._match(_COMMENT) or self._string() or self._next())
        return "".join(parts)

    def _string(self) -> str:
        start = _STRING_START.match(self._source, self._at)
        if not start:
            return ""
        self._at = start.end()
        has_fields = "f" in (start["prefix"] or "").lower()
        parts = [start[0]]
        while not self._source.startswith(start["quote"], self._at):
            character = self._next()
            parts.append(character)
            if character == "\\" and self._source[self._at] != "{":
                parts.append(self._next())
            elif character == "{" and has_fields:
                parts.append(self._next() if self._source[self._at] == "{" else self._field())
        self._at += len(start["quote"])
        return "".join(parts) + start["quote"]

    def _field(self) -> str:
        """From after its opening brace."""
        parts = []
        depth = 0
        while depth or self._source[self._at] not in ":}":
            self._match(_COMMENT)
            string = self._string()
            if string:
                parts.append(f"({_without_quotes(ast.parse(string, mode='eval').body)})")
                continue
            parts.append(self._next().replace("\n", " "))
            if parts[-1] in "([{":
                depth += 1
            elif parts[-1] in ")]}":
                depth -= 1
        while self._source[self._at] != "}":  # the format, which may have fields of its own
            parts.append(self._next())
            if parts[-1] == "{":
                parts.append(self._field())
        return "".join(parts) + self._next()

    def _match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._source, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def _next(self) -> str:
        self._at += 1
        return self._source[self._at - 1]


def _without_quotes(string: Any) -> str:
    """Code that makes the same string."""
    if isinstance(string, ast.JoinedStr):
        return f"str().join([{', '.join(map(_without_quotes, string.values))}])"
    if isinstance(string, ast.FormattedValue):
        convert = {ord("r"): "repr", ord("s"): "str", ord("a"): "ascii"}.get(string.conversion, "")
        form = _without_quotes(string.format_spec or ast.Constant(""))
        return f"format({convert}({ast.unparse(string.value)}), {form})"
    if isinstance(string.value, bytes):
        return f"bytes({list(string.value)})"
    return f"bytes({list(string.value.encode())}).decode()"
