"""The content of the SARIF file, cut to what GitHub accepts."""

import gzip

from lakelint.action.runner import log
from lakelint.findings.result import Result
from lakelint.report import View, github, render
from lakelint.report.wording import worst_first

MOST_GZIPPED_BYTES = 9_500_000  # GitHub takes 10 MB.
_ADDED_BYTES_PER_RESULT = 20  # upload-sarif adds a line hash to each.


def uploadable_sarif(result: Result) -> bytes:
    """GitHub refuses a larger file whole, so the least severe findings are left out."""
    findings = worst_first([*result.findings, *result.existing])
    kept = len(findings)
    while True:
        part = result._replace(findings=findings[:kept], existing=())
        content = render("sarif", part, View()).encode()
        size = len(gzip.compress(content, 6)) + kept * _ADDED_BYTES_PER_RESULT
        if size <= MOST_GZIPPED_BYTES or not kept:
            break
        kept = int(kept * 0.95 * MOST_GZIPPED_BYTES / size)
    if left_out := len(findings) - kept:
        message = (
            f"To fit GitHub's limit of 10 MB, the SARIF file leaves out {left_out:,} of "
            f"{len(findings):,} findings, the least severe. The verdict counts them all."
        )
        log(github.command("warning", message, title="lakelint"))
    return content
