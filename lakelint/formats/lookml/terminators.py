"""Finds SQL that lacks its `;;`, and so swallows the LookML up to the next one."""

import re
from collections.abc import Iterator

from lakelint.formats.lookml.blocks import LookmlBlock
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job, Role
from lakelint.sql.lexer import TokenKind, blanked

# The parameter that the `;;` belongs to. After a `#` it may be in a comment.
_NEXT_PARAMETER = re.compile(
    r"(?m)^(?:[^#\n]*?[ \t{])??(?:html|sql(?:_(?:on|where|table_name|always_\w+|start|end|step"
    r"|latitude|longitude|distinct_key|trigger\w*))?):[ \t]*(?=\s|\$\{)"
)


def unterminated_jobs(root: LookmlBlock) -> Iterator[Job]:
    """A job with a syntax error for each view, explore or datagroup that has such SQL."""
    for kind in root.parameters:
        for block in root.blocks(kind):
            if faults := list(_faults(block)):
                name, path = f"{kind} {block.name.text}", block.name.at.path
                yield Job(name, path, role=Role.DASHBOARD, diagnostics=faults)


def _faults(top: LookmlBlock) -> Iterator[Diagnostic]:
    for block in top.nested():
        for key, value in (*block.sql(), *(("html", each) for each in block.values("html"))):
            code = value.text
            if _NEXT_PARAMETER.search(code) and (
                key == "html"
                or _NEXT_PARAMETER.search(blanked(code, TokenKind.COMMENT, TokenKind.STRING))
            ):
                message = f"syntax error: `{key}` does not end in `;;`, so it takes in what follows"
                yield Diagnostic(Code.SYNTAX, value.at, message, f"{block.name.text}.{key}")
