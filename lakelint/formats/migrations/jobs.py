"""Replays one history, and turns its end state into jobs."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from posixpath import join

from lakelint.cache.revision import Revision
from lakelint.documents import Place
from lakelint.formats.migrations import database as state
from lakelint.formats.migrations.layouts import JOURNAL, histories, is_beside, is_dump, options_of
from lakelint.formats.migrations.tokens import DOLLAR_QUOTE, MYSQL, POSTGRES, SQLITE
from lakelint.formats.migrations.tools import DRIZZLE
from lakelint.formats.migrations.view_steps import RESULT, ViewSteps
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job, JobDatabase, Role
from lakelint.model.names import TableName, in_database
from lakelint.model.tables import Column, Dumped, MigratedTable
from lakelint.sql.lexer import TokenKind, blanked
from lakelint.sql.schemas import value_type

UNNAMED_SCHEMA = "default"  # What the settings call the schema that MySQL's files do not name.

Replay = Callable[[Revision, str, str], state.Database]  # Given a history and a dialect.

_PROVIDER = re.compile(r"""^provider\s*=\s*["'](\w+)""", re.M)
_DRIZZLE_DIALECTS = {"mysql": MYSQL, "singlestore": MYSQL, "sqlite": SQLITE, "turso": SQLITE}
_HINTS = re.compile(
    r"\b(?:(?P<sqlite>key\s+autoincrement\b|pragma\s+\w+\s*=|without\s+rowid\b)"
    r"|(?P<mysql>(?:null|key|int|unsigned)\s+auto_increment\b|engine\s*=\s*innodb\b"
    r"|default\s+charset\b|tinyint\(|modify\s+column\b|delimiter\s+[$/;|])"
    r"|(?P<postgres>(?:bigserial|serial\s+primary|jsonb|timestamptz|bytea|plpgsql|time\s+zone"
    r"|create\s+(?:extension|type))\b|(?:as|do)\s+\$\w*\$))",
    re.I,
)


def jobs_by_file(revision: Revision, root: str, replayed: Replay) -> dict[str, list[Job]]:
    """A dump beside migrations describes the same database, and adds the tables that they lack."""
    roots = histories(revision)
    if is_dump(root):
        owner = next((each for each in roots if is_beside(root, each)), root)
        other = owner if owner != root else None
    else:
        owner, other = root, next((each for each in roots if is_beside(each, root)), None)
    options = options_of(revision, owner)
    if options.get("loaded") is False:
        return {}
    dialect = dialect_of(revision, owner)
    database = replayed(revision, root, dialect)
    tables, doubts = list(database.tables.values()), database.doubts
    dump = None
    if other is not None and is_dump(root):
        migrated = replayed(revision, other, dialect)
        tables = [
            t for t in tables if t.key not in migrated.tables and t.key not in migrated.dropped
        ]
    elif other is not None:
        dump = replayed(revision, other, dialect)
        dumped = dump.tables.keys() - database.tables.keys()
        names = {name.lower() for _, name in dumped}
        doubts = [doubt for doubt in doubts if not (doubt.tables and doubt.tables <= names)]

    place = owner or "."
    schemas = {key.lower(): value for key, value in options.get("schemas", {}).items()}
    jobs = defaultdict(list)
    for each in tables:
        table = _table(each, place, dialect, schemas)
        if dump and other and not each.view:
            table.dumped = _in_dump(each, dump, Place(other))
        job = Job(
            table.label,
            table.at.path,
            tables=[table],
            role=Role.SUPPORT,
            database=JobDatabase(place),
        )
        if each.view:
            view = ViewSteps(each, each.view, database, lambda key: _names(key, place, schemas)[1])
            columns = view.columns()
            table.columns = [Column(c.name, c.at) for c in columns] if columns else None
            job.name = f"view {table.label}"
            job.steps, table.relation = view.steps(), RESULT
        jobs[job.path].append(job)
    diagnostics: dict[str, list[Diagnostic]] = defaultdict(list)
    drops = defaultdict(list)
    for doubt in doubts:
        at, reason = doubt.at, doubt.reason
        subject = f"{at.path} {len(diagnostics[at.path])} {reason}"
        diagnostics[at.path].append(Diagnostic(Code.NOT_ANALYSED, at, reason, subject))
    for key, at in database.dropped.items():
        if key not in database.tables and key[0] != state.TEMPORARY:
            drops[at.path].append((_names(key, place, schemas)[1], at))
    for path in {**diagnostics, **drops}:
        name = f"a statement of {path.removeprefix(f'{root}/')}"
        jobs[path].append(
            Job(name, path, diagnostics=diagnostics[path], database=JobDatabase(place, drops[path]))
        )
    return dict(jobs)


