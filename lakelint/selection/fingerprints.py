"""Gives each finding an identity that survives moved lines."""

from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from lakelint.findings import Finding

_ORDER = attrgetter("span", "rule", "position", "message", "subject")


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=_ORDER)


class Fingerprints:
    """Findings that differ only in their line are told apart by the order they come in."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[str, ...]] = Counter()

    def mark(self, finding: Finding) -> Finding:
        fingerprint = self.next(finding.rule, finding.span.path, finding.subject, finding.message)
        return finding._replace(fingerprint=fingerprint)

    def next(self, *identity: str) -> str:
        from hashlib import blake2b

        self._seen[identity] += 1
        text = "\0".join([*identity, str(self._seen[identity])])
        return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()
