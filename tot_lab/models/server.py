"""Any server that speaks OpenAI's chat protocol.

Servers differ in the options that they accept. So a request has as few as possible, and the client
remembers which ones this server refuses.
"""

import json
import os
import re
import threading
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import openai

from tot_lab.errors import BadInput, BadSetting, ModelError
from tot_lab.models.cache import Exchange, Source
from tot_lab.models.chat_replies import read_exchange
from tot_lab.models.together import POLL_SECONDS, Abandoned, current_turn, in_background, together

TRIES = 5
FIRST_PAUSE = 0.5  # seconds, doubled at each try
LONGEST_PAUSE = 60
CONNECT_SECONDS = 4
_NO_CONNECTION = 0  # in place of an HTTP status

# How servers word the errors that another try cannot fix.
_NO_CREDIT = re.compile(
    r"insufficient.?(quota|balance|funds|credit)"  # "insufficient_quota"
    r"|credit balance|per day|daily (limit|quota)",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(
    r"api.?key.{0,20}(invalid|not valid|expired)"  # "API key not valid"
    r"|(invalid|incorrect|valid).{0,3}api.?key",  # "Incorrect API key provided"
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model.{0,120}(not.?found|not exist|unknown)"  # "model 'tiny' not found"
    r"|(unknown|invalid|no such).model",
    re.IGNORECASE,
)

Keep = Callable[[Exchange], None]


class _Refusal(Exception):
    """An HTTP error, with the key taken out of its text."""

    def __init__(self, status: int, text: str, retry_after: str = "") -> None:
        self.status = status
        self.text = " ".join(text.split())
        self.retry_after = retry_after

    def is_final(self) -> bool:
        return any(pattern.search(self.text) for pattern in (_NO_CREDIT, _BAD_KEY, _NO_MODEL))


class ChatServer:
    def __init__(
        self, source: Source, url: str, key_variable: str | None, concurrency: int, timeout: float
    ) -> None:
        self.source = source
        self.key_variable = key_variable
        self.timeout = timeout
        _, _, self._model_name = source.model.partition(":")

        key = _read_key(key_variable, url)
        self._secrets = _pattern_for_secrets([key, urlsplit(url).password or ""])
        time_limit = openai.Timeout(10 * timeout, connect=CONNECT_SECONDS)
        self._client = openai.OpenAI(
            base_url=url, api_key=key or "none", max_retries=0, timeout=time_limit
        )
        self._slots = threading.Semaphore(concurrency)
        self._last_reply = 0.0  # these two are times, by time.monotonic
        self._paused_until = 0.0

        # These change as we learn what the server accepts.
        self._options: dict[str, Any] = {"max_tokens": source.reply_tokens}
        if source.temperature is not None:
            self._options["temperature"] = source.temperature
        self._takes_n = True  # n is the option that asks for several samples in one request
        self._most_samples_seen = 1

    def most_requests(self, samples: int) -> int:
        if self._takes_n and samples <= self._most_samples_seen:
            return 1
        return samples

    def fetch(self, prompt: str, samples: list[int], keep: Keep) -> None:
        """All in one request if the server allows it, and otherwise each in its own."""
        received = 0
        if self._takes_n and len(samples) > 1:
            received = len(self._request(prompt, samples, keep))
            self._most_samples_seen = max(self._most_samples_seen, received)
            if received < len(samples):
                self._takes_n = False
        together(lambda sample: self._request(prompt, [sample], keep), samples[received:])

    def _request(self, prompt: str, samples: list[int], keep: Keep) -> list[str]:
        """Wait for a free slot, and hold it through all the tries."""
        turn = current_turn()
        while not self._slots.acquire(timeout=POLL_SECONDS):
            turn.check_in()
        try:
            turn.let_go()
            return self._send_with_retries(prompt, samples, keep)
        finally:
            self._slots.release()

    def _send_with_retries(self, prompt: str, samples: list[int], keep: Keep) -> list[str]:
        for attempt in range(1, TRIES + 1):
            self._wait_out_the_pause()
            options = dict(self._options)  # a copy, since another thread may change them
            try:
                return self._await(partial(self._send, prompt, samples, options, keep))
            except _Refusal as refusal:
                if self._prepare_retry(refusal, options, attempt):
                    continue
                may_be_about_n = len(samples) > 1 and refusal.status in (400, 422, 500)
                if may_be_about_n and not refusal.is_final():
                    return []  # so that fetch asks for them one at a time
                failure = self._explain(refusal, attempt)
                break
        raise failure  # outside the except block, so that its traceback leaves out the refusal

    def _wait_out_the_pause(self) -> None:
        turn = current_turn()
        while time.monotonic() < self._paused_until:
            time.sleep(POLL_SECONDS)
            turn.check_in()
        if turn.is_abandoned():
            raise Abandoned

    def _await(self, send: Callable[[], list[str]]) -> list[str]:
        """A local server queues requests. So one is not late while the server answers others."""
        sent = time.monotonic()

        def watchdog() -> None:
            now = time.monotonic()
            silence = now - max(sent, self._last_reply)
            if silence > self.timeout or now - sent > 10 * self.timeout:
                raise ModelError(
                    f"{self.source.server} gave no reply for {self.timeout:g} s. "
                    "If it is only slow, raise timeout, or lower concurrency or reply_tokens."
                )

        return current_turn().wait_for(in_background(send), watchdog)

    def _send(
        self, prompt: str, samples: list[int], options: dict[str, Any], keep: Keep
    ) -> list[str]:
        messages = [{"role": "user", "content": prompt}]
        request = {"model": self._model_name, "messages": messages, **options}
        if len(samples) > 1:
            request["n"] = len(samples)
        response = self._post(request)
        if response is None:
            raise _Refusal(_NO_CONNECTION, "")
        text = self._secrets.sub("[key]", response.text)
        if response.status_code >= 300:
            raise _Refusal(response.status_code, text, response.headers.get("retry-after", ""))
        try:
            exchange = read_exchange(json.loads(text), prompt, samples)
        except ValueError:
            raise _Refusal(response.status_code, text) from None
        self._last_reply = time.monotonic()
        keep(exchange)
        return exchange.texts

    def _post(self, request: dict[str, Any]) -> Any:
        """The HTTP response, whatever its status, or None if there is no connection.

        The library's errors hold the request, with the key in its headers. So they stop here.
        """
        try:
            return self._client.chat.completions.with_raw_response.create(**request)
        except openai.APIStatusError as error:
            return error.response
        except openai.APIConnectionError:
            return None

    def _prepare_retry(self, refusal: _Refusal, options: dict[str, Any], attempt: int) -> bool:
        """Change a refused option, or start a pause. Returns whether to try again."""
        if attempt == TRIES or refusal.is_final():
            return False
        if refusal.status in (400, 422):
            return self._change_refused_option(refusal, options)
        if not self._is_temporary(refusal):
            return False
        backoff = FIRST_PAUSE * 2 ** (attempt - 1)
        pause = max(_seconds(refusal.retry_after), backoff)
        if pause > LONGEST_PAUSE:
            return False
        self._paused_until = max(self._paused_until, time.monotonic() + pause)  # for all requests
        return True

    def _change_refused_option(self, refusal: _Refusal, sent: dict[str, Any]) -> bool:
        """Returns whether the refusal was about an option that we can change."""
        options = dict(self._options)  # another thread may have made the change already
        if "max_tokens" in sent and "max_completion_tokens" in refusal.text:
            options.pop("max_tokens", None)
            options["max_completion_tokens"] = self.source.reply_tokens
        elif "temperature" in sent and "temperature" in refusal.text:
            options.pop("temperature", None)
        else:
            return False
        self._options = options
        return True

    def _is_temporary(self, refusal: _Refusal) -> bool:
        if refusal.status == _NO_CONNECTION:
            return self._last_reply > 0  # a server that never answered is not worth a wait
        return refusal.status in (408, 429) or refusal.status >= 500

    def _explain(self, refusal: _Refusal, tries: int) -> ModelError:
        server = self.source.server
        status = refusal.status
        text = refusal.text
        if status == _NO_CONNECTION:
            return ModelError(
                f"Cannot connect to {server}. Start the server, or check base_url and the network."
            )
        if status == 401 or _BAD_KEY.search(text):
            # The server's own words are left out, because they may show part of the key.
            variable = self.key_variable or "the variable that key_variable names"
            return BadSetting(
                f"{server} refused the API key. Put a valid one in {variable}, and restart Jupyter."
            )
        if status == 402 or _NO_CREDIT.search(text):
            return ModelError(
                f"Your quota at {server} is used up. "
                "Add credit, wait for it to renew, or use a local model."
            )
        if status == 404 or _NO_MODEL.search(text):
            name = self._model_name
            is_ollama = self.source.model.startswith("ollama")
            fix = f"Run: ollama pull {name}" if is_ollama else "Check the name"
            return BadSetting(
                f"{server} has no model {name!r}. {fix}; and base_url usually ends in /v1."
            )
        if status == 429:
            seconds = _seconds(refusal.retry_after)
            when = f"in {seconds:,.0f} s" if seconds else "later"
            return ModelError(
                f"{server} is limiting your rate (429). "
                f"Lower concurrency, or run this again {when}."
            )
        if status < 300:
            return ModelError(
                f"{server} did not reply with a chat completion. Check base_url. "
                f"It said: {text[:150]}"
            )
        ending = f"after {tries} tries. Run this again later" if status >= 500 else "to the request"
        return ModelError(f"{server} answered {status} {ending}. It said: {text[:250]}")


def _read_key(variable: str | None, url: str) -> str:
    """The API key, without any spaces or quotes around it. A local server needs none."""
    key = os.environ.get(variable, "") if variable else ""
    key = key.strip().strip("\"'")
    if not key.isascii() or not key.isprintable() or " " in key:
        raise BadInput(f"{variable} has a space or an odd character in it. Copy the key again.")
    if not key and urlsplit(url).hostname == "api.openai.com":
        raise BadInput(
            f"Set {variable} before you start Jupyter or, for another server, give its base_url."
        )
    return key


def _pattern_for_secrets(secrets: list[str]) -> re.Pattern[str]:
    """Very short ones are left out, since they would also match ordinary text."""
    patterns = [re.escape(secret) for secret in secrets if len(secret) >= 6]
    if not patterns:
        return re.compile(r"(?!)")  # matches nothing
    return re.compile("|".join(patterns))


def _seconds(retry_after: str) -> float:
    """The Retry-After header is a number of seconds, or a date."""
    if re.fullmatch(r"\d+(\.\d*)?", retry_after.strip()):
        return float(retry_after)
    date = parsedate_tz(retry_after)
    if not date:
        return 0
    return max(mktime_tz(date) - time.time(), 0)