def dialect_of(revision: Revision, root: str) -> str:
    """The setting, the tool's own record, or else the first word that only one engine has."""
    if stated := options_of(revision, root).get("dialect"):
        return str(stated)
    history = histories(revision)[root]
    paths = history.paths
    if history.tool == DRIZZLE and not history.unread:
        named = revision.document(join(root, JOURNAL)).data.get("dialect")
        return _DRIZZLE_DIALECTS.get(str(named), POSTGRES)
    lock = revision.document(join(root, "migration_lock.toml")).text if root not in paths else ""
    if provider := _PROVIDER.search(lock):
        return provider[1] if provider[1] in (MYSQL, SQLITE) else POSTGRES
    has_backticks = False
    for path in paths:
        text = blanked(
            revision.document(path).text,
            TokenKind.COMMENT,
            TokenKind.STRING,
            placeholder=DOLLAR_QUOTE,  # It is a hint, and so may the code be that it quotes.
        )
        if hint := _HINTS.search(text):
            return hint.lastgroup or POSTGRES
        has_backticks = has_backticks or "`" in text
    return MYSQL if has_backticks else POSTGRES


def _names(key: state.Key, place: str, schemas: Mapping[str, str]) -> list[TableName]:
    schema, name = (part.lower() for part in key)
    seen_as = schemas.get(schema or UNNAMED_SCHEMA, "" if "${" in schema else schema)
    parts = (*filter(None, seen_as.lower().split(".")), name)
    return [TableName(parts), in_database(place, schema, name)]


def _table(
    table: state.ReplayedTable, place: str, dialect: str, schemas: Mapping[str, str]
) -> MigratedTable:
    schema = table.key[0] or UNNAMED_SCHEMA
    is_placed = schema.lower() in schemas
    example = f"migrations: [{{path: {place}, schemas: {{{schema}: SCHEMA}}}}]"
    columns = [_column(each, dialect, is_copied=is_placed) for each in table.columns.values()]
    return MigratedTable(
        ".".join(filter(None, table.key)),
        _names(table.key, place, schemas),
        table.at,
        columns=columns if table.is_known else None,
        internal=True,
        sql_name=table.key[1],
        database=place,
        dropped=sorted(table.dropped.items()),
        copy_setting="" if is_placed else example,
        is_case_sensitive=dialect == POSTGRES,
    )


def _in_dump(table: state.ReplayedTable, dump: state.Database, whole: Place) -> Dumped | None:
    """What the dump says of a table; None if it is not known."""
    if (found := dump.tables.get(table.key)) is None:
        return Dumped(whole, []) if dump.tables and not dump.doubts else None
    columns = [_column(each, dump.dialect, is_copied=True) for each in found.columns.values()]
    return Dumped(found.at, columns) if found.is_known else None


def _column(column: state.ReplayedColumn, dialect: str, *, is_copied: bool) -> Column:
    type = column.spelling(dialect)
    # A loader chooses its own types, and SQLite stores any value in any column.
    family = "" if is_copied or dialect == SQLITE else value_type(type).family
    return Column(column.name, column.at, type, column.required, stored_as=family)
