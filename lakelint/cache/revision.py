"""Answers questions about one tree, and records what each answer was worked out from.

An answer is reused, for another tree, after an edit or in a later run, while every file, listing
and other answer that it read is the same. A reader imports all that it needs from this module.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Any

from lakelint.blame import contained
from lakelint.cache.encoding import digest, digest_of_text
from lakelint.cache.facts import (
    all_files,
    dialect_setting,
    exists,
    files_below,
    folders_in,
    is_changed,
    is_lacking,
    setting,
    start_of,
)
from lakelint.cache.packed import Record
from lakelint.cache.questions import (
    Answer,
    Key,
    Question,
    is_of_tree,
    paths_by_name,
    per_run,
    question_named,
    stored,
)
from lakelint.cache.records import Records
from lakelint.documents import Document, Documents
from lakelint.registry import READ_SUFFIXES
from lakelint.stages import BATCH_SIZE, Staged, finish_all
from lakelint.tree import PathKind, Tree
from lakelint.tree.external import is_installed

__all__ = [
    "Records",
    "Revision",
    "all_files",
    "dialect_setting",
    "exists",
    "files_below",
    "folders_in",
    "is_changed",
    "paths_by_name",
    "per_run",
    "setting",
    "start_of",
    "stored",
]

_LARGEST_KEPT_TEXT = 2**20  # A larger file is probably foreign, such as a data dump.
_MOSTLY_FOREIGN = ".js"  # Any may define a cube, so each is read. Few do, so none is kept.


class Revision:
    def __init__(
        self,
        documents: Documents,
        records: Records,
        dialect: str | None = None,
        settings: Mapping[str, Any] | None = None,
        external: Sequence["Revision"] = (),
    ) -> None:
        self.documents = documents
        self.tree = documents.tree
        self.records = records
        self.dialect_setting = dialect
        self.settings = settings or {}
        self.external = external  # Other checkouts. No question about this tree sees them.
        # The revision that has the same files, and the paths at which it does not.
        self._twin: tuple[Revision, Collection[str]] | None = None
        self._digests: dict[Key, str] = {}
        self._answers: dict[Key, Any] = {}
        self._read: dict[Key, str] = {}  # By the question being answered.
        # What each answer read. Only `update` needs the reverse, and moves these over to it.
        self._inputs: dict[Key, tuple[Key, ...]] = {}
        self._readers: dict[Key, set[Key]] = {}
        self._facts: dict[str, set[Key]] = {}  # By question. None is about a file's content.
        # During an update: forgotten answers, with the digests that their readers were given.
        self._doubted: dict[Key, str] = {}
        # The arguments for which an update forgot an answer of `ask_each`. Its caller clears them.
        self.outdated: dict[str, set[tuple[str, ...]]] = {}
        self._paths: set[str] = set()  # The files whose content was read.
        # The packed records in use whose own inputs are not yet among those above. See `_unfold`.
        self._folded: dict[Key, int] = {}
        self._unasked: set[Key] = set()  # Looked at only because a packed record had read them.
        self._is_updated = False
        self._unread: set[str] = set()  # The files whose digests are those of an earlier run.

    def other(self, tree: Tree, changed: Collection[str]) -> "Revision":
        """A tree that has this one's files, but for the changed ones. It reads only those."""
        documents = Documents(tree, installed=self.documents.installed)
        other = Revision(
            documents, self.records, self.dialect_setting, self.settings, self.external
        )
        other._twin = (self, changed)
        return other

    def paths_read(self) -> Collection[str]:
        return self._paths

    def update(self, documents: Documents, stale: Collection[str], relisted: str | None) -> None:
        """Move to a tree in which only the `stale` files differ, and forget what that changes.

        Files may also have come or gone, if their paths start with `relisted`.
        """
        self._unfold()
        if not self._is_updated:  # From now on each record is checked by itself.
            self._holding, self._is_updated = bytearray(self.records.packed.size), True
        self.documents, self.tree = documents, documents.tree
        self._paths.difference_update(stale)
        files = [(kind, path) for path in stale for kind in ("file", start_of.name)]
        pending = deque(self._forget([*self._changed_facts(relisted), *files]))
        # An answer that comes out as before stops the change. One that was worked out from an
        # answer that changes later in this loop is forgotten again then.
        while pending:
            key = pending.popleft()
            is_read = not self._digests.keys().isdisjoint(self._readers.get(key, ()))
            is_same = is_read and self._digest_if_possible(key) == self._doubted[key]
            del self._doubted[key]
            if not is_same:
                self._link_readers()
                pending += self._forget(self._readers.pop(key, ()))
        self._read = {}

    def follow(
        self, changed: Collection[str], stale: Collection[str], relisted: str | None
    ) -> None:
        """For a revision that `other` made, once its twin has read the `stale` files anew."""
        assert self._twin
        twin, before = self._twin
        self._twin, self.external = (twin, changed), twin.external
        # A file that is changed before and after was never taken from the twin.
        outdated = {*before, *changed, *stale}.difference(set(before).intersection(changed))
        documents = Documents(self.tree, installed=twin.documents.installed)
        documents.update(self.documents)
        for path in outdated:
            documents.pop(path, None)
        self.update(documents, outdated, relisted)

    def _changed_facts(self, relisted: str | None) -> list[Key]:
        asked = set(self._facts.get(is_changed.name, ()))
        if relisted is not None:
            facts = (key for keys in self._facts.values() for key in keys)
            asked.update(key for key in facts if "".join(key[1:]).startswith(relisted))
        changed = [key for key in asked if self._compute(key)[0] != self._answers[key]]
        for key in changed:
            self._facts[key[0]].remove(key)
        return changed

    def _unfold(self) -> None:
        """Take each packed record behind those in use, as if it had been asked for."""
        packed = self.records.packed
        while self._folded:
            key, number = self._folded.popitem()
            self._inputs[key] = tuple([packed.name(each)[0] for each in packed.inputs[number]])
            for read, each in zip(self._inputs[key], packed.inputs[number], strict=True):
                if read not in self._digests:
                    self._take(read, each)

    def _link_readers(self) -> None:
        self._unfold()
        for key, inputs in self._inputs.items():
            for read in inputs:
                self._readers.setdefault(read, set()).add(key)
        self._inputs = {}

    def _forget(self, keys: Iterable[Key]) -> list[Key]:
        """Forgets answers and their readers, as far as the stored ones, which are now in doubt."""
        self._link_readers()
        pending, doubted = list(keys), []
        while pending:
            key = pending.pop()
            self._answers.pop(key, None)
            if (seen := self._digests.pop(key, None)) is None:
                continue
            if key[0] == "file" or not question_named(key[0]).is_stored:
                pending += self._readers.pop(key, ())
            elif key[0] in self.outdated:
                self.outdated[key[0]].add(key[1:])
            elif key not in self._doubted:
                self._doubted[key] = seen
                doubted.append(key)
            elif self._doubted[key] != seen:  # Its readers were given different answers.
                self._doubted[key] = "several"
        return doubted

    def _digest_if_possible(self, key: Key) -> str:
        """A question may no longer make sense. If it does, its reader meets the error again."""
        try:
            return self._digests.get(key) or self._digest(key)
        except Exception:
            return ""

    def ask(self, key: Key) -> Any:
        self._read[key] = self._digests.get(key) or self._digest(key)
        if key not in self._answers:
            answer, read = self._compute(key)
            self._answers[key] = answer
            if self._doubted:  # What it reads may have changed since its digest was taken.
                self._record(key, answer, read)
                self._read[key] = self._digests[key]
        return self._answers[key]

    def ask_each(
        self, question: Question[Staged[Answer]], arguments: Sequence[tuple[str, ...]]
    ) -> Iterator[Answer]:
        """The answers to a stored question that works in stages. No other question may ask it."""
        self.outdated.setdefault(question.name, set())
        for start in range(0, len(arguments), BATCH_SIZE):
            keys = [(question.name, *each) for each in arguments[start : start + BATCH_SIZE]]
            unknown = [key for key in keys if key not in self._digests and not self._reuse(key)]
            finish_all(map(self._compute_in_stages, unknown))
            yield from map(self._answers.__getitem__, keys)

    def document(self, path: str) -> Document:
        document = self._open(path)
        self.depend_on(path, document)
        return document

    def depend_on(self, path: str, document: Document | None = None) -> None:
        """Say that a file, which may be absent, was read by other means."""
        key = ("file", path)
        self._read[key] = self._digests.get(key) or self._file_digest(path, document)
        if path in self._unread:  # It may have been saved since, and a record must say so.
            self._read[key] = self._digests[key] = _id_of(document or self._open(path))
            self._unread.remove(path)

    def digest_of_inputs(self) -> str:
        """Of every file, listing and answer that was read so far, in other checkouts too."""
        external = [each.digest_of_inputs() for each in self.external]
        self._unfold()
        unasked = self._unasked.difference(self._read, self._readers, *self._inputs.values())
        read = [each for each in self._digests.items() if each[0] not in unasked]
        return digest([sorted(read), self.dialect_setting, external])

    def _digest(self, key: Key) -> str:
        if key[0] == "file":
            return self._file_digest(key[1], None)
        if not self._reuse(key):
            self._record(key, *self._compute(key))
        return self._digests[key]

    def _record(self, key: Key, answer: Any, read: dict[Key, str]) -> None:
        question = question_named(key[0])
        self._answers[key] = answer
        for path in [*self.tree.lacking, *(self._twin[0].tree.lacking if self._twin else ())]:
            if ("file", path) in read:
                read[is_lacking.name, path] = self._digest((is_lacking.name, path))
        inputs = self.records.shared(read), tuple(read.values())
        own = digest(answer if question.is_stored or question.is_fact else inputs)
        record = (*inputs, own, answer if question.is_stored else None)
        if not question.is_fact:
            self.records.add(key, record)
        elif question is start_of:
            self._paths.add(key[1])
        else:
            self._facts.setdefault(key[0], set()).add(key)
        self._use(key, record)

    def _use(self, key: Key, record: Record) -> None:
        self.records.used.add(key)
        self._folded.pop(key, None)
        self._inputs[key] = record[0]
        self._digests[key] = record[2]

    def _reuse(self, key: Key) -> bool:
        """Takes a question's digest, and any stored answer, from a record that still holds."""
        return self._reuse_added(key) or self._reuse_packed(key)

    def _reuse_added(self, key: Key) -> bool:
        known = self._digests
        for record in self.records.by_key.get(key, ()):
            # In the order in which they were read, so each is asked only if it still makes sense.
            for read, expected in zip(record[0], record[1], strict=True):
                if (known.get(read) or self._digest_unless_failing(read)) != expected:
                    break
            else:
                if question_named(key[0]).is_stored:
                    self._answers[key] = record[3]
                self._use(key, record)
                return True
        return False

    def _reuse_packed(self, key: Key) -> bool:
        packed = self.records.packed
        for number in packed.numbers(key):
            holding = self._holding
            doubted = () if holding[number] else packed.inputs[number]
            if all(map(self._is_current, filterfalse(holding.__getitem__, doubted))):
                self._take(key, number)
                return True
        return False

    @cached_property
    def _holding(self) -> bytearray:
        """For each packed entry, whether its digest is known to be the current one."""

        def digest_now(key: Key) -> str:
            if not is_of_tree(key):
                return ""
            if key not in self._digests:
                self._unasked.add(key)
            return self._digest_if_possible(key)

        return self.records.packed.holding(digest_now)

    def _is_current(self, number: int) -> bool:
        key, expected = self.records.packed.name(number)
        is_current = (self._digests.get(key) or self._digest_unless_failing(key)) == expected
        self._holding[number] = is_current and not self._is_updated
        return is_current

    def _take(self, key: Key, number: int) -> None:
        self._digests[key], is_stored, answer = self.records.packed.outcome(number)
        if is_stored:
            self._answers[key] = answer
        self._folded[key] = number
        self.records.used_packed.add(number)

    def _digest_unless_failing(self, key: Key) -> str:
        """After an internal error no record fits, so the reader meets the error and reports it."""
        return contained("", lambda: self._digest(key), lambda reason: "")

    def _compute(self, key: Key) -> tuple[Any, dict[Key, str]]:
        asker, self._read = self._read, {}
        try:
            return question_named(key[0]).function(self, *key[1:]), self._read
        except Exception:
            asker.update(self._read)  # What the asker makes of the error depends on these.
            raise
        finally:
            self._read = asker

    def _compute_in_stages(self, key: Key) -> Staged[None]:
        """Other questions run between the stages, so each stage notes its reads afresh."""
        stages = question_named(key[0]).function(self, *key[1:])
        read: dict[Key, str] = {}
        while True:
            asker, self._read = self._read, read
            try:
                next(stages)
            except StopIteration as done:
                return self._record(key, done.value, read)
            finally:
                self._read = asker
            yield

    def _open(self, path: str) -> Document:
        if path in self.documents:
            return self.documents[path]
        twin = self.twin_with(path)
        document = twin._open(path) if twin else self._read_file(path)
        if len(document.text) < _LARGEST_KEPT_TEXT and not path.lower().endswith(_MOSTLY_FOREIGN):
            self.documents[path] = document
        return document

    def _read_file(self, path: str) -> Document:
        tree = self.documents.tree_of(path)
        stamp = tree.stamp(path)  # Before the text, so that a change between the two shows later.
        document = Document(tree, path)
        if stamp and not document.read_fault:
            self.records.file_ids.add(path, stamp, _id_of(document))
        return document

    def _file_digest(self, path: str, document: Document | None) -> str:
        key = ("file", path)
        if twin := self.twin_with(path):
            found = twin._digests.get(key) or twin._file_digest(path, document)
            if path in twin._unread:
                self._unread.add(path)
        else:
            found = self.tree.git_id(path) or self._id_on_disk(path, document)
        self._digests[key] = found
        self._paths.add(path)
        return found

    def _id_on_disk(self, path: str, document: Document | None) -> str:
        if document is None and path not in self.documents:
            stamp = self.documents.tree_of(path).stamp(path)
            if known := stamp and self.records.file_ids.get(path, stamp):
                self._unread.add(path)
                return known
        return _id_of(document or self._open(path))

    def twin_with(self, path: str) -> "Revision | None":
        if self._twin is None:
            return None
        twin, changed = self._twin
        if is_installed(path):
            return twin
        is_same = path not in changed and path.lower().endswith(READ_SUFFIXES)
        # A commit has no files below a link, so this also rules out a linked folder.
        is_file = is_same and self.tree.kind(path) is PathKind.FILE is twin.tree.kind(path)
        return twin if is_file else None


def _id_of(document: Document) -> str:
    """The id that git would give a file, so that the disk and a commit share their records."""
    if document.read_fault:
        return digest_of_text(f"{document.read_fault}\0{document.text}")
    return document.blob_id
