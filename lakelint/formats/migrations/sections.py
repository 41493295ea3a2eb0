"""Which parts of a file run when migrating forward, by the comments that each tool reads."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.formats.migrations import tools
from lakelint.formats.migrations.tools import NUMBERED_NAME, Tool


class Section(NamedTuple):
    start: int
    end: int
    may_be_skipped: bool = False  # The tool may pass over it, or over its errors.
    is_repeatable: bool = False  # It runs again after each edit.
    changeset: str = ""  # Liquibase's `author:id`.


class _Markers(NamedTuple):
    """Patterns for the start of a line."""

    tool: Tool
    sign: str  # Shows that the file is this tool's.
    up: str  # Empty if the file starts with its up section.
    down: str
    is_prose: bool = False  # Anyone may write it as a comment, so the file's name must fit too.


_MARKERS = (
    _Markers(tools.LIQUIBASE, r"-- *liquibase +formatted\b", "", ""),
    _Markers(
        tools.GOOSE, r"-- *\+goose +(up|down)\b", r"-- *\+goose +up\b", r"-- *\+goose +down\b"
    ),
    _Markers(
        tools.SQL_MIGRATE,
        r"-- \+migrate +(up|down)\b",
        r"-- \+migrate +up\b",
        r"-- \+migrate +down\b",
    ),
    _Markers(tools.DBMATE, r"-- *migrate:up\b", r"-- *migrate:up\b", r"-- *migrate:down\b"),
    _Markers(tools.TERN, r"---- (create above / drop below|tern:)", "", r"---- create above /"),
    _Markers(tools.ATLAS, r"-- atlas:txtar\b", r"-- migration\.sql --", r"-- \S+\.sql --"),
    _Markers(tools.ATLAS, r"-- atlas:checkpoint\b", "", ""),
    _Markers(tools.MYBATIS, r"-- *// *@undo\b", "", r"-- *// *@undo\b"),
    _Markers(tools.PLAY, r"(#|--)[ -]*!ups\b", r"(#|--)[ -]*!ups\b", r"(#|--)[ -]*!downs\b"),
    _Markers(
        tools.NODE_PG_MIGRATE,
        r"--[ -]*up +migration",
        r"--[ -]*up +migration",
        r"--[ -]*down +migration",
        is_prose=True,
    ),
    _Markers(
        tools.UNKNOWN_TOOL, r"--[ =-]*up[ =-]*$", r"--[ =-]*up[ =-]*$", r"--[ =-]*down[ =-]*$", True
    ),
)
_CHANGESET = r"-- *changeset +(?P<id>(?:\"[^\"\n]*\"|\S)+)"
_LIQUIBASE_ENGINES = {"postgres": "postgresql", "mysql": "mysql", "sqlite": "sqlite"}


def marked_tool(path: str, text: str) -> Tool | None:
    """The tool whose comments a file has."""
    markers = _markers(path, _plain(text))
    return markers.tool if markers else None


def is_checkpoint(text: str) -> bool:
    """Whether Atlas starts a new database from this file."""
    return any(_lines(r"-- atlas:checkpoint\b", _plain(text)))


def up_sections(path: str, text: str, dialect: str) -> list[Section]:
    text = _plain(text)
    markers = _markers(path, text)
    if markers and markers.tool is tools.LIQUIBASE:
        return list(_changesets(text, dialect))
    if not (markers and markers.down):
        return [Section(0, len(text))]
    sections = []
    start = None if markers.up else 0
    for line in _lines(f"(?P<up>{markers.up or '(?!)'})|{markers.down}", text):
        if start is not None:
            sections.append(Section(start, line.start()))
        start = line.end() if line["up"] else None
    return sections if start is None else [*sections, Section(start, len(text))]


def _plain(text: str) -> str:
    """The text with one kind of line end and of space. Every offset stays as it is."""
    return text.replace("\r", "\n").replace("\t", " ")


def _lines(start: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(f"^ *(?:{start}).*", text, re.I | re.M)


def _markers(path: str, text: str) -> _Markers | None:
    name = path.rpartition("/")[2].lower()
    may_have_prose = NUMBERED_NAME.fullmatch(name) and not {"up", "do"} & set(name.split("."))
    fitting = (each for each in _MARKERS if may_have_prose or not each.is_prose)
    return next((each for each in fitting if any(_lines(each.sign, text))), None)


def _changesets(text: str, dialect: str) -> Iterator[Section]:
    """Liquibase's sections. Its rollbacks are comments, so they need no care."""
    headers = list(_lines(_CHANGESET, text))
    ends = [*(header.start() for header in headers[1:]), len(text)]
    for header, end in zip(headers, ends, strict=False):
        written = re.findall(r"(?<!\S)(\w+): ?(\S+)", text[header.end("id") : header.end()])
        options = {key.lower(): value.strip('"') for key, value in written}
        flags = {f"{key}:{value.lower()}" for key, value in options.items()}
        if "ignore:true" in flags or not _is_for(dialect, options.get("dbms", "all")):
            continue
        start = header.end()
        may_be_skipped = (
            "failonerror:false" in flags
            or not options.keys().isdisjoint(("context", "contextfilter", "labels"))
            or any(_lines(r"-- *precondition", text[start:end]))
        )
        is_repeatable = not flags.isdisjoint(("runonchange:true", "runalways:true"))
        section = Section(start, end, may_be_skipped, is_repeatable, header["id"])
        for delimiter in _delimiter(options.get("enddelimiter", "")).finditer(text, start, end):
            yield section._replace(end=delimiter.start())
            section = section._replace(start=delimiter.end())
        yield section


def _is_for(dialect: str, dbms: str) -> bool:
    named, own = dbms.lower().split(","), _LIQUIBASE_ENGINES[dialect]
    if f"!{own}" in named:
        return False
    return own in named or "all" in named or all(each.startswith("!") for each in named)


def _delimiter(written: str) -> re.Pattern[str]:
    """What ends a statement of a changeset, besides a semicolon."""
    delimiter = written.replace("\\n", "").replace("\\", "")
    if delimiter in ("", ";"):
        return re.compile("(?!)")
    own_line = "^ *" if delimiter == "/" or delimiter.isalpha() else ""
    return re.compile(f"{own_line}{re.escape(delimiter)} *$", re.I | re.M)
