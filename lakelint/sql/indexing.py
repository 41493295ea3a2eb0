"""Turns the binder's notes on a job into its semantic index.

    select amount {% if is_incremental() %} + fee {% endif %} as total from orders

Each branch of a template is bound on its own, so the notes have `amount` and `total` twice. The
index has each once, since it goes by where they are written.
"""

import re
from collections.abc import Hashable, Iterable, Sequence

from lakelint.documents import Document, Documents, Place, Span
from lakelint.documents.node import Node
from lakelint.model.diagnostics import Code
from lakelint.model.doubts import Doubt
from lakelint.model.sql_text import Excerpt, Spot, Sql, place_of
from lakelint.model.traces import MacroCall, Trace, place_in
from lakelint.sql.index import Edge, Index, QueryResult, Reference, Resolution, Symbol
from lakelint.sql.relations import Declaration, Field, Origin, Relation, SymbolKind
from lakelint.sql.schemas import NO_TYPE, Presence, ValueType
from lakelint.sql.scope import Match, Scope
from lakelint.sql.usage import ANY_COLUMN, EdgeKind, How, Occurrence, Usage, Use, Word

COLUMNS_NOT_KNOWN = "the columns of the table that it is read from are not known"
A_MEMBER = "it is a member of a struct, and members have no symbols"
MAY_BE_NO_COLUMN = "no table is known to have it, but it may be a keyword or an unlisted column"

_FAULTS_OF_NAMES = (Code.UNKNOWN_COLUMN, Code.UNKNOWN_TABLE, Code.AMBIGUOUS_COLUMN)
_CALLED = re.compile(r"(?:\w+\s*\.\s*)?(\w+)").match
_DEFINED = re.compile(r"\W*\w+\s+(\w+)").match  # As in `{% macro name`.
_QUOTES = ('"', "`", "[")

# The symbols that a name may mean, each with the doubt about that.
_Meanings = dict[int, str]


def index_of(
    usage: Usage,
    outputs: Sequence[Relation],
    results: Sequence[tuple[Relation, bool]],
    documents: Documents,
    traces: Sequence[tuple[Sql, Trace]],
) -> Index:
    """Builds a job's index. `outputs` are the relations it writes; `traces` has its queries.

    `results` are what the queries give, each with whether it is a main query.
    """
    return _Indexer(usage, documents, traces).index(outputs, results)


