"""An audit's figures, in words."""

from typing import Any

import pandas as pd

_MEANINGS = {
    "puzzles": "puzzles",
    "samples": "samples",
    "correct_samples": "samples are right",
    "solved_any": "puzzles have some right answer",
    "solved_top": "have the top-ranked answer right",
    "tied_at_first_cut": "have a tie for the last place in the first beam",
    "solved_vote": "have the commonest last line right",
    "dead_after_one_step": "of the chains cannot win after their first step",
    "dollars": "dollars in all",
}


def audit_report(figures: dict[str, Any]) -> str:
    lines = [f"A {figures['log']} log (recorded model), checked:"]
    for name, meaning in _MEANINGS.items():
        if figures.get(name) is not None:
            lines.append(f"{figures[name]:>8,}  {meaning}")
    if figures.get("losses"):
        lines.append("Why the others were lost:")
        for cause, count in figures["losses"].items():
            lines.append(f"{count:>8}  {cause}")
    if figures.get("judge"):
        lines.append("The judge's verdicts, per distinct state:")
        lines.append(pd.DataFrame(figures["judge"]).to_string(index=False))
    for choice in ("deepest", "best"):
        score = figures.get(choice)
        if score:
            lines.append(
                f"The {choice} state of each search: {score['letters']:.1%} of letters, "
                f"{score['words']:.1%} of words, {score['games']} whole"
            )
    if figures.get("scores_from_marks"):
        lines.append(
            "These are the log's own marks, since its puzzles were not found. "
            "Run `tot-lab fetch-logs`."
        )
    if figures.get("votes_by_position"):
        votes = ", ".join(str(count) for count in figures["votes_by_position"])
        lines.append(f"Votes for the candidate in each position: {votes}")
    return "\n".join(lines)
