"""Short word problems whose answer is one number. A language model wrote them for this course."""

import json
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

from tot_lab.errors import BadInput
from tot_lab.tasks.game24.steps import plain_maths
from tot_lab.thoughts.task import Task

PROBLEMS_FILE = Path(__file__).with_name("word_problems.json")
_TIME = r"\d{1,2}:[0-5]\d(?::00)?(?![\d:])(?: ?[ap]\.?m\b)?"
_FRACTION = r"(?:\d{1,20} (?=\d{1,20}/))?\d{1,20} ?/ ?[1-9]\d{0,20}(?!\.?\d)"
_DECIMAL = r"(?:\d{1,20}(?:,\d{3}(?!\d))*(?:\.\d{1,20})?|\.\d{1,20})(?:e[-+]?\d{1,2}\b)?"
_ANSWER = re.compile(rf"(?<![\w.])(?:{_TIME}|-?(?:{_FRACTION}|{_DECIMAL}))", re.I)
_PROMPTS = {
    "io": "Give only the number that answers this question.\n\n{}",
    "cot": """Answer the last question in one line, like the example.

Question: A box has 4 rows of 5 figs. Jo eats 3. How many figs are left?
Working: 4 * 5 = 20, and 20 - 3 = 17. The answer is 17.

Question: {}
Working:""",
    "zero-shot": '{}\nWork it out step by step, briefly. End with "The answer is" and the number.',
    "decompose": """List the simpler questions that lead to the answer. \
The last one must give it. Answer none of them.

Problem: A box has 4 rows of 5 figs. Jo eats 3. How many figs are left?
1. How many figs are in the box?
2. How many are left after Jo eats 3?

Problem: {}""",
    "program": "{}\n\nWrite one line of Python that works this out, starting with `answer =`. "
    "No function, no comments.",
    "part": "Answer the last question with one short sum.\n\n{}",
}


class WordProblem(Task):
    """A question whose `solution` is a number or a time of day, kept as `read_answer` spells it."""

    prompts = _PROMPTS

    def __init__(self, question: str, solution: str | float) -> None:
        answers = _ANSWER.findall(_plain(str(solution)))
        if not isinstance(question, str) or len(answers) != 1:
            raise BadInput(
                "A word problem is a question and its one answer, "
                'such as "$1,240.50", "3/4" or "9:05".'
            )
        super().__init__(question, T=1)
        self.question = question
        self.solution = self.read_answer(str(solution))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.question!r})"

    def prompt(self, role: str, state: Any = None) -> str:
        if role not in self.prompts:
            return super().prompt(role, state)
        return self.prompts[role].format(self.question)

    def read_chain(self, reply: str) -> list[Any]:
        return []

    def read_answer(self, reply: str) -> str | None:
        """The number or time after the last "answer is", or else the last one of all."""
        text = _plain(reply)
        stated = re.findall(r"answer(?: is|:)[\s:]*(.*?)(?:\.\s|\n|$)", text, re.I)
        if stated:
            _, _, result = stated[-1].rpartition("=")  # as in "Answer: 14 + 9 = 23"
            found = _ANSWER.findall(result)
            if found:
                return _canonical(found[0].lower())
        found = _ANSWER.findall(text)
        return _canonical(found[-1].lower()) if found else None

    def is_answer(self, answer: str) -> bool:
        return answer == self.solution


def _plain(reply: str) -> str:
    """The reply without LaTeX, and without a currency sign between a minus and its number."""
    text = reply.replace("{,}", ",").replace("\\$", "$")
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞]|\\[dt]?frac)", " ", text)  # or 1½ would become 11/2
    text = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text)
    return re.sub(r"(?<=-)[$£€] ?", "", plain_maths(text))


def _canonical(answer: str) -> str:
    """The one spelling that equal answers share."""
    return _on_24_hour_clock(answer) if ":" in answer else _as_fraction(answer)


def _on_24_hour_clock(time: str) -> str:
    hours, minutes = map(int, re.findall(r"\d+", time)[:2])
    if "m" in time:  # a.m. or p.m.
        hours %= 12
        if "p" in time:
            hours += 12
    return f"{hours}:{minutes:02}"


def _as_fraction(number: str) -> str:
    unsigned = re.sub(r" ?/ ?", "/", number).replace(",", "").removeprefix("-")
    parts = [Fraction(part) for part in unsigned.split()]  # "1 1/2" has two
    value = sum(parts, Fraction(0))
    if number.startswith("-"):
        value = -value
    if re.search(r"\.\d{10}", number):  # so many decimals come from a float's rounding
        value = value.limit_denominator(10**6)
    return str(value)


def word_problems() -> list[WordProblem]:
    entries = json.loads(PROBLEMS_FILE.read_bytes())
    return [WordProblem(entry["question"], entry["answer"]) for entry in entries]
