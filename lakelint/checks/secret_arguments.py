"""Hides the quoted text that a template passes to a macro as a secret.

Only the macro shows that `protect('email', 'hunter2')` holds one:

    {% macro protect(column, key) %}aes_encrypt({{ column }}, '{{ key }}'){% endmacro %}
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from lakelint.documents import Documents
from lakelint.masking import is_secret_name, masked_line, masked_value, may_hold_secret
from lakelint.model.jinja import JINJA_STRING, JINJA_TAG
from lakelint.model.jinja_blocks import blocks

_CALL = re.compile(r"\b(\w+)\s*\(")
_DEFINED = re.compile(r"macro\s+(?:\w+?__)?(\w+)").findall
_TOKEN = re.compile(rf"{JINJA_STRING}|[()\[\]{{}},]", re.DOTALL)
_KEYWORD = re.compile(r"\s*(\w+)\s*=(?!=)").match
_NAME = re.compile(r"\w+")
_DBTS_OWN = frozenset(("ref", "source", "config", "var", "env_var", "doc", "is_incremental"))
_MOST_NESTED = 20  # Macros that pass a secret on.
_PROBE = "lakelintprobe"


def without_secret_arguments(text: str, documents: Documents) -> str:
    """A template with a star for each character of such text, so offsets hold."""
    return documents.shared(_Macros).starred(text) if "{{" in text or "{%" in text else text


class _Macros:
    """The macros in a tree's folders for macros. They are read when a template calls one."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._starred: dict[str, str] = {}
        self._secrets: dict[str, set[str | int]] = {}
        self._depth = 0

    def starred(self, text: str) -> str:
        if text not in self._starred:
            shown = text
            for start, end in self._secret_arguments(text):
                hidden = masked_value(text[start:end].replace("\n", "\r"))
                kept = (a if a == "\n" else b for a, b in zip(text[start:end], hidden, strict=True))
                shown = shown[:start] + "".join(kept) + shown[end:]
            self._starred[text] = shown
        return self._starred[text]

    def _secret_arguments(self, text: str) -> Iterator[tuple[int, int]]:
        for tag in JINJA_TAG.finditer(text):
            read_up_to = 0
            for call in _CALL.finditer(tag[0]) if "'" in tag[0] or '"' in tag[0] else ():
                if call.start() >= read_up_to and (secrets := self._secrets_of(call[1])):
                    for position, (start, end) in enumerate(_arguments(tag[0], call.end())):
                        keyword = _KEYWORD(tag[0], start, end)
                        if (keyword[1] if keyword else position) in secrets:
                            yield tag.start() + start, tag.start() + end
                            read_up_to = end

    def _secrets_of(self, name: str) -> set[str | int]:
        """The names and the positions of the parameters by which a macro takes a secret."""
        if name in _DBTS_OWN or self._depth >= _MOST_NESTED:
            return set()
        if name not in self._secrets:
            found = self._secrets[name] = set()
            self._depth += 1
            called = name.partition("__")[2] or name  # Any adapter's may be dispatched to.
            for block in (b for text in self._files.get(called, ()) for b in blocks(text)):
                if called in (block.name, block.name.partition("__")[2]):
                    found.update(self._secret_parameters(block.text))
            self._depth -= 1
        return self._secrets[name]

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """The texts that may define each macro."""
        found = defaultdict(list)
        for path in self._documents.tree.walk("", (".sql",)):
            text = self._documents.peek(path).text if "macro" in path.lower() else ""
            for name in set(_DEFINED(text)):
                found[name].append(text)
        return found

    def _secret_parameters(self, macro: str) -> Iterator[str | int]:
        signature = _CALL.search(macro)
        spans = list(_arguments(macro, signature.end())) if signature else []
        for position, span in enumerate(spans):
            name = _NAME.search(macro, *span)
            if name and (is_secret_name(name[0]) or self._hides(name[0], macro[spans[-1][1] :])):
                yield from (position, name[0])

    def _hides(self, parameter: str, body: str) -> bool:
        """Whether a parameter's value would be masked, were it written where the macro uses it."""
        # A key may bring its own quotes. Any other value that is printed bare names a column.
        bare = f"'{_PROBE}'" if "key" in parameter.lower() else parameter
        printed = rf"(')?\{{\{{-?\s*{parameter}\s*(?:\|[^{{}}]*)?-?\}}\}}"
        body = re.sub(printed, lambda use: f"'{_PROBE}" if use[1] else bare, body)
        passed = re.compile(rf"(?<=[(,=~])\s*{parameter}(?=\s*[,)~])")
        body = JINJA_TAG.sub(lambda tag: passed.sub(f"'{_PROBE}'", tag[0]), body)
        if _PROBE not in body:
            return False
        shown = self.starred(body)
        shown = masked_line(shown) if may_hold_secret(shown) else shown
        return shown.count(_PROBE) < body.count(_PROBE)


def _arguments(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each argument of a call lies. `start` is just inside its bracket."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0 or (not depth and token[0] == ","):
            yield start, token.start()
            start = token.end()
        if depth < 0:
            return