class _Indexer:
    def __init__(
        self, usage: Usage, documents: Documents, traces: Sequence[tuple[Sql, Trace]]
    ) -> None:
        self._traces = {id(sql): (sql, trace) for sql, trace in traces}
        self._usage = usage
        self._documents = documents
        self._symbols: list[Symbol] = []
        self._ids: dict[Hashable, int] = {}
        self._declarations: list[Declaration] = []  # The declarations that have a symbol so far.
        self._references: dict[Hashable, Reference] = {}
        self._edges: dict[Edge, None] = {}
        self._merges: list[tuple[int, int]] = []
        self._bound: set[Hashable] = set()
        faults = (d for d in usage.diagnostics if d.proven and d.code in _FAULTS_OF_NAMES)
        self._faulty = {_identity(fault.at) for fault in faults if not fault.severity}

    def index(self, outputs: Sequence[Relation], results: Sequence[tuple[Relation, bool]]) -> Index:
        for declaration in self._usage.declarations:
            self._declared(declaration)
        meanings = [self._add(occurrence) for occurrence in self._usage.occurrences]
        for word in (word for names in self._usage.parsed_names for word in names):
            if _identity(word.at) not in self._bound:
                self._refer(word, {}, Doubt.NOT_BOUND, None)
        columns = list(map(self._of_columns, outputs))
        given = [QueryResult(each, self._of_columns(each), is_main) for each, is_main in results]
        held = self._held(meanings)
        for declaration in self._declarations:  # Linking one may add others to the list.
            self._link(declaration, meanings)
        for sql, trace in self._traces.values():
            for call in trace.calls:
                self._add_call(call, sql.at)
        references = sorted(self._references.values(), key=lambda reference: reference.at)
        usage = self._usage
        uses = [
            Use(origin, each.node, each.at, each.written, each.how)
            for each in usage.occurrences
            for origin in each.origins
        ]
        edges = list(self._edges)
        return Index(
            self._symbols,
            references,
            edges,
            columns,
            uses,
            usage.equalities,
            given,
            held,
            self._merges,
            [(self._locate(Word("*", s.at))[0], s) for s in usage.stars if place_of(s.at).word],
            [(self._ids[each], each.relation) for each in self._declarations if each.relation],
        )

    def _of_columns(self, relation: Relation) -> dict[str, list[int]]:
        return {field.name.lower(): self._of_field(field) for field in reversed(relation.columns())}

    def _held(self, meanings: Sequence[_Meanings]) -> frozenset[int]:
        in_values = {number for each in self._usage.declarations for number in each.reads}
        named = (s for n, found in enumerate(meanings) if n not in in_values for s in found)
        return frozenset(
            [*named, *(s for field in self._usage.held for s in self._of_field(field))]
        )

    def _add(self, occurrence: Occurrence) -> _Meanings:
        """Adds the references of one occurrence, and gives the symbols that its column may be."""
        meaning, scope = occurrence.meaning, occurrence.scope
        words = occurrence.parts or [Word(occurrence.written, occurrence.at)]
        self._bound.update(_identity(word.at) for word in words)
        position = meaning.part if isinstance(meaning, Match) else 0
        word = words[min(position, len(words) - 1)]
        if isinstance(meaning, Declaration):
            found, doubt = {self._declared(meaning): ""}, ""
        elif meaning is None and any(
            origin.doubt is Doubt.NOT_BOUND for origin in occurrence.origins
        ):
            # Most such words are keywords, and deserve no symbol.
            found, doubt = {}, Doubt.NOT_BOUND
        else:
            found, doubt = self._columns(word.text.lower(), occurrence.origins, meaning)
        is_guess = isinstance(meaning, Match) and not (meaning.owner or meaning.is_alias)
        aliases = (each.aliases for each in scope.outwards()) if scope and is_guess else ()
        yields = len(words) == 1 and any(word.text.lower() in each for each in aliases)
        self._refer(word, found, doubt, scope, yields_to_column=yields)
        for member in words[position + 1 :]:
            self._refer(member, {}, A_MEMBER, scope)
        if position and scope and (table := scope.declaration(words[position - 1].text.lower())):
            self._refer(words[position - 1], {self._declared(table): ""}, "", scope)
        for symbol, doubt in found.items() if occurrence.decides else ():
            self._edges[Edge(symbol, None, occurrence.decides or EdgeKind.FILTER, doubt)] = None
        return found

    def _add_call(self, call: MacroCall, template: Place) -> None:
        """Adds the reference of a call to a macro. `template` is where the calling SQL is."""
        if call.macro is None:
            return
        locate, (name, start) = self._documents.locate, call.macro
        named = _DEFINED(self._documents[start.path].text, start.offset)
        defined_at = locate(
            start._replace(word=named[1], offset=named.start(1)) if named else start
        )
        symbol = self._symbol(call.macro, SymbolKind.MACRO, name, NO_TYPE, defined_at, None)
        if template.keys or template.word:  # A YAML value or a setting has no offsets.
            at = written_at = locate(template)
        else:
            offset = call.site if call.written_in else call.offset
            at = written_at = self._locate_call(Place(template.path, offset=offset), call)
        if call.written_in:
            written_at = self._locate_call(place_in(call.written_in, call.offset), call)
        editable = not call.written_in and self._holds(at, call.name)
        reference = Reference(
            symbol, call.name, at, written_at, editable, Resolution.RESOLVED, "", False, None
        )
        self._references.setdefault((symbol, at, written_at), reference)

    def _locate_call(self, start: Place, call: MacroCall) -> Span:
        """The macro's name in a call, after any package. A dispatched call has only its start."""
        document = self._documents[start.path]
        called = _CALLED(document.text, start.offset)
        if called and called[1] == call.name:
            return document.locate(start._replace(word=call.name, offset=called.start(1)))
        return document.locate(start)

    def _columns(
        self, key: str, origins: Sequence[Origin], match: Match | None
    ) -> tuple[_Meanings, str]:
        """The columns that a name may mean, and the doubt to give if there is none."""
        fields = [] if not match else [match.field] if match.field else match.candidates
        explained = {(o.source, o.path[:1]) for field in fields for o in field.origins}
        guessed = [
            origin
            for origin in origins
            if origin.path[:1] == (key,) and (origin.source, (key,)) not in explained
        ]
        doubt = next((origin.doubt for origin in origins if origin.doubt), "")
        if match and match.lacking and not doubt:
            is_open = any(each.presence(key) is Presence.UNKNOWN for each in match.lacking)
            doubt = MAY_BE_NO_COLUMN if not is_open else "" if guessed else COLUMNS_NOT_KNOWN
        is_one = len(fields) == 1 and not guessed and bool(match and match.field)
        found = {
            s: "" if is_one else Doubt.AMBIGUOUS for field in fields for s in self._of_field(field)
        }
        found |= {self._of_source(o.source, key): o.doubt or doubt for o in guessed}
        return found, doubt or COLUMNS_NOT_KNOWN

    def _refer(
        self,
        word: Word,
        found: _Meanings,
        doubt: str,
        scope: Scope | None,
        *,
        yields_to_column: bool = False,
    ) -> None:
        """Adds a reference to each symbol in `found`; with none, one that gives the `doubt`."""
        at, editable = self._locate(word)
        written_at = self._in_macro(word.at) or at
        is_faulty = _identity(word.at) in self._faulty
        meanings: Iterable[tuple[int | None, str]] = found.items() or [(None, doubt)]
        for symbol, reason in meanings:
            resolution = Resolution.NOT_KNOWN if reason else Resolution.RESOLVED
            if is_faulty:
                resolution, reason = Resolution.MISSING, ""
            reference = Reference(
                symbol,
                word.text,
                at,
                written_at,
                editable,
                resolution,
                reason,
                self._is_quoted(word.at, at),
                scope,
                yields_to_column,
            )
            self._references.setdefault((symbol, word.text, at, written_at, resolution), reference)

    def _link(self, declaration: Declaration, meanings: Sequence[_Meanings]) -> None:
        """Adds the edges into a declared column, and notes whose name it takes."""
        target = self._ids[declaration]
        named_after: list[int] = []
        kind = EdgeKind.COPY if declaration.is_copy else EdgeKind.DERIVE
        edges = []
        copy_of: list[int] = []
        is_plain = False
        for number in declaration.reads:
            occurrence = self._usage.occurrences[number]
            if not isinstance(occurrence.meaning, Declaration):
                edges += [Edge(s, target, kind, doubt) for s, doubt in meanings[number].items()]
                edges += self._through_unknown_columns(occurrence, target)
                if occurrence.at is declaration.at and _names_column(occurrence):
                    named_after += meanings[number]
                if declaration.is_copy and _names_column(occurrence):
                    copy_of += meanings[number]
                    is_plain = occurrence.how is How.COPIED
        for field in declaration.copies:
            # An expression with no name has no symbol, so its edges start at the sources.
            is_copy = field.name or all(origin.copy for origin in field.origins)
            kind = EdgeKind.COPY if is_copy else EdgeKind.DERIVE
            edges += [Edge(symbol, target, kind) for symbol in self._of_field(field)]
            self._merges += [(symbol, target) for symbol in self._of_field(field)]
        if declaration.copies and declaration.copies[0].name:
            copy_of = [s for s in self._of_field(declaration.copies[0]) if s != target]
            is_plain = bool(copy_of)
        named_after += (s for field in declaration.named_after for s in self._of_field(field))
        self._edges.update({edge: None for edge in edges if edge.source != target})
        symbol = self._symbols[target]
        known = dict.fromkeys(s for s in (*symbol.named_after, *named_after) if s != target)
        self._symbols[target] = symbol._replace(
            named_after=tuple(known),
            copy_of=symbol.copy_of or tuple(copy_of),
            is_plain=symbol.is_plain or is_plain,
        )

    def _through_unknown_columns(self, occurrence: Occurrence, target: int) -> list[Edge]:
        """Edges straight from the sources, past a column of unknown name, which has no symbol."""
        match = occurrence.meaning
        if isinstance(match, Match) and not any(r.unknown for r in match.lacking):
            return []
        origins = (origin for origin in occurrence.origins if origin.path)
        return [
            Edge(self._of_source(o.source, o.path[0]), target, EdgeKind.DERIVE, o.doubt)
            for o in origins
        ]

    def _of_field(self, field: Field) -> list[int]:
        """A field's symbols. One that the job does not declare is a column of a source."""
        if field.declared:
            return [self._declared(field.declared)]
        if not field.name:  # Only its position tells which column it is.
            return [self._of_source(o.source, o.path[0]) for o in field.origins if o.path]
        key = field.name.lower()
        sources = {o.source: None for o in field.origins if o.path[:1] == (key,) and not o.doubt}
        return [self._of_source(source, field.name, field.type) for source in sources]

    def _of_source(self, source: int, name: str, type: ValueType = NO_TYPE) -> int:
        return self._symbol((source, name.lower()), SymbolKind.COLUMN, name, type, None, source)

    def _declared(self, declaration: Declaration) -> int:
        if declaration not in self._ids:
            kind, name, source = declaration.kind, declaration.name, declaration.source
            if source is None:
                at, editable = self._locate(Word(name, declaration.at))
                # One call of a macro may declare a name twice.
                identity: Hashable = (kind, name, at, editable or _offset(declaration.at))
                symbol = self._symbol(identity, kind, name, declaration.type, at, None)
                written_at = at if editable else self._spelled_in_macro(declaration)
                self._symbols[symbol] = self._symbols[symbol]._replace(written_at=written_at)
            else:
                symbol = self._symbol(source, kind, name, NO_TYPE, None, source)
            self._ids[declaration] = symbol
            self._declarations.append(declaration)
        return self._ids[declaration]

    def _symbol(
        self,
        identity: Hashable,
        kind: SymbolKind,
        name: str,
        type: ValueType,
        at: Span | None,
        source: int | None,
    ) -> int:
        number = self._ids.setdefault(identity, len(self._symbols))
        if number == len(self._symbols):
            self._symbols.append(Symbol(number, kind, name, type, at, source))
        return number

    def _locate(self, word: Word) -> tuple[Span, bool]:
        """Where a word is, and whether the file has exactly that word there."""
        place = place_of(word.at)
        document = self._documents[place.path]
        if _is_behind_namesake(word, place, document):
            place = place._replace(word=word.text, skip=place.skip + 1)
        span = document.locate(place)
        if not isinstance(word.at, Excerpt) and not place.word:  # It is a value, after its key.
            value = place._replace(word=word.text)
            if document.locate(value).line == span.line:
                place, span = value, document.locate(value)
        return span, place.word == word.text != ANY_COLUMN and self._holds(span, word.text)

    def _is_quoted(self, spot: Spot, at: Span) -> bool:
        """Whether a quote comes before a name: in its SQL, or else in its file, as in a test."""
        if isinstance(spot, Excerpt):
            return spot.sql.text.endswith(_QUOTES, 0, spot.start)
        return self._documents.of_span(at.path).line(at.line).endswith(('"', "`"), 0, at.column - 1)

    def _holds(self, span: Span, text: str) -> bool:
        return self._documents.text_at(span) == text

    def _spelled_in_macro(self, declaration: Declaration) -> Span | None:
        at = self._in_macro(declaration.at)
        return at if at and self._holds(at, declaration.name) else None

    def _in_macro(self, spot: Spot) -> Span | None:
        """Where a macro wrote a spot; None if no macro of the tree did."""
        if not isinstance(spot, Excerpt) or id(spot.sql) not in self._traces:
            return None
        if not (writer := self._traces[id(spot.sql)][1].writer(*spot)):
            return None
        place = writer[1]
        # A name may be cut from a longer word, as by `'orders__id'.split('__')`.
        start = self._documents.locate(place._replace(word=""))
        exact = start._replace(end_column=start.column + len(place.word))
        is_there = place.word and self._holds(exact, place.word)
        return exact if is_there else self._documents.locate(place)


def _is_behind_namesake(word: Word, place: Place, document: Document) -> bool:
    """Whether a word is in a value whose key is the same word, as in `name: name`."""
    if place.keys[-1:] != (word.text,) or place.word not in ("", word.text):
        return False
    return bool(place.word) or Node.of(document).below(place.keys).text == word.text


def _names_column(occurrence: Occurrence) -> bool:
    """Whether the last part of a name is the column, and not a member of a struct."""
    part = occurrence.meaning.part if isinstance(occurrence.meaning, Match) else 0
    return part + 1 >= len(occurrence.parts)


def _identity(spot: Spot) -> Hashable:
    return (id(spot.sql), spot.start) if isinstance(spot, Excerpt) else spot


def _offset(spot: Spot) -> int:
    """How far a spot is into the text that one tag of a template wrote."""
    return spot.start - spot.sql.piece_at(spot.start).start if isinstance(spot, Excerpt) else 0
