"""Which file defines a view or an explore, and which refinements each model applies to it."""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from lakelint.cache.revision import Revision, all_files, per_run, stored
from lakelint.documents import Fault, Place
from lakelint.documents.places import Malformed
from lakelint.formats.lookml.blocks import LookmlBlock
from lakelint.model.names import closeness, path_name
from lakelint.model.sql_text import Name
from lakelint.tree.base import is_within

SUFFIX = ".lkml"
MANIFEST = "manifest.lkml"
AS_TABLE, BY_SQL = "as table", "by sql"  # How an explore takes in a view. UNNEST is by SQL.
# An alias such as `base` may stand for another view in each explore, and so says nothing.
_MOST_VALUES = 20


class ParsedLookml(NamedTuple):
    root: LookmlBlock
    fault: Fault | None = None


@stored
def lookml_files(revision: Revision) -> list[str]:
    return [path for path in all_files(revision) if path.lower().endswith(SUFFIX)]


@per_run
def parsed(revision: Revision, path: str) -> ParsedLookml:
    from lakelint.formats.lookml.syntax import parse

    document = revision.document(path)
    empty = LookmlBlock(Name("", Place(path)), {})
    if document.read_fault:
        return ParsedLookml(empty, document.read_fault)
    try:
        return ParsedLookml(parse(document.text, path))
    except Malformed as error:
        at, cause = Place(path, offset=error.offset), error.message
    if document.conflict_marker:
        at, cause = document.conflict_marker, "it holds merge conflict markers"
    return ParsedLookml(empty, Fault(at, f"cannot parse the LookML: {cause}"))


@stored
def _declared(revision: Revision, path: str) -> list[tuple[str, str, str]]:
    """All that other files may ask about: a kind, a name and a value."""
    root = parsed(revision, path).root
    found = [("include", "", pattern.text) for pattern in root.values("include")]
    found += [("constant", each.name.text, each.text("value")) for each in root.blocks("constant")]
    for kind in ("view", "explore"):
        found += [(kind, block.name.text.lower(), path) for block in root.blocks(kind)]
    for explore in root.blocks("explore"):
        found.append(("explored", "", AS_TABLE))  # The empty name stands for any view.
        for each in (explore, *explore.blocks("join")):
            alias = (each.text("view_name") or each.name.text).lower()
            view = each.text("from").lower() or alias
            found += [("alias", alias, view)] if each.text("from") else []
            found.append(("explored", view, BY_SQL if each.values("sql") else AS_TABLE))
    return found


class _Project:
    """The files below one manifest, or else those below none."""

    def __init__(self, revision: Revision, paths: list[str]) -> None:
        self._paths = paths
        self._known = set(paths)
        self._matches: dict[str, list[str]] = {}
        self._orders: dict[str, dict[str, int]] = {}
        self.declared: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._includes: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            for kind, name, value in _declared(revision, path):
                if kind == "include":
                    self._includes[path] += self._matching(value, path)
                elif value not in self.declared[kind, name]:
                    self.declared[kind, name].append(value)
        self._models: dict[str, list[dict[str, int]]] = defaultdict(list)
        for seen in (self.seen_by(path) for path in paths if path.endswith(".model.lkml")):
            for path in seen:
                self._models[path].append(seen)

    def seen_by(self, start: str) -> dict[str, int]:
        """The files that one includes, at any depth, in the order in which they take effect."""
        if start in self._orders:
            return self._orders[start]
        order = self._orders[start] = {}
        entered = {start}
        route = [(start, iter(self._includes.get(start, ())))]
        while route:
            following = next((path for path in route[-1][1] if path not in entered), None)
            if following is None:
                order[route.pop()[0]] = len(order)
            else:
                entered.add(following)
                route.append((following, iter(self._includes.get(following, ()))))
        return order

    def models_with(self, path: str) -> list[dict[str, int]]:
        return self._models.get(path, [])

    def _matching(self, pattern: str, asker: str) -> list[str]:
        """The root need not hold a manifest, so `/` is the nearest folder in which files match."""
        if pattern.startswith("//"):  # In another project.
            return []
        folder = posixpath.dirname(asker)
        while True:
            written = posixpath.join(folder, pattern.lstrip("/")).removesuffix(SUFFIX)
            found = self._files_like(posixpath.normpath(written + SUFFIX))
            if found or not folder or not pattern.startswith("/"):
                return found
            folder = posixpath.dirname(folder)

    def _files_like(self, pattern: str) -> list[str]:
        if "*" not in pattern:
            return [pattern] if pattern in self._known else []
        if pattern not in self._matches:
            glob = path_name(pattern)._replace(pattern=True)
            self._matches[pattern] = [p for p in self._paths if closeness(glob, path_name(p))]
        return self._matches[pattern]


@stored
def _root_of(revision: Revision, path: str) -> str:
    """The path of its project's manifest; empty if it has none."""
    manifests = (each for each in _manifests(revision) if is_within(path, posixpath.dirname(each)))
    return max(manifests, key=len, default="")


@stored
def _manifests(revision: Revision) -> list[str]:
    return [path for path in lookml_files(revision) if posixpath.basename(path) == MANIFEST]


@per_run
def _project(revision: Revision, root: str) -> _Project:
    return _Project(revision, [p for p in lookml_files(revision) if _root_of(revision, p) == root])


@stored
def declared_as(revision: Revision, asker: str, kind: str, name: str) -> list[str]:
    """The values of a `constant`, the views of an `alias`, or the ways a view is `explored`."""
    return _project(revision, _root_of(revision, asker)).declared.get((kind, name), [])[
        :_MOST_VALUES
    ]


@stored
def defined_in(revision: Revision, asker: str, kind: str, name: str) -> str:
    """The file with the view or explore that another file means; empty if there is none."""
    project = _project(revision, _root_of(revision, asker))
    paths = project.declared.get((kind, name), [])
    if len(paths) < 2:
        return "".join(paths)
    included, models = project.seen_by(asker), project.models_with(asker)
    return max(
        paths,
        key=lambda path: (
            path == asker,
            path in included,
            any(path in seen for seen in models),
            len(posixpath.commonpath([asker, path])),
        ),
    )


@stored
def refines_unknown(revision: Revision, path: str, kind: str, name: str) -> bool:
    """Whether a file's refinement is of another project's definition, for some model.

    This project may still have a namesake, which only other models include.
    """
    project = _project(revision, _root_of(revision, path))
    paths = project.declared.get((kind, name), [])
    return not paths or any(seen.keys().isdisjoint(paths) for seen in project.models_with(path))


@stored
def refined_in(revision: Revision, path: str, kind: str, name: str) -> list[list[str]]:
    """The files that refine a definition, in order, for each model that differs in them."""
    project = _project(revision, _root_of(revision, path))
    paths = project.declared.get((kind, f"+{name}"), [])
    if not paths:
        return [[]]
    orders = [
        tuple(sorted((each for each in paths if each in seen), key=seen.__getitem__))
        for seen in project.models_with(path)
    ]
    if found := [list(order) for order in dict.fromkeys(orders)]:
        return found
    # A model of another project may include it, with any of them.
    return [sorted(paths, key=lambda each: len(project.seen_by(each)))]
