"""The SQL of a node, made plain enough to parse, with a way back to where it was written."""

import re
from collections.abc import Callable, Iterator, Mapping

from lakelint.documents import Place
from lakelint.formats.duckle.assets import connection_of, file_asset
from lakelint.formats.duckle.node import Node
from lakelint.model.jobs import Opaque, Query, Read, Step
from lakelint.model.names import Namespace
from lakelint.model.sql_text import HOLE, Name, Piece, Sql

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
        self._text = ""
        self._pieces: list[Piece] = []

    def add(self, text: str, origin: tuple[Name, int] | None = None) -> None:
        written, offset = origin or (None, -1)
        self._pieces.append(Piece(len(self._text), offset, origin is not None, written))
        self._text += text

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
                self.add(HOLE)
            done = match.end()
        self.add(written.text[done:], (written, done))

    def sql(self) -> Sql:
        return Sql(self._text, self._at, self._pieces)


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


def source_query(node: Node, sql: Name) -> Iterator[Step]:
    server, qualifiers = connection_of(node.component, node.properties)
    yield from _query(node, sql, {}, Namespace((server,), qualifiers, _ATTACHED))


def _query(
    node: Node,
    sql: Name,
    relations: dict[str, str],
    namespace: Namespace | None,
) -> list[Step]:
    reads: list[Step] = []

    def read_file(path: str) -> str:
        name = f"lakelint_file_{len(reads)}"
        relations[name] = node.stage(len(reads))
        reads.append(Read(node.id, sql.at, relations[name], file_asset(path, reading=True).name))
        return name

    draft = Draft(sql.at)
    draft.add_sql(sql, read_file)
    return [*reads, Query(node.id, sql.at, node.id, draft.sql(), relations, namespace)]
