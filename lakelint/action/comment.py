"""The summary as one pull request comment, updated in place."""

from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import quote

from lakelint.action.api import Api, ApiError, value_in

MOST_COMMENT_BYTES = 64_000  # GitHub takes 65,536 characters.
PAGE = 100
MOST_PAGES = 30


def post_comment(api: Api, repository: str, number: str, name: str, summary: str) -> None:
    marker = f"<!-- lakelint: {quote(name)} -->\n"
    body = {"body": marker + summary}
    thread = f"/repos/{repository}/issues/{number}/comments"
    for comment in _comments(api, thread):
        # Anyone can start a comment with the marker, and would keep the right to edit it.
        if str(value_in(comment, "body")).startswith(marker) and _is_ours(api, comment):
            api.call("PATCH", f"/repos/{repository}/issues/comments/{comment['id']}", body)
            return
    api.call("POST", thread, body, repeatable=False)


def _comments(api: Api, thread: str) -> Iterator[Any]:
    for page in range(1, MOST_PAGES + 1):
        comments = api.call("GET", f"{thread}?per_page={PAGE}&page={page}")
        yield from comments
        if len(comments) < PAGE:
            return


def _is_ours(api: Api, comment: Any) -> bool:
    author = comment.get("user") or {}  # A deleted account leaves none.
    return bool(author.get("type") == "Bot" or author.get("login", "") == _own_login(api))


@cache
def _own_login(api: Api) -> str | None:
    try:
        return str(value_in(api.call("GET", "/user"), "login"))
    except ApiError:  # Only a personal token has a user.
        return None
