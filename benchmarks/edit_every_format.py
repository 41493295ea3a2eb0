"""A repository with every format in it, and random edits that raise many different rules."""

import random
import re
from pathlib import Path

from tests.contracts.test_rules import RULES, example
from tests.formats.dashboards import test_superset as superset
from tests.formats.duckle import pipelines as duckle
from tests.formats.odcs.contracts import odcs, prop, table
from tests.prints.faults import FAULTS, files_with
from tests.prints.printing import SAMPLE

Files = dict[str, str]

_EXAMPLES = Path(__file__).parents[1] / "examples"
_TAGGED = "sources:\n  - name: crm\n    tables:\n      - name: people\n        columns:\n"
_CUBE = """\
cubes:
  - name: revenue
    sql_table: main.revenue
    dimensions:
      - {name: paid, sql: paid, type: number}
"""
_COLUMNS = [{"column_name": "status"}, {"column_name": "doubled", "expression": "amount * 2"}]
_BOARD = """\
dashboard_title: Board
uuid: e1
position:
  CHART-1: {type: CHART, meta: {uuid: c1}}
"""
_PERSON = [prop("id", "integer", required=True), prop("email", "string", classification="pii")]
_COPY = prop("contact", "string", transformSourceObjects=["people"], transformLogic="email")
_MORE = {
    "dbt/models/crm.yml": _TAGGED + "          - {name: email, meta: {pii: true}}\n",
    "dbt/models/people.sql": "select\n  id,\n  email,\n  {{ tidy('city') }} as city\n"
    "from {{ source('crm', 'people') }}\n",
    "dbt/models/people.yml": "models:\n  - name: people\n    access: public\n",
    "dbt/macros/tidy.sql": "{% macro tidy(name) %}\nlower({{ name }})\n{% endmacro %}\n",
    "cube/model/revenue.yml": _CUBE,
    **superset.dataset(table_name="stg_orders", schema="main", columns=_COLUMNS),
    **superset.chart({"groupby": ["status"], "metrics": ["total"], "x_axis": "doubled"}),
    "bi/dashboards/board.yaml": _BOARD,
    "odcs/people.odcs.yaml": odcs(table("people", *_PERSON), version="1.0.0"),
    "odcs/mailing.odcs.yaml": odcs(table("mailing", _COPY), id="mailing", version="1.0.0"),
    "duckle/pipelines/load.json": duckle.load(duckle.write("orders", duckle.COLUMNS)),
    "duckle/pipelines/large.json": duckle.pipeline(
        duckle.read("orders"), duckle.node("xf.filter", predicate="amt > 9"), duckle.write("large")
    ),
    "end-to-end/app/migrations/002_notes.up.sql": "alter table rides add column note text;\n",
    ".lakelint.yaml": "pii:\n  extra: [badge]\nseverity:\n  PII-002: warning\n",
}
# Each of these turns a file of some format into a faulty or a different one.
_REWRITES = [
    (r"add column note text", "drop column metres"),
    (r"add column note text", "alter column metres type text"),
    (r"\b(select|SELECT)\s", "select nope, "),
    (r"\b(select|SELECT)\s", "select *, "),
    (r"\b(select|SELECT)\s", "select {{ absent() }}, "),
    (r"ref\('\w+'\)", "ref('revenue')"),
    (r"\b(group by|GROUP BY) .*", ""),
    (r"(from \{\{.*)", r"\1 union all select 1"),
    (r"(from \{\{.*)", r"\1 where 1 = 2"),
    (r"\b(long|integer|int64|float64)\b", "string"),
    (r"required: true", "required: false"),
    (r"type: string\}", "type: string, required: true}"),
    (r"primary_key: .*", "primary_key: [status]"),
    (r"SUM\(amount\)", "SUM(nope)"),
    (r"sql: null", "sql: select * from main.revenue"),
    (r"metric_name: total", "metric_name: sum"),
    (r"dataset_uuid: d1", "dataset_uuid: d2"),
    (r",\n", ",,\n"),
    (r"\n\Z", "  # lakelint: ignore[PII-002] Reviewed.\n"),
    (r"\A", "\n\n"),
]


def starting_files() -> Files:
    paths = (p for folder in _EXAMPLES.iterdir() if folder.is_dir() for p in folder.rglob("*"))
    files = (p for p in paths if p.is_file() and "__pycache__" not in p.parts)
    return {p.relative_to(_EXAMPLES).as_posix(): p.read_text() for p in files} | SAMPLE | _MORE


def edited(files: Files, draw: random.Random) -> Files:
    """The files after one edit, which often has several parts."""
    files = dict(files)
    for edit in draw.choices(_EDITS, k=draw.randint(1, 4)):
        edit(files, draw)
    return files


def _break_the_print(files: Files, draw: random.Random) -> None:
    for path, text in files_with(draw.choice(list(FAULTS.values()))).items():
        if text is None:
            files.pop(path, None)
        elif isinstance(text, str):
            files[path] = text


def _add_a_rules_example(files: Files, draw: random.Random) -> None:
    failing = example(re.split(r"\n *(?:Fails|Fixed):\n", draw.choice(RULES).explanation)[1])
    by_path = {"orders.yaml": failing} if isinstance(failing, str) else failing
    files.update({f"rules/{path}": text for path, text in by_path.items()})


def _rewrite(files: Files, draw: random.Random) -> None:
    pattern, replacement = draw.choice(_REWRITES)
    if paths := [path for path in _not_of_prints(files) if re.search(pattern, files[path])]:
        path = draw.choice(paths)
        files[path] = re.sub(pattern, replacement, files[path], count=1)


def _replace_a_word(files: Files, draw: random.Random) -> None:
    path = _some_path(files, draw)
    if words := re.findall(r"\w+", files[path]):
        old, new = draw.choice(words), draw.choice([*words, "renamed"])
        files[path] = re.sub(rf"\b{old}\b", new, files[path], count=draw.randint(0, 1))


def _drop_a_line(files: Files, draw: random.Random) -> None:
    path = _some_path(files, draw)
    lines = files[path].split("\n")
    del lines[draw.randrange(len(lines))]
    files[path] = "\n".join(lines)


def _move_copy_or_delete(files: Files, draw: random.Random) -> None:
    path, action = _some_path(files, draw), draw.choice(["move", "copy", "delete"])
    folder, slash, name = path.rpartition("/")
    if action != "delete":
        files[f"{folder}{slash}more/{name}"] = files[path]
    if action != "copy":
        del files[path]


def _some_path(files: Files, draw: random.Random) -> str:
    """Each top folder is as likely as another, so that the large prints do not crowd them out."""
    top = draw.choice(sorted({path.partition("/")[0] for path in files}))
    return draw.choice(sorted(path for path in files if path.partition("/")[0] == top))


def _not_of_prints(files: Files) -> list[str]:
    return sorted(path for path in files if "prints/" not in path)


_EDITS = [
    *(_break_the_print, _add_a_rules_example, _move_copy_or_delete),
    *(_rewrite, _replace_a_word, _drop_a_line) * 2,
]
