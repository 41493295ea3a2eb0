"""Answers questions about one tree, and records what each answer was worked out from.

A question is a function of a `Revision` and some strings, which reads files only through that
revision. Its answer is reused, for another tree, after an edit or in a later run, while every
file, listing and other answer that it read is the same.
"""

import codecs
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, Generic, TypeVar

from lakelint.blame import contained
from lakelint.cache.encoding import digest, digest_of_text
from lakelint.cache.store import Store
from lakelint.documents import Document, Documents
from lakelint.registry import READ_SUFFIXES
from lakelint.stages import BATCH_SIZE, Staged, finish_all
from lakelint.tree import PathKind, Tree, Unreadable
from lakelint.tree.external import is_installed
from lakelint.tree.objects import blob_id

Answer = TypeVar("Answer")

Key = tuple[str, ...]  # A question's name, then its arguments.
# The keys that were read, their digests, the answer's own digest, and the answer if it is stored.
Record = tuple[tuple[Key, ...], tuple[str, ...], str, Any]

MAX_LINKED_FOLDERS = 100
START_BYTES = 2**16

_VERSIONS_KEPT = 3  # Of each answer: enough for a base, a head and the index.
_MOST_STORED_APART = 0.1  # The share of all records.
_LARGEST_KEPT_TEXT = 2**20  # A larger file is probably foreign, such as a data dump.
_QUESTIONS: dict[str, "Question[Any]"] = {}


class Question(Generic[Answer]):
    def __init__(self, function: Callable[..., Answer], *, is_stored: bool, is_fact: bool) -> None:
        self.function = function
        self.name = f"{function.__module__.removeprefix('lakelint.')}.{function.__name__}"
        self.is_stored = is_stored
        self.is_fact = is_fact
        _QUESTIONS[self.name] = self

    def __call__(self, revision: "Revision", *arguments: str) -> Answer:
        answer: Answer = revision.ask((self.name, *arguments))
        return answer


def _question(name: str) -> Question[Any]:
    """A cached record may name a question whose module this run has not imported."""
    if name not in _QUESTIONS:
        import_module(f"lakelint.{name.rpartition('.')[0]}")
    return _QUESTIONS[name]


def stored(function: Callable[..., Answer]) -> Question[Answer]:
    """A question whose answer is plain data. If that stays the same, so do those that read it."""
    return Question(function, is_stored=True, is_fact=False)


def per_run(function: Callable[..., Answer]) -> Question[Answer]:
    """A question whose answer is an object, which is made again when a run needs it.

    Only the record of what it read is stored.
    """
    return Question(function, is_stored=False, is_fact=False)


def _fact(function: Callable[..., Answer]) -> Question[Answer]:
    """A question that the tree itself answers, every time."""
    return Question(function, is_stored=False, is_fact=True)


