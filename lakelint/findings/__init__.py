"""What checks produce, selection filters and reports print."""

from lakelint.findings.finding import Edit, Finding, Related, Severity

__all__ = ["Edit", "Finding", "Related", "Severity"]
