"""The jobs of a cube: one for its table, and one for each member, join and pre-aggregation."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from lakelint.cache.revision import Revision
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.cube.context_calls import REFERENCE, with_calls_opened
from lakelint.formats.cube.files import BY_CODE, defined_in, entries, is_script
from lakelint.formats.cube.keys import members_in, snake_case, sql_in, under, written
from lakelint.formats.cube.scripts import COMPUTED
from lakelint.formats.fields.searched import tables_in
from lakelint.formats.fields.steps import NO_NAMES, VALUE, Names, ReferenceTarget, Steps
from lakelint.formats.fields.tables import (
    Rows,
    any_rows,
    handed_on,
    namespace_of,
    rows_handed_on,
    rows_named,
    table_of,
)
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.holes import HOLE
from lakelint.model.jobs import Job
from lakelint.model.names import Namespace
from lakelint.model.sql_text import Name, Sql, column_or_sql

MAX_DEPTH = 30
UNKNOWN_PARENT = "it inherits members from a cube that is not found here"

_ITSELF = ("CUBE", "TABLE")
_KINDS = ("dimensions", "measures", "segments")
_SOURCES = ("sql_table", "sqlTable", "sql")
_QUERIES = (
    *("refresh_key", "build_range_start", "build_range_end"),
    *("refresh_range_start", "refresh_range_end"),
)
_STAR_OVER = re.compile(r"(?is)\s*select\s+\*\s+from\s+")


class Cubes:
    """As one file sees them."""

    def __init__(self, revision: Revision, path: str, words: Sequence[Name] = ()) -> None:
        self._revision = revision
        self.words = words  # Those of its code, which may name columns.
        self.path = path
        self._in_file: dict[str, dict[str, Cube]] = {}

    def named(self, name: str) -> "Cube | None":
        path = defined_in(self._revision, self.path, name)
        if path and path not in self._in_file:
            nodes = reversed(entries(self._revision, path, "cubes"))
            self._in_file[path] = {node["name"].text: Cube(self, node) for node in nodes}
        return self._in_file[path].get(name) if path else None

    def namespace(self, path: str) -> Namespace:
        return namespace_of(self._revision, "cube", path)


class Cube:
    def __init__(self, cubes: Cubes, node: Node) -> None:
        self._cubes = cubes
        self._node = node
        self.name = node["name"].text
        self._label = f"cube {self.name}"
        self.alias = snake_case(under(node, "sql_alias").text or self.name)

    def jobs(self) -> Iterator[Job]:
        names = self._names
        yield self._table_job(names._replace(own=()))
        yield from self._unseen_jobs()
        yield from self.member_jobs()
        for name, join in self._joins.items():
            other = self._cubes.named(name)
            both = [*names.own, (other.alias, other.rows) if other else (name, [])]
            steps = Steps(names._replace(own=both), written(join["name"]).at, join.label)
            steps.expression(with_calls_opened(written(join["sql"])))
            yield steps.job(f"join {self.name}.{name}", self._node.path)
        others = (*self._pre_aggregation_jobs(), self._policy_job())
        yield from (job for job in others if job.steps)

    def member_jobs(self) -> Iterator[Job]:
        path = self._node.path
        for name, (kind, member) in self.members.items():
            at = written(member["name"]).at
            steps = Steps(self._names, at, member.label)
            for sql in map(written, sql_in(member)):
                self._use(steps, sql)
            # A member's `group_by` may name one that is built on it, so that is no input.
            steps.assign([Name(name, at)])
            table = table_of(self._label, [handed_on(path, self.name, name)], at)
            label = f"{kind.removesuffix('s')} {self.name}.{name}"
            yield steps.job(label, path, table)
            steps = Steps(NO_NAMES, at, member.label)
            self._use_members(steps, member)
            if (job := steps.job(f"stages of {self.name}.{name}", path)).steps:
                yield job

    @cached_property
    def _names(self) -> Names:
        own, namespace = [(self.alias, self.rows)], self._cubes.namespace(self._node.path)
        names = Names(REFERENCE, self._target, self._aliased, own, namespace=namespace)
        return names._replace(knows_bare_names=True)

    def _use(self, steps: Steps, sql: Name) -> None:
        column = column_or_sql(Sql(sql.text.strip(), sql.at))
        if isinstance(column, Name):
            at = column.at if sql.at.keys else sql.at._replace(word=column.text)
            steps.column(self.rows, Name(column.text, at))
        elif column.text != "*":
            steps.expression(with_calls_opened(sql))

    def _use_members(self, steps: Steps, holder: Node) -> None:
        for name in members_in(holder):
            target = self._target(f"{{{name.text.strip('{} ')}}}")
            if isinstance(target, ReferenceTarget) and target.field:
                steps.field(target, name.at)

    def _pre_aggregation_jobs(self) -> Iterator[Job]:
        for name, each in self._inherited("pre_aggregations").items():
            steps = Steps(NO_NAMES, written(each["name"]).at, each.label)
            self._use_members(steps, each)
            if snake_case(each["type"].text) == "original_sql":  # It copies the cube's own rows.
                indexes = under(each, "indexes").items()
                for columns in (
                    under(each, "unique_key_columns"),
                    *(i["columns"] for i in indexes),
                ):
                    for column in map(written, columns.items()):
                        if (key := column.text.strip("'\"")).isidentifier():
                            name_at = Name(key, column.at._replace(word=key))
                            steps.column(self.rows, name_at, is_certain=False)
            yield steps.job(f"pre-aggregation {self.name}.{name}", self._node.path)

    def _policy_job(self) -> Job:
        steps = Steps(NO_NAMES, written(self._node["name"]).at, "access_policy")
        for node in self._lineage:
            self._use_members(steps, under(node, "access_policy"))
        return steps.job(f"policy {self.name}", self._node.path)

    @cached_property
    def members(self) -> dict[str, tuple[str, Node]]:
        """Each with its kind."""
        return {name: (k, each) for k in _KINDS for name, each in self._inherited(k).items()}

    def member(self, name: str) -> ReferenceTarget:
        table = handed_on(self._node.path, self.name, name)
        return ReferenceTarget(rows_handed_on(table, self._node.at), name)

    @cached_property
    def rows(self) -> Rows:
        source, named = self._source, None
        text, at = self._with_tags(source)
        namespace = self._cubes.namespace(self._node.path)
        star = _STAR_OVER.match(text) if "{{" in text else None
        if source and (star or source.key != "sql"):
            named = rows_named(Name(text[star.end() if star else 0 :], at), namespace)
        elif not source and (computed := self._computed):
            named = any_rows(written(computed).at)
        return named or rows_handed_on(handed_on(self._node.path, self.name), self._node.at)

    def _with_tags(self, source: Node) -> Name:
        """With a template's tag for each value that code gives, which is then not known."""

        text, at = written(source)
        if is_script(source.path):
            text = re.sub(REFERENCE, lambda r: r[0] if ".sql()" in r[0] else "{{ }}", text)
        return Name(text, at)

    @cached_property
    def _computed(self) -> Node:
        """The first part of it that is not written out, and that may hold SQL."""
        found = [each[COMPUTED] for each in self._lineage if is_script(each.path)]
        if not self._source:  # In YAML, its table may be given as something other than text.
            found += [each.first(*_SOURCES) for each in self._lineage]
        return next(filter(None, found), NOTHING)

    @cached_property
    def _joins(self) -> dict[str, Node]:
        return self._inherited("joins")

    @cached_property
    def _joined(self) -> dict[str, "Cube"]:
        """The cubes that it joins, by each name that plain SQL may call them."""
        cubes = filter(None, map(self._cubes.named, self._joins))
        return {alias: cube for cube in cubes for alias in (cube.name.lower(), cube.alias)}

    @cached_property
    def _lineage(self) -> list[Node]:
        """It and those that it extends, nearest first."""
        found = [self._node]
        while len(found) < MAX_DEPTH and (name := found[-1]["extends"].text.strip("{} ")):
            if (parent := self._cubes.named(name)) is None:
                break
            found.append(parent._node)
        return found

    @cached_property
    def _source(self) -> Node:
        sources = (each.first(*_SOURCES) for each in self._lineage)
        return next((source for source in sources if source.text), NOTHING)

    def _inherited(self, key: str) -> dict[str, Node]:
        items = (each for node in reversed(self._lineage) for each in under(node, key).items())
        return {each["name"].text: each for each in items if each["name"].text}

    def _table_job(self, names: Names) -> Job:
        node, source = self._node, self._source
        at = written(source or node["name"]).at
        steps = Steps(names, at, (source or node).label)
        own = handed_on(node.path, self.name)
        is_derived = self.rows[0].table == own
        if not is_derived:
            steps.only_rows(self.rows)
        elif source:
            before = "" if source.key == "sql" else "select * from "
            steps.query(with_calls_opened(written(source)), before=before)
            for rows in tables_in(self._with_tags(source).text, node.path, names.namespace):
                if rows[0].table.pattern and rows[0].doubt:
                    steps.unknown(rows, at, BY_CODE)
        for holder in (node, *under(node, "pre_aggregations").items()):
            for key in _QUERIES:
                if (sql := under(holder, key)["sql"]).text:
                    steps.node = sql.label
                    steps.query(with_calls_opened(written(sql)), into="")
        return steps.job(self._label, node.path, table_of(self._label, [own], at))

    def _unseen_jobs(self) -> Iterator[Job]:
        """For the members that code or an unknown parent gives it."""
        parent = self._lineage[-1]["extends"]
        for cause, is_code in ((self._computed, True), (parent, False)):
            if cause:
                at, reason = written(cause).at, BY_CODE if is_code else UNKNOWN_PARENT
                steps = Steps(NO_NAMES, at, cause.label)
                steps.unknown(self.rows, at, reason, self._cubes.words if is_code else ())
                job = steps.job(self._label, self._node.path)
                if is_code:
                    job.diagnostics = [Diagnostic(Code.NOT_ANALYSED, at, reason, "")]
                yield job

    def _named(self, name: str) -> "Cube | None":
        return self if name in (*_ITSELF, self.name) else self._cubes.named(name)

    def _aliased(self, alias: str) -> Rows | None:
        cube = self if alias in (self.name.lower(), self.alias) else self._joined.get(alias)
        return cube.rows if cube else None

    def _target(self, reference: str) -> ReferenceTarget | str:
        text = reference[1:-1].strip()
        *route, last = text.split(".")
        if last == "sql()" and route and (cube := self._named(route[-1])):
            return ReferenceTarget(cube.rows, name=cube.name, is_query=True)
        if "(" in text:
            return HOLE
        if not route and last in self.members:
            return self.member(last)
        if not route and (cube := self._named(last)):
            return ReferenceTarget(cube.rows, name="" if cube is self else cube.name)
        # The cube may follow a path of joins, and a granularity may follow the member.
        parts = ["CUBE", *route, last]
        for owner, name in reversed(list(pairwise(parts))):
            if (cube := self._named(owner)) and name in cube.members:
                return cube.member(name)
        if is_script(self._node.path) and parts[1] not in _ITSELF and not self._named(parts[1]):
            return HOLE  # A variable.
        return VALUE if route else ReferenceTarget([])


def view_jobs(cubes: Cubes, view: Node) -> Iterator[Job]:
    """A view lists the members of cubes, and may have members of its own."""
    steps, own = Steps(NO_NAMES, written(view["name"]).at, view.label), Cube(cubes, view)
    lists = [(under(each, "join_path").text, each) for each in view["cubes"].items()]
    for join_path, entry in (*lists, ("", view)):
        excluded = {text.rpartition(".")[2] for text in entry["excludes"].texts()}
        for item in entry["includes"].items():
            listed = written(item["name"] or item)
            route, _, name = f"{join_path}.{listed.text}".rpartition(".")
            if cube := cubes.named(route.rpartition(".")[2]):
                for member in cube.members if name == "*" else [name]:
                    if member not in excluded:
                        steps.field(cube.member(member), listed.at)
    yield steps.job(f"view {own.name}", cubes.path)
    yield from own.member_jobs()
