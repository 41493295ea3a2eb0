"""A changed option is a logic change. Layout, labels and secrets are not."""

import pytest

from tests.breaking.scenario import judge
from tests.formats.duckle.pipelines import COLUMNS, load, node, pipeline, read, write

ROWS = [("rows", None)]
SUM = {"column": "amt", "func": "sum", "output": "total"}


def logic(component, before, after):
    def using(properties):
        ports = {"lookup": read("rates")} if "leftKey" in properties else {}
        chain = read("orders"), node(component, **properties), write("result")
        return {"use.json": pipeline(*chain, **ports)}

    base = {"orders.json": load(write("orders", COLUMNS))} | using(before)
    return judge(base, using(before | after)).logic


def python(expr):
    return {"predicate": {"mode": "python", "expr": expr}}


@pytest.mark.parametrize(
    ("component", "before", "after", "expected"),
    [
        ("xf.num.round", {"column": "amt", "argument": 1}, {"argument": 2}, [("values", "amt")]),
        ("xf.topn", {"count": 1}, {"count": 2}, ROWS),
        ("xf.sort", {"orderBy": "amt"}, {"orderBy": "amt desc"}, ROWS),
        ("xf.join", {"leftKey": "id", "rightKey": "id"}, {"joinType": "left"}, ROWS),
        ("xf.filter", python("amt > 1"), python("amt > 2"), ROWS),
        ("xf.filter", python("amt > 1"), python("(amt>1)"), []),
        ("xf.filter", {"predicate": "amt > 1"}, {"predicate": "AMT>1"}, []),
        ("code.python", {"code": "return 1 + n"}, {"code": "return 1 - n"}, ROWS),
        ("xf.groupby", {"aggregations": [SUM]}, {"aggregations": [SUM | {"func": "max"}]},
         [("values", "total")]),
        ("xf.groupby", {"aggregations": [SUM]}, {"aggregations": [SUM, {"func": "count"}]}, []),
        ("xf.groupby", {"aggregations": [SUM]}, {"groupKeys": ["id"]}, ROWS),
        ("xf.ai.embed", {"apiKey": "a"}, {"apiKey": "b", "batchSize": 2}, []),
        ("ctl.log", {"message": "a"}, {"message": "b"}, []),
    ],
)  # fmt: skip
def test_options(component, before, after, expected):
    assert [(each.kind, each.column) for each in logic(component, before, after)] == expected


def test_a_salt_is_compared_and_never_shown():
    (change,) = logic("qa.mask", {"column": "note", "salt": "hunter1"}, {"salt": "hunter2"})
    assert "hunter" not in repr(change)
