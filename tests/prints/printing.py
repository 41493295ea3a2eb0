"""The sample print, which conforms, and a short way to name and change its keys.

An address is a nickname followed by keys, as in `total/range/min`.
"""

from pathlib import Path

import yaml

from lakelint.checks.context import Context
from lakelint.checks.prints import run
from lakelint.documents import Documents
from tests.memory_tree import MemoryTree
from tests.prints.mutations import dump, follow

_FOLDER = Path(__file__).parent / "sample"
SAMPLE = {
    path.relative_to(_FOLDER).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted(_FOLDER.rglob("*"))
    if path.is_file()
}
ROOT = "prints/seeds"
TABLES = f"{ROOT}/seeds/main"
MANIFEST = f"{ROOT}/manifest.yaml"
DROP = object()

_FILES = {
    "": "statistics.yaml",
    ".edges": "relationships.yaml",
    ".notes": "statistics.annotations.yaml",
    ".verdicts": "relationships.annotations.yaml",
}
_NICKNAMES = {
    "manifest": (MANIFEST, ()),
    "diff": (f"{ROOT}/diff.yaml", ()),
    "events": (f"{ROOT}/diff.yaml", ("changes",)),
    "outgoing": (f"{TABLES}/orders/relationships.yaml", ("refers_to", 0)),
    "incoming": (f"{TABLES}/growers/relationships.yaml", ("referenced_by", 0)),
}
for _table in ("open_orders", "visits", "growers", "orders"):
    _NICKNAMES[f"{_table}.entry"] = MANIFEST, ("tables", f"seeds.main.{_table}")
    for _suffix, _name in _FILES.items():
        _NICKNAMES[_table + _suffix] = f"{TABLES}/{_table}/{_name}", ()
    # A column goes by its name. Where two have the same, the one in orders wins.
    _path = f"{TABLES}/{_table}/statistics.yaml"
    for _column in yaml.safe_load(SAMPLE[_path])["columns"]:
        _NICKNAMES[_column] = _path, ("columns", _column)


def resolve(address):
    """The file and the keys."""
    nickname, *steps = address.split("/")
    path, keys = _NICKNAMES[nickname]
    return path, (*keys, *(int(step) if step.isdigit() else step for step in steps))


def edited(edits, files=SAMPLE):
    """The files with a value, or DROP, at each address."""
    files = dict(files)
    for address, value in edits.items():
        path, keys = resolve(address)
        data = yaml.load(files[path], yaml.CSafeLoader)
        parent = follow(data, keys[:-1])
        if value is DROP:
            del parent[keys[-1]]
        elif keys[-1] == len(parent):
            parent.append(value)
        else:
            parent[keys[-1]] = value
        files[path] = dump(data)
    return files


def position(files, address):
    """The file, line and column of an address, by PyYAML's own composer."""
    path, keys = resolve(address)
    start = node = yaml.compose(files[path], yaml.CSafeLoader)
    for key in keys:
        if isinstance(key, int):
            start = node = node.value[key]
        else:
            start, node = next(pair for pair in node.value if pair[0].value == key)
    return path, start.start_mark.line + 1, start.start_mark.column + 1


def lint(files, scope=("",)):
    tree = MemoryTree({path: text for path, text in files.items() if text is not None})
    found = run(Context(Documents(tree), scope)).findings
    return sorted(found, key=lambda finding: (finding.span, finding.rule, finding.message))


def codes(files, scope=("",)):
    return [finding.rule for finding in lint(files, scope)]