class Records:
    """The records of one repository.

    Most runs add only a few. Those are stored apart, so that the others are not written again.
    """

    def __init__(self, store: Store, repository: str) -> None:
        self.store = store
        self._key = f"records {repository}"
        self._key_of_added = f"added records {repository}"
        self._added: dict[Key, list[Record]] = dict(store.get(self._key_of_added) or {})
        self.by_key: dict[Key, list[Record]] = (store.get(self._key) or {}) | self._added
        self.used: set[Key] = set()
        self._keys: dict[Key, Key] = {}
        self._is_changed = False

    def shared(self, keys: Collection[Key]) -> tuple[Key, ...]:
        """One object for each key. Many records read the same, which is then stored once."""
        return tuple(map(self._keys.setdefault, keys, keys))

    def add(self, key: Key, record: Record) -> None:
        versions = [record, *self.by_key.get(key, ())][:_VERSIONS_KEPT]
        self.by_key[key] = self._added[key] = versions
        self._is_changed = True

    def start_apart(self) -> None:
        """In a forked worker: keep new records and values apart, and leave the cache's file."""
        self._added = {}
        self.store.start_apart()

    @property
    def added(self) -> dict[Key, Record]:
        return {key: versions[0] for key, versions in self._added.items()}

    def merge(self, added: Mapping[Key, Record]) -> None:
        """Take a worker's records. Another worker may have made some of the same."""
        for key, record in added.items():
            if all(record[:3] != known[:3] for known in self.by_key.get(key, ())):
                self.add(key, record)

    def save(self) -> None:
        if not self._is_changed:
            return
        if len(self._added) > len(self.by_key) * _MOST_STORED_APART:
            self.store.put(self._key, self._needed(self.by_key))
            self._added = {}
        self.store.put(self._key_of_added, self._needed(self._added))
        self._is_changed = False

    def forget_unused(self) -> None:
        self.by_key, self._added = self._needed(self.by_key), self._needed(self._added)
        self.used, self._keys = set(), {}

    def _needed(self, records: dict[Key, list[Record]]) -> dict[Key, list[Record]]:
        """A graph asks about every file, so a record that it did not use is of one now gone."""
        return {key: each for key, each in records.items() if key in self.used or not self.used}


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
        self._facts: list[Key] = []  # All but those about a file's content.
        self._paths: set[str] = set()  # The files whose content was read.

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

    def update(self, documents: Documents, stale: Collection[str], *, is_relisted: bool) -> None:
        """Move to a tree in which only the `stale` files differ, and forget what read them.

        With `is_relisted`, files may also have come or gone. A forgotten answer still has its
        record, so it is worked out again only if something that it read has really changed.
        """
        self.documents, self.tree, self._read = documents, documents.tree, {}
        for key, inputs in self._inputs.items():
            for read in inputs:
                self._readers.setdefault(read, set()).add(key)
        self._inputs = {}
        self._paths.difference_update(stale)
        outdated = self._changed_facts(is_relisted)
        outdated += [(kind, path) for path in stale for kind in ("file", start_of.name)]
        while outdated:
            key = outdated.pop()
            self._digests.pop(key, None)
            self._answers.pop(key, None)
            outdated += self._readers.pop(key, ())

    def _changed_facts(self, is_relisted: bool) -> list[Key]:
        asked = (key for key in self._facts if is_relisted or key[0] == is_changed.name)
        changed = {key for key in asked if self._compute(key)[0] != self._answers[key]}
        if not changed:
            return []
        self._facts = [key for key in self._facts if key not in changed]
        return list(changed)

    def ask(self, key: Key) -> Any:
        self._read[key] = self._digests.get(key) or self._digest(key)
        if key not in self._answers:
            self._answers[key] = self._compute(key)[0]
        return self._answers[key]

    def ask_each(
        self, question: Question[Staged[Answer]], arguments: Sequence[tuple[str, ...]]
    ) -> Iterator[Answer]:
        """The answers to a stored question that works in stages. No other question may ask it."""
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

    def digest_of_inputs(self) -> str:
        """Of every file, listing and answer that was read so far, in other checkouts too."""
        external = [each.digest_of_inputs() for each in self.external]
        return digest([sorted(self._digests.items()), self.dialect_setting, external])

    def _digest(self, key: Key) -> str:
        if key[0] == "file":
            return self._file_digest(key[1], None)
        if not self._reuse(key):
            self._record(key, *self._compute(key))
        return self._digests[key]

    def _record(self, key: Key, answer: Any, read: dict[Key, str]) -> None:
        question = _question(key[0])
        self._answers[key] = answer
        inputs = self.records.shared(read), tuple(read.values())
        own = digest(answer if question.is_stored or question.is_fact else inputs)
        record = (*inputs, own, answer if question.is_stored else None)
        if not question.is_fact:
            self.records.add(key, record)
        elif question is start_of:
            self._paths.add(key[1])
        else:
            self._facts.append(key)
        self._use(key, record)

    def _use(self, key: Key, record: Record) -> None:
        self.records.used.add(key)
        self._inputs[key] = record[0]
        self._digests[key] = record[2]

    def _reuse(self, key: Key) -> bool:
        """Takes a question's digest, and any stored answer, from a record that still holds."""
        known = self._digests
        for record in self.records.by_key.get(key, ()):
            # In the order in which they were read, so each is asked only if it still makes sense.
            for read, expected in zip(record[0], record[1], strict=True):
                if (known.get(read) or self._digest_unless_failing(read)) != expected:
                    break
            else:
                if _question(key[0]).is_stored:
                    self._answers[key] = record[3]
                self._use(key, record)
                return True
        return False

    def _digest_unless_failing(self, key: Key) -> str:
        """After an internal error no record fits, so the reader meets the error and reports it."""
        return contained("", lambda: self._digest(key), lambda reason: "")

    def _compute(self, key: Key) -> tuple[Any, dict[Key, str]]:
        asker, self._read = self._read, {}
        try:
            return _question(key[0]).function(self, *key[1:]), self._read
        except Exception:
            asker.update(self._read)  # What the asker makes of the error depends on these.
            raise
        finally:
            self._read = asker

    def _compute_in_stages(self, key: Key) -> Staged[None]:
        """Other questions run between the stages, so each stage notes its reads afresh."""
        stages = _question(key[0]).function(self, *key[1:])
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
        twin = self._twin_with(path)
        document = twin._open(path) if twin else Document(self.documents.tree_of(path), path)
        if len(document.text) < _LARGEST_KEPT_TEXT:
            self.documents[path] = document
        return document

    def _file_digest(self, path: str, document: Document | None) -> str:
        key = ("file", path)
        if twin := self._twin_with(path):
            found = twin._digests.get(key) or twin._file_digest(path, document)
        else:
            found = self.tree.git_id(path) or _id_of(document or self._open(path))
        self._digests[key] = found
        self._paths.add(path)
        return found

    def _twin_with(self, path: str) -> "Revision | None":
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
    return blob_id(document.text.encode(document.encoding), "sha1")


