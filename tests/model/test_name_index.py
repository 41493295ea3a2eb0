import random

from lakelint.graph.name_index import NameIndex
from lakelint.model.names import ANY, TableName, closeness


def test_it_finds_every_name_that_matches():
    draw = random.Random(0)

    def name(*more):
        parts = tuple(draw.choices(["a", "b", ANY, *more], k=draw.randint(1, 3)))
        return TableName(parts, draw.choice(["table", "path", "refs"]), "*" in parts)

    wanted, offered = [name("*") for _ in range(200)], [name() for _ in range(200)]
    readers, tables = (NameIndex((each, [each]) for each in side) for side in (wanted, offered))
    pairs = [(one, other) for one in wanted for other in offered if closeness(one, other)]
    assert len(pairs) > 1000
    for one, other in pairs:
        assert other in tables.like([one])
        assert one in readers.like([other])


def test_it_leaves_out_the_namesakes_of_other_projects():
    index = NameIndex((n, [TableName((f"project{n}", "orders"), "refs")]) for n in range(100))
    assert index.like([TableName(("project7", "orders"), "refs")]) == [7]
