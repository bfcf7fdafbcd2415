"""A stand-in writer. Its drafts are only lists of words, and its rates were fitted to nothing."""

import re
from collections.abc import Iterable
from random import Random
from typing import Any

from tot_lab.models.model import Prompt
from tot_lab.tasks.stand_in import COURSE_PRIORITY, StandIn
from tot_lab.tasks.writing.drafts import Draft, uses

FORGETS = {  # the chance that a required word is left out
    "beat": 0.75,  # of a beat
    "fresh": 0.4,  # of a new draft
    "named": 0.1,  # when feedback, a note or a plan names it
    "present": 0.1,  # of a revision, if the draft had it
    "absent": 0.9,  # of a revision, if the draft lacked it
}
OVERLOOKS = 0.4  # the critic's chance of missing a fault
NOISE = 0.15  # the standard deviation of the judge's error, on a scale of 0 to 1
_ADVICE = re.compile(r"^(?:feedback|note|plan)\b.*", re.I | re.M)


class WritingStandIn(StandIn):
    roles = (
        "sample",
        "propose",
        "refine",
        "synthesis",
        "feedback",
        "reflect",
        "value",
        "vote",
        "scores",
    )
    priority = COURSE_PRIORITY

    def plays(self, state: Any) -> bool:
        return isinstance(state, Draft)

    def is_shown(self, prompt: Prompt) -> bool:
        return all(draft.task.label(draft) in prompt.text for draft in _drafts(prompt))

    def dice_for(self, prompt: Prompt, sample: int) -> Random:
        """Two briefs may share a topic, so the required words are part of the seed."""
        words = _drafts(prompt)[0].task.words
        return self.dice(prompt.role, str(prompt.state), words, sample)

    def reply(self, prompt: Prompt, dice: Random) -> str:
        state = prompt.state
        match prompt.role:
            case "vote":
                return self._vote(state, dice)
            case "scores":
                marks = [round(10 * self._opinion(draft, dice)) for draft in state]
                return str(marks)
            case "value":
                thirds = int(3 * self._opinion(state, dice))
                return ["impossible", "likely", "sure", "sure"][thirds]
            case "feedback":
                return self._criticise(state, dice)
            case "reflect":
                forgotten = ", ".join(state.task.missing(state)) or "the length"
                return f"Next time, remember {forgotten}."
            case "propose" if state.task.is_in_beats:
                return "\n".join(f"{number}. {self._write(prompt, dice)}" for number in (1, 2, 3))
        return self._write(prompt, dice)

    def _opinion(self, draft: Draft, dice: Random) -> float:
        """The true score plus noise, kept between 0 and 1."""
        noisy = draft.task.score(draft) + dice.gauss(0, NOISE * self.judge_errors)
        return min(1, max(0, noisy))

    def _vote(self, drafts: Iterable[Draft], dice: Random) -> str:
        # The random number breaks ties.
        opinions = [(self._opinion(draft, dice), dice.random()) for draft in drafts]
        best = opinions.index(max(opinions))
        return f"Best choice: {best + 1}"

    def _criticise(self, draft: Draft, dice: Random) -> str:
        overlooks = OVERLOOKS * self.judge_errors
        noticed = [fault for fault in draft.task.faults(draft) if dice.random() >= overlooks]
        return " ".join(noticed) if noticed else "No faults."

    def _write(self, prompt: Prompt, dice: Random) -> str:
        words = []
        for word in prompt.state.task.words:
            forgets = FORGETS[_situation(word, prompt)] * self.generator_errors
            if dice.random() >= forgets:
                words.append(word)
        number = dice.randrange(1000, 10000)
        listed = ", ".join(words) or "nothing"
        return f"Synthetic {_kind_of_text(prompt)} {number} with {listed}."


def _drafts(prompt: Prompt) -> list[Draft]:
    return [prompt.state] if isinstance(prompt.state, Draft) else list(prompt.state)


def _situation(word: str, prompt: Prompt) -> str:
    """The key in FORGETS for this word."""
    draft = prompt.state
    advice = " ".join(_ADVICE.findall(prompt.text))
    if uses(advice, word):
        return "named"
    if prompt.role == "synthesis":
        return "present" if uses(draft.task.text(draft), word) else "absent"
    if prompt.role == "refine":
        return "present" if uses(draft.task.label(draft), word) else "absent"
    return "beat" if draft.task.is_in_beats else "fresh"


def _kind_of_text(prompt: Prompt) -> str:
    draft = prompt.state
    if draft.task.is_in_beats and prompt.role != "synthesis":
        return "beat"
    earlier = len(draft.parts)
    if prompt.role == "refine":  # a revision replaces the last part
        earlier -= 1
    return "plan" if earlier < draft.task.T - 1 else "draft"
