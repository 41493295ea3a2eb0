"""GitHub's REST API, with bounded patience."""

import json
import time
from email.message import Message
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from lakelint import __version__

MOST_ATTEMPTS = 3
MOST_SECONDS_WAITED = 90  # In all, over one run.
TIMEOUT_SECONDS = 30
UNHINTED_RATE_LIMIT_SECONDS = 60  # What GitHub asks for when it names no time.


class ApiError(Exception):
    def __init__(self, message: str, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status = status  # Zero if there was no usable answer.
        self.retry_after = retry_after  # Set for a rate limit.

    @property
    def may_have_worked(self) -> bool:
        return self.status == 0 or self.status >= 500


class Api:
    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self._token = token
        self._patience: float = MOST_SECONDS_WAITED

    def call(self, method: str, path: str, body: object = None, *, repeatable: bool = True) -> Any:
        """Unless it is `repeatable`, a request that may have worked is not sent again."""
        for attempt in range(1, MOST_ATTEMPTS):
            try:
                return self._send(method, path, body)
            except ApiError as error:
                wait = error.retry_after
                if wait is None and repeatable and error.may_have_worked:
                    wait = attempt / 2
                if wait is None or wait > self._patience:
                    raise
                self._patience -= wait
                time.sleep(wait)
        return self._send(method, path, body)

    def _send(self, method: str, path: str, body: object) -> Any:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": f"lakelint/{__version__}",
        }
        data = None if body is None else json.dumps(body).encode()
        request = Request(self._url + path, data, headers, method=method)
        # A redirect could lead to another host.
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                return json.load(response)
        except HTTPError as error:
            with error:
                said = error.read(300).decode(errors="replace")
            wait = _rate_limit(error.code, error.headers, said)
            raise ApiError(f"GitHub answered {error.code} {said}", error.code, wait) from error
        except (OSError, HTTPException, ValueError) as error:
            raise ApiError(f"GitHub gave no usable answer: {error}") from error


def value_in(answer: Any, *keys: str) -> Any:
    """A proxy may answer 200 with anything."""
    for key in keys:
        if not isinstance(answer, dict) or key not in answer:
            raise ApiError(f"GitHub's answer has no `{key}`")
        answer = answer[key]
    return answer


def _rate_limit(status: int, headers: Message, said: str) -> float | None:
    """The seconds to wait, or None if the refusal is for another reason."""
    if status not in (403, 429):
        return None
    if (seconds := headers.get("Retry-After", "")).isdecimal():
        return int(seconds)
    reset = headers.get("X-RateLimit-Reset", "")
    if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(0, int(reset) - time.time()) + 1
    return UNHINTED_RATE_LIMIT_SECONDS if status == 429 or "rate limit" in said.lower() else None
