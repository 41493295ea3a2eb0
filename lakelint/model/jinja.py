"""Patterns that find Jinja's tags in a template, without loading jinja2."""

import re

JINJA_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# A dict in a tag, with up to two more levels inside. The `}}` of `{'a': {'b': 1}}` ends no tag.
_PLAIN = rf"""{JINJA_STRING}|[^{{}}'"]"""
_INNER = rf"\{{(?:{_PLAIN}|\{{(?:{_PLAIN})*\}})*\}}"
_DICT = rf"(?<!\{{)\{{(?![{{%#])(?:{_PLAIN}|{_INNER})*\}}"
JINJA_TAG = re.compile(
    r"\{#.*?(?:#\}|\Z)"
    rf"|\{{\{{(?:{JINJA_STRING}|{_DICT}|.)*?(?:\}}\}}(?!\}})|\Z)"
    rf"|\{{%(?:{JINJA_STRING}|.)*?(?:%\}}|\Z)",
    re.DOTALL,
)
