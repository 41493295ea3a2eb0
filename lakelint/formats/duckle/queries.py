"""The SQL of a node, made plain enough to parse, with a way back to where it was written."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping

from lakelint.documents import Place
from lakelint.formats.duckle.assets import connection_of, file_asset
from lakelint.formats.duckle.node import Node
from lakelint.model.jobs import UNRESOLVED, Name, Opaque, Query, Read, Sql, Step
from lakelint.model.names import TableName

_FILE_FUNCTIONS = r"read_(?:parquet|csv|json|ndjson|xlsx)\w*|(?:parquet|delta|iceberg)_scan"
_REWRITTEN = re.compile(
    rf"""\b(?:{_FILE_FUNCTIONS})\s*\(\s*'(?P<argument>[^']*)'[^()]*\)
    | (?<=\bfrom|\bjoin)\s+'(?P<file>[^']*\.\w+)'
    | (?P<kept>'[^']*'|--.*)
    | (?P<port>\bmain\.)
    | \$\{{[^{{}}]*\}}""",
    re.IGNORECASE | re.VERBOSE,
)
_ATTACHED = "duckle_src"


class Draft:
    """SQL put together from pieces of a node's properties and text between them."""

    def __init__(self, at: Place) -> None:
        self._at = at
        self._pieces: list[str] = []
        self._starts = [0]
        self._origins: list[tuple[Name, int] | None] = []

    def add(self, text: str, origin: tuple[Name, int] | None = None) -> None:
        self._pieces.append(text)
        self._starts.append(self._starts[-1] + len(text))
        self._origins.append(origin)

    def add_name(self, name: Name, table: str = "") -> None:
        self.add(f'{table}."' if table else '"')
        self.add(name.text.replace('"', '""'), (name, 0))
        self.add('"')

    def add_sql(
        self, written: Name, read_file: Callable[[str], str] | None = None, *, ports: bool = True
    ) -> None:
        """`read_file` gives the name for a file that is read in place of a table.

        Without `ports`, the `main.` before a column is left out.
        """
        done = 0
        for match in _REWRITTEN.finditer(written.text):
            path = match["argument"] or match["file"]
            if match["kept"] or (match["port"] and ports) or (path and not read_file):
                continue
            self.add(written.text[done : match.start()], (written, done))
            if path and read_file:
                self.add(f" {read_file(path)} ")
            elif not match["port"]:
                self.add(UNRESOLVED)
            done = match.end()
        self.add(written.text[done:], (written, done))

    def sql(self) -> Sql:
        text = "".join(self._pieces)
        return Sql(text, self._at, self._place_of if len(self._pieces) > 1 else None)

    def _place_of(self, start: int, end: int) -> Place:
        index = min(bisect_right(self._starts, start), len(self._pieces)) - 1
        # A quoted name starts one character before its piece.
        index += self._pieces[index].endswith('"') and start + 1 == self._starts[index + 1] < end
        origin = self._origins[index]
        if origin is None:
            return self._at
        written, offset = origin
        shift = offset - self._starts[index]
        end = min(end, self._starts[index + 1])
        return written.at.within(written.text, max(start + shift, offset), end + shift)


def expression(written: Name, *, ports: bool = True) -> Sql:
    if ports and "${" not in written.text:
        return Sql(*written)
    draft = Draft(written.at)
    draft.add_sql(written, ports=ports)
    return draft.sql()


def custom_sql(node: Node, views: Mapping[str, str]) -> Iterator[Step]:
    sql = node.properties.text("sql")
    if sql is None:
        yield Opaque(node.id, node.at, node.id, node.inputs, "its SQL is kept in a routine")
        return
    words = set(re.findall(r"[\w-]+", sql.text.lower()))
    relations = {word: views[word] for word in words & views.keys()}
    if node.inputs:
        relations["input"] = node.source
    yield from _query(node, sql, relations, None)


def source_query(node: Node, sql: Name, mentions: list[TableName]) -> Iterator[Step]:
    connection = connection_of(node.component, node.properties)

    def table(parts: tuple[str, ...]) -> TableName:
        attached = len(parts) > 1 and parts[0].lower().startswith(_ATTACHED)
        return connection.table(parts[attached:]).name

    # Any word may be a table. Which are is settled only if the SQL has to be parsed.
    words = dict.fromkeys(re.findall(r'[\w$]+|(?<=")[^"]+(?=")', sql.text.lower()))
    mentions += [TableName((word,)) for word in words]
    yield from _query(node, sql, {}, table)


def _query(
    node: Node,
    sql: Name,
    relations: dict[str, str],
    other_table: Callable[[tuple[str, ...]], TableName] | None,
) -> list[Step]:
    reads: list[Step] = []

    def read_file(path: str) -> str:
        name = f"lakelint_file_{len(reads)}"
        relations[name] = node.stage(len(reads))
        reads.append(Read(node.id, sql.at, relations[name], file_asset(path, reading=True).name))
        return name

    draft = Draft(sql.at)
    draft.add_sql(sql, read_file)
    return [*reads, Query(node.id, sql.at, node.id, draft.sql(), relations, other_table)]
