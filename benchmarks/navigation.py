"""Asks for hovers, definitions and references at random places, and checks the answers.

python -m benchmarks.navigation CLONE ...     real dbt projects, whose files are not changed
python -m benchmarks.navigation --models 1000   a hover beside an edit, on a generated project

The names to ask about are found without the index: a column by sqlglot's parse of an enabled model,
with its tags blanked, and a call by a pattern. It exits 1 after any internal error, or if
writing out a star changes a model.
"""

import argparse
import os
import random
import re
import statistics
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

import sqlglot
from sqlglot import exp

from benchmarks.make_dbt_project import write_project
from lakelint.errors import CannotRun
from lakelint.model.jinja import JINJA_TAG
from lakelint.navigation.column_hover import NOT_LISTED
from lakelint.navigation.definition import definition
from lakelint.navigation.hover import hover
from lakelint.navigation.references import references
from lakelint.navigation.rename_target import rename_target
from lakelint.navigation.stars import expand_star
from lakelint.report.hover import hover_markdown
from lakelint.workspace import Workspace

COLUMN, TABLE, MACRO = "column", "ref or source", "macro call"
UNLISTED = "none, as no file lists the column"
GENERATED_MODEL = "models/area_0/trips_0_0.sql"

_TABLE = re.compile(r"""\b(?:ref\(|source\(\s*['"]\w+['"]\s*,)\s*['"](\w+)['"]\s*\)""")
_CALL = re.compile(r"(?:\{\{-?|=|\bdo)\s*(?:\w+\.)?(\w+)\(")
_STAR = re.compile(r"(?i)(?:\bselect\s+|,\s*|\w\.)(\*)")
_MACRO = re.compile(r"\{%-?\s*macro\s+(\w+)")


def shown_hover(*place):
    found = hover(*place)
    return found and hover_markdown(found)


def target(*place):
    with suppress(CannotRun):
        return rename_target(*place)


def line_and_column(text, offset):
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def columns_in(text, dialect):
    """The offsets of the column names, if the SQL parses with a made-up name for each tag."""

    def blank(tag):
        is_value = tag[0].startswith("{{") and not re.match(r"\W*config\b", tag[0])
        return ("_" if is_value else " ") * len(tag[0])

    with suppress(sqlglot.errors.SqlglotError, RecursionError):
        tree = sqlglot.parse_one(JINJA_TAG.sub(blank, text), dialect or None)
        for name in (column.this for column in tree.find_all(exp.Column)):
            is_written = isinstance(name, exp.Identifier) and "start" in name.meta
            if is_written and "_____" not in name.name:
                yield name.meta["start"] + name.quoted, name.name


def calls_in(text, pattern):
    for tag in JINJA_TAG.finditer(text):
        for call in pattern.finditer(text, *tag.span()) if not tag[0].startswith("{#") else ():
            yield call.start(1), call[1]


