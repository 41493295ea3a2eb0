"""The two things asked of ddl.sql. Its SQL is the database's own, and is not parsed."""

from lakelint.checks.prints.invariants import WARNING, define
from lakelint.checks.rules import UNREADABLE, Problem, RuleProblems
from lakelint.documents import Document, Place
from lakelint.findings import Edit

EMPTY = define(
    "ddl.empty-file",
    "2.1",
    "ddl.sql is empty",
    "The file holds the statement that creates the object, and has nothing but white space.",
)
UNTERMINATED = define(
    "ddl.missing-trailing-newline",
    "2.1.3",
    "ddl.sql does not end in a newline",
    "The producer ends the file with one, so the next run would show a change that is none.",
    WARNING,
    "add the newline, or run with --fix",
)


def judge_ddl(document: Document) -> RuleProblems:
    text = document.text
    if document.read_fault:
        yield UNREADABLE._replace(section="2.1"), Problem(*document.read_fault)
    elif not text.strip():
        yield EMPTY, Problem(document.place, "ddl.sql holds no statement")
    elif not text.endswith("\n"):
        ending = "\r\n" if "\r\n" in text and not text.endswith("\r") else "\n"
        at = Place(document.path, offset=len(text) - 1)
        fix = (Edit(len(text), len(text), ending),)
        yield UNTERMINATED, Problem(at, "ddl.sql does not end in a newline", fix=fix)
