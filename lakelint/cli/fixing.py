"""`--fix` and `--diff`."""

import json
import os
from collections.abc import Callable, Iterator
from difflib import diff_bytes, unified_diff
from io import BytesIO

from lakelint.checks.secret_arguments import without_secret_arguments
from lakelint.cli.console import is_terminal, show, show_bytes, tell
from lakelint.documents import Documents
from lakelint.findings.result import Result
from lakelint.masking import masked_line
from lakelint.report.terminal import printable
from lakelint.report.wording import counted
from lakelint.selection.fixes import plan_fixes
from lakelint.selection.rewriting import FileRewrite
from lakelint.tree.checkout import Checkout

# Of two fixes that overlap, one waits for the next round.
MAX_ROUNDS = 10
MOST_CONTEXT = 3  # Lines, around each edit of a patch.


def apply_fixes(
    checkout: Checkout,
    result: Result,
    reopen: Callable[[], Checkout],
    examine: Callable[[Checkout], Result],
) -> Result:
    """Write the fixes of a result, and give the result of checking again."""
    fixed = 0
    written: set[str] = set()
    skipped: set[str] = set()
    for _ in range(MAX_ROUNDS):
        before = fixed
        for rewrite, findings in plan_fixes(checkout.head, result.findings):
            if rewrite.write(checkout.root):
                written.add(rewrite.path)
                fixed += findings
            else:
                skipped.add(rewrite.path)
        if fixed == before:
            break
        checkout = reopen()
        result = examine(checkout)
    for path in sorted(skipped - written):
        tell(f"did not fix {printable(path)}: the file on disk is not the one that was checked")
    if fixed:
        unstaged = "; stage the edits to commit them" if skipped & written else ""
        tell(f"fixed {counted(fixed, 'finding')} in {counted(len(written), 'file')}{unstaged}")
    return result


def show_diff(checkout: Checkout, result: Result, output: str | None) -> bool:
    """Show the fixes as a patch for `git apply`, and say whether there are any."""
    fixes = list(plan_fixes(checkout.head, result.findings))
    documents = Documents(checkout.head)
    patch = b"".join(b"".join(patch_without_secrets(fix.rewrite, documents)) for fix in fixes)
    show_patch(patch, output)
    fixable = sum(fix.findings for fix in fixes)
    tell(
        f"would fix {counted(fixable, 'finding')} in {counted(len(fixes), 'file')},"
        f" and leave {len(result.findings) - fixable:,}"
    )
    return bool(fixes)


def show_patch(patch: bytes, output: str | None) -> None:
    if is_terminal(output):
        lines = patch.decode(errors="replace").splitlines()
        show("".join(f"{printable(line)}\n" for line in lines))
    else:
        show_bytes(patch, output)


def patch_without_secrets(
    rewrite: FileRewrite, documents: Documents, instead: str = "--fix"
) -> list[bytes]:
    """Stars would keep a patch from applying, so it has less context where that avoids them."""
    sides = (_starred(each or b"", documents) for each in (rewrite.before, rewrite.after))
    starred = FileRewrite(rewrite.path, *sides)
    for context in range(MOST_CONTEXT, -1, -1):
        if (patch := list(_patch(starred, context))) == list(_patch(rewrite, context)):
            if not context:
                tell(f"a secret is next to a fix of {rewrite.path}: use git apply --unidiff-zero")
            return patch
    tell(f"the patch of {rewrite.path} hides a secret, so it does not apply: use {instead}")
    return list(_patch(starred, MOST_CONTEXT))


def _starred(content: bytes, documents: Documents) -> bytes:
    encoding = json.detect_encoding(content)
    text = content.decode(encoding)
    shown = masked_line(without_secret_arguments(text, documents))
    return content if shown == text else shown.encode(encoding)


def _patch(rewrite: FileRewrite, context: int) -> Iterator[bytes]:
    before, after = (BytesIO(text or b"").readlines() for text in (rewrite.before, rewrite.after))
    path = os.fsencode(rewrite.path if rewrite.path.isprintable() else printable(rewrite.path))
    for line in diff_bytes(unified_diff, before, after, b"a/" + path, b"b/" + path, n=context):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