class Trial:
    def __init__(self, folder, seed, *, verbose):
        self.workspace = Workspace.open(folder)
        self.random = random.Random(seed)
        self.counts, self.times, self.verbose = Counter(), defaultdict(list), verbose
        context = self.workspace.context()
        units = sorted({unit[:2] for unit in context.graph.catalog.outlines})
        own = [path for _, path in units if path[0] != "\0" and not path.endswith(".csv")]
        self.texts = {path: text for path in own if (text := context.documents[path].text)}
        self.macros = {name for text in self.texts.values() for name in _MACRO.findall(text)}
        self.workspace.check(with_base=False)  # As a server does when it starts.

    def ask(self, query, path, line, column, label=""):
        start = time.process_time()
        try:
            found = query(self.workspace.context(), path, line, column)
        except Exception:
            self.counts["internal errors"] += 1
            print(f"{path}:{line}:{column}\n{traceback.format_exc(limit=-4)}")
            return None
        if label:
            self.times[label].append(time.process_time() - start)
        return found

    def names(self, count):
        """Up to five names of each kind from a file, until there are enough columns."""
        models = [path for path in self.texts if path.endswith(".sql")]
        graph = self.workspace.context().graph
        for path in self.random.sample(models, len(models)):
            text, jobs = self.texts[path], graph.catalog.in_file(path)
            is_model = any(job.tables for job in jobs)
            kinds = {
                COLUMN: columns_in(text, graph.dialect(jobs[0]).name) if is_model else (),
                TABLE: calls_in(text, _TABLE),
                MACRO: (call for call in calls_in(text, _CALL) if call[1] in self.macros),
            }
            for kind, found in kinds.items():
                names = list(found)
                for offset, name in self.random.sample(names, min(len(names), 5)):
                    offset += self.random.randrange(len(name) + 1)
                    self.judge(kind, name, path, *line_and_column(text, offset))
            if self.counts[COLUMN, "asked"] >= count:
                return

    def judge(self, kind, name, *place):
        self.note(kind, "asked", True, place)
        self.note(kind, "hover", self.ask(shown_hover, *place, "hover"), place)
        found = self.ask(definition, *place, "definition") or []
        others = [span for span in found if not _has(span, place)]
        self.note(kind, "definition", found, place)
        self.counts[kind, "definition elsewhere"] += bool(others)
        if not found:
            parts = getattr(self.ask(hover, *place), "parts", ())
            is_unlisted = any(getattr(part, "doubt", "") == NOT_LISTED for part in parts)
            self.counts[kind, UNLISTED] += is_unlisted
            return
        documents, first = self.workspace.context().documents, found[0]
        is_file = first.column == first.end_column
        text = Path(first.path).stem if is_file else documents.text_at(first)
        self.note(kind, "holds the name", name.lower() == text.lower(), place)
        # A model's file has no name to ask at.
        back = self.ask(references, *(place if is_file else first[:3]), "references") or []
        self.note(kind, "leads back", any(_has(span, place) for span in back), place)

    def note(self, kind, question, answer, place):
        self.counts[kind, question] += bool(answer)
        if self.verbose and not answer:
            print(f"no {question}, {kind}: {':'.join(map(str, place))}")

    def anywhere(self, count, *, half_typed):
        """Every query at ten places of a file, which may be cut short or have a gap."""
        for path in self.random.choices(list(self.texts), k=count // 10):
            text = self.texts[path]
            around = self.random.randrange(len(text))
            if half_typed:
                gap = self.random.choice((1, 5, 40, len(text)))
                self.workspace.edit(path, text := text[:around] + text[around + gap :])
            stars = [star.start() for star in re.finditer(r"\*", text)][:2]
            near = (around - self.random.randrange(300) for _ in range(10 - len(stars)))
            for offset in (*stars, *near):
                place = path, *line_and_column(text, max(offset, 0))
                for query in (shown_hover, definition, references, target, expand_star):
                    self.ask(query, *place)
                self.counts["half-typed places" if half_typed else "other places"] += 1
            if half_typed:
                self.workspace.revert(path)

    def stars(self, count):
        """Writes out a star, which must change no column, no column's logic and no fault."""
        stars = [(p, s.start(1)) for p, text in self.texts.items() for s in _STAR.finditer(text)]
        stars = [star for star in stars if star[0].endswith(".sql")]
        for path, offset in self.random.sample(stars, min(len(stars), count)):
            place = path, *line_and_column(self.texts[path], offset)
            self.counts["stars"] += 1
            if not (edit := self.ask(expand_star, *place)):
                continue
            document, before = self.workspace.context().documents[path], self.compiled(path)
            start = document.line_start(edit.span.line) + edit.span.column - 1
            end = document.line_start(edit.end_line) + edit.span.end_column - 1
            self.workspace.edit(path, document.text[:start] + edit.text + document.text[end:])
            self.counts["written out"] += 1
            if self.compiled(path) != before:
                self.counts["of those changed the model"] += 1
                print(f"changed by writing out the star: {':'.join(map(str, place))}")
            self.workspace.revert(path)

    def compiled(self, path):
        graph = self.workspace.context().graph
        jobs = [graph.compiled(job) for job in graph.catalog.in_file(path)]
        return [{(each.code, each.subject) for each in job.diagnostics} for job in jobs], [
            (key, column.type, output.fingerprint(key), output.schema.others)
            for job in jobs
            for output in job.outputs
            for key, column in output.schema.columns.items()
        ]

    def report(self):
        counts = self.counts
        for kind in (COLUMN, TABLE, MACRO):
            asked, defined = counts[kind, "asked"], counts[kind, "definition"]
            shares = [
                f"{question} {counts[kind, question] / max(whole, 1):.1%}"
                for question, whole in [
                    *(
                        (each, asked)
                        for each in ("hover", "definition", "definition elsewhere", UNLISTED)
                    ),
                    *((each, defined) for each in ("holds the name", "leads back")),
                ]
            ]
            print(f"  {kind}, {asked} asked: {', '.join(shares)}")
        for label, times in self.times.items():
            print(f"  {label}: {_spread(times)}")
        labels = ["stars", "written out", "of those changed the model"]
        labels += ["other places", "half-typed places", "internal errors"]
        print("  " + ", ".join(f"{counts[label]} {label}" for label in labels), flush=True)


def _has(span, place):
    return span[:2] == place[:2] and span.column <= place[2] <= span.end_column


def _spread(times):
    slowest = sorted(times)[len(times) * 99 // 100]
    return (
        f"median {statistics.median(times) * 1000:.1f} ms, slowest in 100 {slowest * 1000:.0f} ms"
    )


def beside_an_edit(models):
    """Each hover is the first after an edit, so it finds no index made."""
    with tempfile.TemporaryDirectory() as folder:
        write_project(folder, models)
        workspace = Workspace.open(folder, base="HEAD", use_cache=False)
        workspace.check(with_base=False)
        text, times = Path(folder, GENERATED_MODEL).read_text(), defaultdict(list)
        offsets = [offset for offset, _ in (*columns_in(text, ""), *calls_in(text, _TABLE))]
        for number in range(100):
            start = time.process_time()
            workspace.edit(GENERATED_MODEL, f"{text}\n-- {number}")
            workspace.check(paths=[GENERATED_MODEL])
            edited = time.process_time()
            place = line_and_column(text, offsets[number % len(offsets)])
            assert shown_hover(workspace.context(), GENERATED_MODEL, *place)
            times["hover"].append(time.process_time() - edited)
            times["edit"].append(edited - start)
    for label, each in times.items():
        print(f"{models} models, {label}: {_spread(each)}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", nargs="*", metavar="CLONE")
    parser.add_argument("--models", type=int)
    parser.add_argument("--places", type=int, default=1000, help="of each sort, in each clone")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="list the places with no answer")
    options = parser.parse_args()
    os.environ["LAKELINT_DEBUG"] = "1"
    if options.models:
        beside_an_edit(options.models)
    errors = 0
    for clone in options.clones:
        print(clone, flush=True)
        trial = Trial(clone, options.seed, verbose=options.verbose)
        trial.names(options.places)
        trial.stars(options.places // 5)
        trial.anywhere(options.places, half_typed=False)
        trial.anywhere(options.places, half_typed=True)
        trial.report()
        trial.workspace.save()
        errors += trial.counts["internal errors"] + trial.counts["of those changed the model"]
    raise SystemExit(bool(errors))


if __name__ == "__main__":
    main()
