"""Finds SQL that lacks its `;;`, and so swallows the LookML up to the next one."""

import re
from collections.abc import Iterator

from lakelint.formats.lookml.blocks import LookmlBlock
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job, Role
from lakelint.sql.lexer import TokenKind, blanked

_KEY = (
    r"(?:html|sql(?:_(?:on|where|table_name|always_\w+|start|end|step"
    r"|latitude|longitude|distinct_key|trigger\w*))?):(?=\s|\$\{)"
)
_ANY_KEY = re.compile(_KEY).search  # Far quicker than the next two.
# The parameter that the `;;` belongs to. After a `#` it may be in a comment.
_NEXT_PARAMETER = re.compile(rf"(?m)^(?:[^#\n]*?[ \t{{])??{_KEY}")
# HTML may say "the sql: ..." in a sentence, so there the key must start a line or a block.
_NEXT_IN_HTML = re.compile(rf"(?m)(?:\n|^[^#\n]*?\{{)[ \t]*{_KEY}")


def unterminated_jobs(root: LookmlBlock) -> Iterator[Job]:
    """A job with a syntax error for each view, explore or datagroup that has such SQL."""
    for kind in root.parameters:
        for block in root.blocks(kind):
            if faults := list(_faults(block)):
                name, path = f"{kind} {block.name.text}", block.name.at.path
                yield Job(name, path, role=Role.DASHBOARD, diagnostics=faults)


def _faults(top: LookmlBlock) -> Iterator[Diagnostic]:
    for block in top.nested():
        for key, value in block.sql() + [("html", each) for each in block.values("html")]:
            if ":" in value.text and _has_next_parameter(key, value.text):
                message = f"syntax error: `{key}` does not end in `;;`, so it takes in what follows"
                yield Diagnostic(Code.SYNTAX, value.at, message, f"{block.name.text}.{key}")


def _has_next_parameter(key: str, code: str) -> bool:
    if key == "html":
        return bool(_NEXT_IN_HTML.search(code))
    return bool(
        _ANY_KEY(code)
        and _NEXT_PARAMETER.search(code)
        and _NEXT_PARAMETER.search(blanked(code, TokenKind.COMMENT, TokenKind.STRING))
    )
