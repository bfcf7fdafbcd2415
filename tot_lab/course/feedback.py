"""What a check tells the student, as text and as HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Literal

Outcome = Literal["right", "wrong", "blank", "recorded", "unreadable"]
LOOKS = {  # a mark, a word and a colour
    "right": ("✓", "Right", "#009E73"),
    "wrong": ("✕", "Not yet", "#D55E00"),
    "blank": ("○", "Not answered yet", "#98a2ad"),
    "recorded": ("●", "Recorded", "#0072B2"),
    "unreadable": ("!", "Cannot be read", "#D55E00"),
}
_HINT = (
    '<details style="margin-top:4px">'
    '<summary style="cursor:pointer">Hint {} of {}</summary>{}{}</details>'
)


class Wrong(AssertionError):
    """Raised by a check. Each argument is a paragraph for the student. `Backticks` mark code."""

    def __init__(
        self, *paragraphs: str, mistakes: Sequence[str] = (), pictures: Sequence[str] = ()
    ) -> None:
        super().__init__("\n".join(filter(None, paragraphs)))
        self.mistakes = list(mistakes)
        self.pictures = list(pictures)


class Blank(Exception):
    """A function of the student's, named by the argument, is still the stub."""


@dataclass(repr=False)
class Feedback:
    outcome: Outcome
    message: str = ""
    hints: Sequence[str] = ()
    pictures: Sequence[str] = ()  # <img> elements that the kit drew
    mistakes: Sequence[str] = field(default_factory=list)  # misconceptions that explain the answer
    footnote: str = ""

    def __repr__(self) -> str:
        mark, word, _ = LOOKS[self.outcome]
        return f"{mark} {word}. {self.message}".strip()

    def _repr_html_(self) -> str:
        mark, word, colour = LOOKS[self.outcome]
        first, *rest = map(as_html, self.message.split("\n"))
        verdict = f"<b>{mark} {word}.</b> {first}"
        parts = [verdict, *rest, " ".join(self.pictures), self._hints(), as_html(self.footnote)]
        body = "".join(f'<div style="margin:4px 0">{part}</div>' for part in parts if part)
        classes = f"tl-check tl-{self.outcome} mathjax_ignore tex2jax_ignore"
        style = f"border-left:4px solid {colour};padding:2px 10px;overflow-wrap:anywhere"
        return f'<div class="{classes}" role="status" style="{style}">{body}</div>'

    def _hints(self) -> str:
        """Each hint lies inside the one before, so they open one at a time."""
        html = ""
        numbered = list(enumerate(self.hints, start=1))
        for number, hint in reversed(numbered):
            html = _HINT.format(number, len(self.hints), as_html(hint), html)
        return html


def as_html(text: str) -> str:
    code = r'<code style="white-space:pre-wrap">\1</code>'
    return re.sub(r"`([^`]+)`", code, escape(text, quote=False))


def quoted(value: object, most: int = 160) -> str:
    """A value as code, on one line and cut short."""
    text = re.sub(r"Fraction\((-?\d+), (\d+)\)", _as_fraction, repr(value))
    text = " ".join(text.replace("`", "'").splitlines())
    if len(text) > most:
        text = text[: most - 1] + "…"
    return f"`{text}`"


def _as_fraction(match: re.Match[str]) -> str:
    numerator, denominator = match.groups()
    return numerator if denominator == "1" else f"{numerator}/{denominator}"
