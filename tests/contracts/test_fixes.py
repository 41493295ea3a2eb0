import copy
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from lakelint.selection.fixes import plan_fixes
from tests.contracts.linting import contract, lint
from tests.memory_tree import MemoryTree

KEY = "primary_key: [order_id]\n"
DERIVE = "transformations: [{derive: {field: due, sql: total}}]\n"
CSV = "source:\n  type: landing\n  format: csv\n  options:"


def fixed(text):
    plans = list(plan_fixes(MemoryTree({"orders.yaml": text}), lint(text)))
    return plans[0].rewrite.after.decode() if plans else text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (KEY + "natural_key: [order_id]\ntier: ref\n", KEY + "tier: ref\n"),
        (KEY + "natural_key: ['order_id']  # Old.\n", KEY + "# Old.\n"),
        ("natural_key:\n  # Why.\n  - order_id\n\n# Key.\n" + KEY, "# Why.\n\n# Key.\n" + KEY),
        ("natural_key:\n- a\n- b\nprimary_key: [b, a]\n", "primary_key: [b, a]\n"),
        ("primary_key: &k [a]\nnatural_key: *k\n", "primary_key: &k [a]\n"),
        (
            DERIVE + "quality:\n  row_rules:\n    - {name: pre, phase: 'pre', sql: due}  # pre\n",
            DERIVE + "quality:\n  row_rules:\n    - {name: pre, phase: 'post', sql: due}  # pre\n",
        ),
        (
            CSV + '\n    header: "true"  # a\n    recursiveFileLookup: "true"  # b\n    sep: "#"\n',
            CSV + "\n    has_header: true  # a\n    engine_options:\n"
            '      recursiveFileLookup: "true"  # b\n    delimiter: "#"\n',
        ),
        (
            CSV + "\n    inferSchema: true\n    encoding: utf8\n    multiLine: true\n",
            CSV + "\n    encoding: utf8\n    engine_options:\n"
            "      inferSchema: true\n      multiLine: true\n",
        ),
        (
            CSV + "\n    engine_options:\n        a: 1\n    mergeSchema: true\n",
            CSV + "\n    engine_options:\n        mergeSchema: true\n        a: 1\n",
        ),
        (
            CSV + "\n    # Infer.\n    inferSchema: true  # Slow.\n    # Text.\n"
            "    encoding: utf8\n"
            "    # Merge,\n    # always.\n    mergeSchema: true  # Drift.\n    # Last.\n",
            CSV + "\n    # Text.\n    encoding: utf8\n    engine_options:\n"
            "      # Infer.\n      inferSchema: true  # Slow.\n"
            "      # Merge,\n      # always.\n      mergeSchema: true  # Drift.\n    # Last.\n",
        ),
        (
            CSV + "\n    # Merge.\n    mergeSchema: true\n    # Spark.\n    engine_options:\n"
            "      # A.\n      a: 1\n",
            CSV + "\n    # Spark.\n    engine_options:\n      # Merge.\n      mergeSchema: true\n"
            "      # A.\n      a: 1\n",
        ),
        (
            CSV + "\n    engine_options: {a: 1}\n    # Merge.\n    mergeSchema: true  # Drift.\n"
            "    encoding: utf8\n",
            CSV + "\n    # Merge.\n    # Drift.\n    engine_options: {mergeSchema: true, a: 1}\n"
            "    encoding: utf8\n",
        ),
        (
            CSV + "\n    encoding: |-\n      # utf8\n    # Only.\n    mergeSchema: true",
            CSV + "\n    encoding: |-\n      # utf8\n    engine_options:\n      # Only.\n"
            "      mergeSchema: true",
        ),
        (
            CSV + " {header: no, inferSchema: true, encoding: utf8}\n",
            CSV + " {has_header: false, engine_options: {inferSchema: true}, encoding: utf8}\n",
        ),
        (
            CSV + " {engine_options: {}, inferSchema: true, mergeSchema: true}\n",
            CSV + " {engine_options: {inferSchema: true, mergeSchema: true}}\n",
        ),
    ],
)
def test_a_fix_keeps_comments_quoting_and_line_ends(before, after, line_end):
    before, after = (contract(body).replace("\n", line_end) for body in (before, after))
    assert fixed(before) == after
    assert lint(after) == []


@pytest.mark.parametrize(
    "body",
    [
        "natural_key: [order_id]",
        KEY + "natural_key: [total]",
        "natural_key: &k [a]\nprimary_key: *k",
        KEY + "natural_key: [total]\nnatural_key: [order_id]",
        DERIVE + "x-early: &early {phase: pre}\n"
        "quality: {row_rules: [{<<: *early, name: a, sql: due}, {<<: *early, name: b, sql: b}]}",
        "x-csv: &csv\n  sep: ';'\n" + CSV + " *csv",
        CSV + " &csv\n    inferSchema: true\nmetadata: *csv",
        CSV + "\n    sep: ';'\n    delimiter: ','",
        CSV + "\n    sep: ';'\n    separator: ','",
        CSV + "\n    escape: a\n    engine_options: {escape: b}",
        CSV + " {\n    # Infer.\n    inferSchema: true,\n    encoding: utf8, mergeSchema: true}",
        CSV + " {inferSchema: true,  # Slow.\n    encoding: utf8, mergeSchema: true}",
        "source: {type: landing, options: {header: true}}",
    ],
)
def test_nothing_is_changed_where_it_is_shared_or_takes_judgement(body):
    found = lint(contract(body))
    assert found
    assert not any(finding.fix for finding in found)


OPTIONS = {"header": "true", "sep": "|", "inferSchema": True, "escape": "\\", "encoding": "utf8"}


@st.composite
def contracts(draw):
    """A contract with something for each fix to do, and what it should become."""
    chosen = draw(st.lists(st.sampled_from([*OPTIONS, "engine_options"]), unique=True))
    options = {key: OPTIONS.get(key, {"mode": "strict"}) for key in chosen}
    key = draw(st.lists(st.sampled_from(["order_id", "total", "a, b"]), min_size=1, unique=True))
    rules = [{"name": name, "phase": "pre", "sql": f"{name} > 0"} for name in ("total", "due")]
    data = yaml.safe_load(contract(DERIVE)) | {
        "primary_key": key,
        "natural_key": key[::-1],
        "source": {"type": "landing", "format": "csv", "options": options},
        "quality": {"row_rules": rules},
    }
    before = dict(draw(st.permutations(list(data.items()))))
    after = copy.deepcopy(before)
    del after["natural_key"]
    after["quality"]["row_rules"][1]["phase"] = "post"
    options = after["source"]["options"]
    for name in {"inferSchema", "escape"} & set(options):
        options.setdefault("engine_options", {})[name] = options.pop(name)
    if options.pop("header", None):
        options["has_header"] = True
    if "sep" in options:
        options["delimiter"] = options.pop("sep")
    return before, after


@st.composite
def writers(draw):
    indent = draw(st.sampled_from([2, 4]))
    if draw(st.booleans()):
        return lambda data: json.dumps(data, indent=indent if indent == 2 else None)
    flow = draw(st.sampled_from([True, False, None]))
    return lambda data: yaml.dump(data, default_flow_style=flow, indent=indent, sort_keys=False)


@given(contracts(), writers())
def test_a_fix_changes_only_the_keys_it_names_and_settles(pair, write):
    before, after = pair
    text = fixed(write(before))
    assert yaml.safe_load(text) == after
    assert lint(text) == []
