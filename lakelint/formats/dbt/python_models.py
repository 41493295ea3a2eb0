"""What a Python model refers to, from its syntax tree. Nothing is run."""

import ast
import re
import warnings
from contextlib import suppress
from itertools import accumulate

from lakelint.documents import Fault, Place
from lakelint.formats.dbt.templates.references import Expansion, Reference
from lakelint.model.sql_text import Name


def read_python(source: str, path: str) -> tuple[Expansion, list[Name], list[Fault]]:
    """Also gives the words of its strings and attributes, which may name columns."""
    found = Expansion()
    starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def place(line: int | None) -> Place:
        return Place(path, offset=starts[min(line or 1, len(starts) - 1)])

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except SyntaxError as error:
        return found, [], [Fault(place(error.lineno), f"cannot parse the Python: {error.msg}")]
    except (ValueError, RecursionError) as error:
        return found, [], [Fault(Place(path), f"cannot parse the Python: {error}")]

    words: list[Name] = []
    not_code: set[ast.AST] = set()  # Docstrings, and the names of tables.
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr):
            not_code.add(node.value)
        if isinstance(node, ast.Call) and (method := _method_of_dbt(node.func)):
            not_code.update((node.func, *node.args))
            with suppress(ValueError, TypeError):
                _note_call(found, method, node, place(node.lineno).offset)
        elif node not in not_code and isinstance(node, (ast.Constant, ast.Attribute)):
            text = node.attr if isinstance(node, ast.Attribute) else node.value
            for word in re.findall(r"\w+", text) if isinstance(text, str) else ():
                words.append(Name(word, place(node.lineno)._replace(word=word)))
    return found, words, []


def _method_of_dbt(node: ast.expr) -> str:
    is_dbts = isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "dbt"
    return node.attr if is_dbts and isinstance(node, ast.Attribute) else ""


def _note_call(found: Expansion, method: str, call: ast.Call, offset: int) -> None:
    names = tuple(str(ast.literal_eval(argument)) for argument in call.args)
    named = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    if method == "config":
        found.config.update(named)
    elif (method, len(names)) in (("ref", 1), ("ref", 2), ("source", 2)):
        key, version = str(len(found.references)), named.get("v", named.get("version", ""))
        found.references[key] = Reference(method, names, str(version), offset)
        found.unavoidable.add(key)
