"""What a file shows by itself, with the registries above it. This is kept in the cache."""

from collections.abc import Sequence
from functools import partial
from posixpath import dirname, join

from lakelint.blame import contained_stages
from lakelint.cache.encoding import digest, digest_of_text
from lakelint.checks.context import Context
from lakelint.checks.contracts.judged import Judged
from lakelint.checks.contracts.listing import (
    foreign_dependencies,
    listed_files,
    listing_rule,
    names_columns_of_others,
)
from lakelint.checks.contracts.rule_sets import (
    TableUnderSettings,
    contract_rule,
    file_rule,
    odcs_rule,
    registry_rule,
    settings_rule,
    table_rule,
)
from lakelint.checks.rules import UNREADABLE, Problem, not_checked
from lakelint.documents import Fault
from lakelint.findings import Finding
from lakelint.formats.governance import Governed, read_governed
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder, is_registry
from lakelint.formats.olc.governance import governed
from lakelint.formats.olc.registry import DOMAIN_FILE, SYSTEM_FILE
from lakelint.stages import Staged, finish_all
from lakelint.tree import PathKind


class Alone:
    def __init__(self, finder: ContractFinder, context: Context) -> None:
        self._finder = finder
        self._context = context
        self._documents = context.documents
        self._folders: dict[str, str] = {}
        self._judged: dict[str, Judged | None] = {}

    def judge(self, paths: Sequence[str]) -> dict[str, Judged]:
        """A file that is no contract or registry is left out."""
        if unseen := [path for path in paths if path not in self._judged]:
            works = (contained_stages(p, self._cached(p), partial(_failed, p)) for p in unseen)
            self._judged.update(zip(unseen, finish_all(works), strict=True))
        return {path: judged for path in paths if (judged := self._judged[path])}

    def _cached(self, path: str) -> Staged[Judged | None]:
        store = self._context.cache.store
        key = f"contract {path} {self._file_digest(path)} {self._folder_digest(dirname(path))}"
        judged: Judged | None = store.get(key)
        if judged is None and (judged := (yield from self._judge(path))):
            store.put(key, judged)
        return judged

    def tables(self, path: str) -> Sequence[Governed]:
        content = self._read(path)
        if isinstance(content, Contract):
            return [governed(content)]
        return () if content is None or isinstance(content, Fault) else content

    def _read(self, path: str) -> Contract | Sequence[Governed] | Fault | None:
        content = self._finder.read(path)
        return content or (None if is_registry(path) else read_governed(self._documents[path]))

    def _judge(self, path: str) -> Staged[Judged | None]:
        documents, content = self._documents, self._read(path)
        yield
        if isinstance(content, Fault):
            return Judged([self._unreadable(content)])
        if isinstance(content, Contract):
            faults = self._finder.registry_faults(content.registry)
            findings = [*map(self._unreadable, faults), *contract_rule.judge(content, documents)]
            findings += [] if faults else listing_rule.judge(content, documents)
            yield
            findings += self._judge_tables([governed(content)])
            judged = Judged(
                findings,
                has_tables=True,
                has_lineage=not faults and names_columns_of_others(content),
                depends_afar=not faults and any(foreign_dependencies(content)),
            )
        elif content is not None:
            findings = self._judge_tables(content) + odcs_rule.judge(documents[path], documents)
            judged = Judged(findings, has_tables=True, describes_tables=True)
        elif is_registry(path):
            findings = registry_rule.judge(documents[path], documents)
            judged = Judged(findings, is_registry=True, listed=listed_files(path, self._finder))
        else:
            return None
        judged.findings.extend(file_rule.judge(documents[path], documents))
        return judged

    def _judge_tables(self, tables: Sequence[Governed]) -> list[Finding]:
        findings, options = [], self._context.options
        for table in tables:
            findings += table_rule.judge(table, self._documents)
            findings += settings_rule.judge(TableUnderSettings(table, options), self._documents)
        return findings

    def _unreadable(self, fault: Fault) -> Finding:
        return UNREADABLE.finding(Problem(fault.place, fault.message), self._documents)

    def _file_digest(self, path: str) -> str:
        kind = self._documents.tree.kind(path)
        if kind in (None, PathKind.FOLDER):
            return ""
        document = self._documents[path]
        return digest_of_text(f"{kind}\0{document.read_fault}\0{document.text}")

    def _folder_digest(self, folder: str) -> str:
        """Of the settings that rules read, and of every registry at or above a folder."""
        if folder not in self._folders:
            options = self._context.options
            words = (options.extra_pii_words, options.exempt_pii_words)
            above = self._folder_digest(dirname(folder)) if folder else words
            own = [self._file_digest(join(folder, name)) for name in (SYSTEM_FILE, DOMAIN_FILE)]
            self._folders[folder] = digest([above, own])
        return self._folders[folder]


def _failed(path: str, reason: str) -> Judged:
    return Judged(not_checked(path, reason))
