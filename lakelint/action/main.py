"""The Action from start to exit code."""

import os
from traceback import format_exc

from lakelint.action.base import checkout_for
from lakelint.action.event import read_event
from lakelint.action.inputs import Inputs, read_inputs
from lakelint.action.output_file import OutputFile, cleared_file
from lakelint.action.review import Review
from lakelint.action.runner import add_summary, log, note, set_outputs
from lakelint.action.sarif_file import uploadable_sarif
from lakelint.blame import describe_crash
from lakelint.checks.catalogue import rule_of
from lakelint.errors import CannotRun
from lakelint.findings import Severity
from lakelint.findings.change import Verdict
from lakelint.findings.result import Result
from lakelint.masking import masked
from lakelint.report import View, github, render
from lakelint.report.affected import selector
from lakelint.report.markdown_text import prose
from lakelint.report.wording import waived
from lakelint.selection.fingerprints import in_order
from lakelint.tree.checkout import Checkout
from lakelint.tree.fetch import open_clone, require_in_workspace
from lakelint.tree.remote import Server
from lakelint.workspace import Workspace

MOST_REASONS = 50


def main() -> int:
    try:
        return _gate()
    except CannotRun as error:
        reason = masked(str(error))
    except Exception as error:
        reason = masked(describe_crash(error))
        for line in masked(format_exc()).splitlines():
            note(line)
    log(github.command("error", reason, title="lakelint could not run"))
    lines = [f"- Cause: {prose(line)}\n" for line in reason.splitlines()[:MOST_REASONS]]
    add_summary("".join(["## ❌ lakelint could not run\n\n", *lines]))
    return 2


def _gate() -> int:
    # First of all, so that a run that goes wrong leaves nothing to upload.
    sarif, page = cleared_file("sarif-file", "lakelint.sarif"), cleared_file("explore-file")

    inputs, event = read_inputs(), read_event()
    server = Server(event.server_url, event.repository, inputs.token)
    require_in_workspace(inputs.others)
    with open_clone(inputs.paths, server) as clone:
        checkout = checkout_for(event, inputs, clone).with_others(inputs.others)
        result = _check(checkout, inputs, event.name, page, whole_record=sarif is not None)
        log(render("text", result, View(inputs.fail_on, colour=True)))
        Review(event, inputs, clone, checkout, result).publish()
    if sarif:
        sarif.write(uploadable_sarif(result))
    files = {"sarif-file": sarif.name if sarif else "", "explore-file": page.name if page else ""}
    set_outputs({**files, **_counts(result)})
    return int(result.fails(inputs.fail_on))


def _check(
    checkout: Checkout,
    inputs: Inputs,
    event_name: str,
    page: OutputFile | None,
    *,
    whole_record: bool,
) -> Result:
    has_base = checkout.base is not None
    if not has_base and (inputs.new_only or "breaking" in (inputs.checks or ())):
        needy = "`new-only: true`" if inputs.new_only else "the `breaking` check"
        raise CannotRun(f"this {event_name} event has no base, which {needy} needs: set `base`")
    new_only = has_base and inputs.new_only is not False
    # A job starts with an empty home, so a cache pays only where the workflow keeps one.
    use_cache = bool(os.environ.get("LAKELINT_CACHE_DIR"))
    with Workspace(checkout, use_cache=use_cache) as workspace:
        result = workspace.check(
            inputs.checks,
            new_only=new_only,
            strict=inputs.strict,
            max_age=inputs.max_age,
            whole_record=whole_record,
            overview=True,
        )
        if has_base:
            result = result._replace(affected=workspace.affected())
        if page:
            _write_page(page, workspace)
    return result if inputs.new_only and inputs.max_age is None else _with_overdue(result)


def _write_page(page: OutputFile, workspace: Workspace) -> None:
    from lakelint.report import explore

    # In the container, every checkout's folder is called `workspace`.
    title = os.environ.get("GITHUB_REPOSITORY", "")
    page.write(explore.render(workspace.lineage(), title).encode())


def _with_overdue(result: Result) -> Result:
    """A stale print is no old finding: it is an error only if the user asked that it fail."""
    overdue = {
        finding
        for finding in result.existing
        if rule_of(finding.rule).depends_on_clock and finding.severity is Severity.ERROR
    }
    return result._replace(
        findings=in_order([*result.findings, *overdue]),
        existing=tuple(finding for finding in result.existing if finding not in overdue),
    )


def _counts(result: Result) -> dict[str, object]:
    unwaived = [change for change in result.changes if change.finding]
    return {
        **{f"{severity.value}s": result.total(severity) for severity in Severity},
        "breaking": sum(change.verdict is Verdict.BREAKING for change in unwaived),
        "waived": len(waived(result)),
        "base": result.base or "",
        "dbt-select": selector(result.affected),
    }
