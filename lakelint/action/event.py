"""What triggered the workflow, and on which server."""

import json
import os
from typing import Any, NamedTuple

from lakelint.errors import CannotRun


class Event(NamedTuple):
    name: str
    payload: dict[str, Any]
    repository: str  # Such as owner/name.
    sha: str
    server_url: str
    api_url: str

    @property
    def repository_url(self) -> str:
        return f"{self.server_url}/{self.repository}"

    @property
    def is_pull_request(self) -> bool:
        return "pull_request" in self.payload

    def field(self, path: str) -> str:
        """A value that the payload must have, such as `pull_request.head.sha`."""
        value: Any = self.payload
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if not value:
            raise CannotRun(f"the {self.name} event has no `{path}`")
        return str(value)


def read_event() -> Event:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        raise CannotRun("GITHUB_EVENT_PATH is not set; outside GitHub Actions run `lakelint check`")
    try:
        with open(path, "rb") as file:
            payload = dict(json.load(file))
    except (OSError, TypeError, ValueError) as error:
        raise CannotRun(f"cannot read the event in {path}: {error}") from error
    names = ("REPOSITORY", "SHA", "SERVER_URL", "API_URL")
    values = [os.environ.get(f"GITHUB_{name}", "").rstrip("/") for name in names]
    return Event(os.environ.get("GITHUB_EVENT_NAME", ""), payload, *values)
