"""The state of a writing task, which the tasks and their stand-in share."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tot_lab.tasks.writing.briefs import Writing


@dataclass(frozen=True)
class Draft:
    parts: tuple[str, ...]  # the thoughts so far
    task: "Writing" = field(compare=False)

    def __repr__(self) -> str:
        return " / ".join(self.parts) or self.task.topic


def uses(text: str, word: str) -> bool:
    """Whether the text has the word. Capitals do not matter, and a plural counts."""
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?:e?s)?(?!\w)", text, re.I))
