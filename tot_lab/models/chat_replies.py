"""Read the body of a chat completion, in each of the forms that servers give it."""

import math
import re
from typing import Any

from tot_lab.models.cache import Exchange

BYTES_PER_TOKEN = 4  # for an estimate
_OPENING_TAG = re.compile(r"<think(?:ing)?>", re.IGNORECASE)  # <think> or <thinking>
_CLOSING_TAG = re.compile(r"</think(?:ing)?>", re.IGNORECASE)


def split_thinking(content: str) -> tuple[str, str]:
    """The thinking and the answer.

    The opening tag is missing if the chat template wrote it. The closing tag is missing if the
    reply reached its token limit.
    """
    *closed, rest = _CLOSING_TAG.split(content)
    answer, *unclosed = _OPENING_TAG.split(rest)
    thinking = _OPENING_TAG.sub("", "\n".join(closed + unclosed))
    return thinking.strip(), answer.strip()


def read_exchange(body: Any, prompt: str, samples: list[int]) -> Exchange:
    """For as many of the samples as it brings. Raises ValueError if it is no chat completion."""
    choices = _read_choices(body)[: len(samples)]
    samples = samples[: len(choices)]
    thinking = []
    texts = []
    cut_off = []
    for sample, choice in zip(samples, choices):
        thought, text = _read_message(choice.get("message"))
        thinking.append(thought)
        texts.append(text)
        if choice.get("finish_reason") == "length":
            cut_off.append(sample)

    all_written = " ".join(thinking + texts)
    read, written, is_estimated = _read_usage(body, prompt, all_written, len(choices))
    if not any(thinking):
        thinking = []
    return Exchange(prompt, samples, texts, read, written, thinking, cut_off, is_estimated)


def _read_choices(body: Any) -> list[dict[str, Any]]:
    choices = body.get("choices") if isinstance(body, dict) else None
    if not isinstance(choices, list) or not choices:
        raise ValueError("it has no choices")
    if not all(isinstance(choice, dict) for choice in choices):
        raise ValueError("it has no choices")
    return choices


def _read_message(message: Any) -> tuple[str, str]:
    """The thinking and the answer. Some servers give the thinking in a field of its own."""
    if not isinstance(message, dict):
        return "", ""
    content = message.get("content") or ""
    if isinstance(content, list):
        parts = [part for part in content if isinstance(part, dict)]
        content = "".join(str(part.get("text") or "") for part in parts)
    thinking, answer = split_thinking(str(content))
    for name in ("reasoning_content", "reasoning"):
        if message.get(name):
            return str(message[name]), answer
    return thinking, answer


def _read_usage(
    body: dict[str, Any], prompt: str, all_written: str, choice_count: int
) -> tuple[int, int, bool]:
    """The tokens read, the tokens written, and whether these had to be estimated."""
    read = _token_count(body, "prompt_tokens")
    written = _token_count(body, "completion_tokens")
    words = len(all_written.split())

    # llama-server, which adds "timings", counts only one choice of several. So does any server
    # that counts fewer tokens than there are words.
    counts_one_choice = choice_count > 1 and ("timings" in body or written < words)
    is_missing = read == 0 or (written == 0 and words > 0)
    if not counts_one_choice and not is_missing:
        return read, written, False

    if read == 0:
        read = _estimate_tokens(prompt)
    if written == 0:
        written = _estimate_tokens(all_written)
    else:
        written *= choice_count
    return read, written, True


def _token_count(body: dict[str, Any], name: str) -> int:
    """0 if the server gave no usable count."""
    usage = body.get("usage")
    count = usage.get(name) if isinstance(usage, dict) else None
    return max(count, 0) if isinstance(count, int) else 0


def _estimate_tokens(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)