def paths_by_name(
    revision: Revision, paths: Iterable[str], names_in: Question[list[str]]
) -> dict[str, list[str]]:
    """The files that define each name."""
    found: dict[str, list[str]] = {}
    for path in paths:
        for name in names_in(revision, path):
            found.setdefault(name, []).append(path)
    return found


@_fact
def dialect_setting(revision: Revision) -> str | None:
    return revision.dialect_setting


@_fact
def setting(revision: Revision, name: str) -> Any:
    """What the settings say under a format's name; None if nothing."""
    return revision.settings.get(name)


@_fact
def exists(revision: Revision, path: str) -> bool:
    return revision.documents.tree_of(path).kind(path) not in (None, PathKind.FOLDER)


@_fact
def is_changed(revision: Revision, path: str) -> bool:
    """Whether head and base differ in a file, which decides what is installed for them."""
    installed = revision.documents.installed
    return bool(installed and installed.changed and path in installed.changed(READ_SUFFIXES))


@_fact
def folders_in(revision: Revision, folder: str) -> list[str]:
    """The names of a folder's own folders, without links. A link to it is followed."""
    tree = revision.documents.tree_of(folder)
    real = tree.resolve(folder)
    entries = tree.entries(real) if real and is_installed(real) == is_installed(folder) else {}
    return sorted(name for name, kind in entries.items() if kind is PathKind.FOLDER)


@_fact
def all_files(revision: Revision) -> list[str]:
    """Those that some format may read."""
    return sorted(revision.tree.walk("", READ_SUFFIXES))


@_fact
def files_below(revision: Revision, folder: str) -> list[str]:
    """Links to folders are followed, and their files are listed under the link's own path."""
    tree = revision.documents.tree_of(folder)
    found = []
    pending = [folder]
    entered: set[str] = set()
    while pending and len(entered) < MAX_LINKED_FOLDERS:
        start = pending.pop()
        real = tree.resolve(start)
        if real is None or real in entered or tree.kind(real) is not PathKind.FOLDER:
            continue
        entered.add(real)
        for path in sorted(tree.walk(real)):
            listed = path if real == start else f"{start}/{path[len(real) :].lstrip('/')}"
            target = tree.resolve(path) if tree.kind(path) is PathKind.LINK else None
            if target is not None and tree.kind(target) is PathKind.FOLDER:
                pending.append(listed)
            else:
                found.append(listed)
    return sorted(found)


@_fact
def start_of(revision: Revision, path: str) -> tuple[str, bool, str]:
    """The start of a file of any size, whether that is all of it, and why it cannot be read."""
    twin = revision._twin_with(path)
    if twin:
        return start_of(twin, path)
    try:
        content = revision.documents.tree_of(path).read(path, most=START_BYTES + 1)
    except Unreadable as error:
        return "", True, f"cannot read the file: {error}"
    is_whole = len(content) <= START_BYTES
    decoder = codecs.getincrementaldecoder(json.detect_encoding(content))()
    try:
        return decoder.decode(content, final=is_whole), is_whole, ""
    except UnicodeDecodeError as error:
        return "", True, f"the file is not valid {error.encoding.upper()}"
