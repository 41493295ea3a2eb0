"""Tells the tags of a Jinja template from the text between them."""

import re
from functools import lru_cache

from lakelint.model.jinja import JINJA_TAG


@lru_cache(maxsize=8)
def tags_in(text: str) -> list[re.Match[str]]:
    return list(JINJA_TAG.finditer(text))


def tag_at(text: str, offset: int) -> re.Match[str] | None:
    return next((tag for tag in tags_in(text) if tag.start() <= offset < tag.end()), None)


def without_tags(text: str) -> str:
    """The text with spaces in place of its tags, so that offsets still hold."""
    return JINJA_TAG.sub(lambda tag: " " * len(tag[0]), text)
