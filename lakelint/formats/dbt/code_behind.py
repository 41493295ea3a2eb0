"""The macros and variables that some text names, at any depth. Nothing is expanded."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lakelint.cache.encoding import digest_of_text
from lakelint.cache.revision import Revision, per_run, stored
from lakelint.formats.dbt.code_digests import digest_of_code
from lakelint.formats.dbt.macros import blocks_in, macro_files
from lakelint.formats.dbt.package_versions import calls_in, package_versions
from lakelint.formats.dbt.roots import root_in
from lakelint.masking import holds_secret

_WORD = re.compile(r"\w+")


class CodeBehind(NamedTuple):
    digest: str = ""
    calls: tuple[str, ...] = ()  # Into packages outside the tree, as `calls_in` gives them.


def code_behind(revision: Revision, folder: str, text: str) -> CodeBehind:
    # The cache keeps a question's arguments.
    ask = _code_behind.function if holds_secret(text.replace("\\'", "'")) else _code_behind
    return ask(revision, folder, text)


def digest_of_all(texts: Iterable[str], adapter: str) -> str:
    return digest_of_text(" ".join(digest_of_code(text, adapter) for text in texts))


@per_run
def _macros_called(revision: Revision, folder: str) -> dict[str, list[tuple[str, str]]]:
    """The file and the full name of each macro that a word may call in a root's run."""
    macros: dict[str, list[tuple[str, str]]] = {}
    for member in root_in(revision, folder).members:
        for name, paths in macro_files(revision, member.folder).items():
            for called in {name, name.partition("__")[2]}:
                macros.setdefault(called, []).extend((path, name) for path in paths)
    return macros


@stored
def _code_behind(revision: Revision, folder: str, text: str) -> CodeBehind:
    root, macros = root_in(revision, folder), _macros_called(revision, folder)
    pending, seen = [text], set()
    for code in pending:
        for word in dict.fromkeys(_WORD.findall(code.replace("\\n", " "))):
            if word not in seen:
                seen.add(word)
                values = (root.variable(word, member).value for member in root.members)
                pending += [repr(value) for value in values if value is not None]
                for path, name in macros.get(word, ()):
                    pending += [b.text for b in blocks_in(revision, path) if b.name == name]
    calls = calls_in(" ".join(pending), package_versions(revision, folder))
    return CodeBehind(digest_of_all(pending, root.adapter), tuple(sorted(calls)))
