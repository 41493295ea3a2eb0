"""relationships.annotations.yaml: verdicts and claims on a table's outgoing edges."""

from functools import partial

from lakelint.checks.prints.annotations.claims import evaluate_on_edge, judge_claims
from lakelint.checks.prints.invariants import REGENERATE, WARNING, Block, Problems, Subject
from lakelint.checks.prints.relationships.edges import Address, address_of, describe
from lakelint.checks.prints.relationships.entries import COMPOSITE_PATH, paths_are_on_one_column
from lakelint.checks.rules import RuleProblems, RuleSet, SkipRule
from lakelint.documents import Place


class EdgeNote(Subject):
    def __init__(self, data: Block, place: Place, edges: dict[Address | None, Subject]) -> None:
        super().__init__(data, place)
        self._address = address_of(data, "refers_to")
        self._edges = edges
        self.label = describe(self._address, "refers_to")

    @property
    def edge(self) -> Subject | None:
        """The measured edge that it is about."""
        if self._address not in self._edges and None in self._edges:
            raise SkipRule  # An invalid entry may be the one.
        return self._edges.get(self._address)


note_rule = RuleSet[EdgeNote](REGENERATE)
note_rule.also(COMPOSITE_PATH)(paths_are_on_one_column)


@note_rule(
    "annotations.unknown-edge",
    "A verdict names no edge",
    WARNING,
    section="2.7.2",
    on="verdict",
    help="correct the columns and target, or remove the verdict if the edge is gone",
)
def verdicts_are_on_edges(note: EdgeNote) -> Problems:
    """The table's refers_to has no edge with these columns, in this order, and this target. An
    entry with no verdict adds an edge, and needs no counterpart."""
    if note.edge is None:
        yield note.problem("the verdict is on an edge that refers_to does not have", "verdict")


@note_rule(
    "annotations.verdict-on-declared-edge",
    "A verdict rejects a declared key",
    WARNING,
    section="2.7.2",
    on="verdict",
    help="remove the verdict, or drop the foreign key in the database",
)
def verdicts_are_on_guesses(note: EdgeNote) -> Problems:
    """A verdict can correct a guess, but a declared key is a fact, so readers ignore it."""
    if note.edge and note.edge["detection"] == "declared":
        related = [(note.edge.at("detection"), "declared in the database")]
        yield note.problem("the verdict is on a declared edge", "verdict", related=related)


def judge_edge_notes(notes: Subject, relationships: Subject) -> RuleProblems:
    edges = {
        address_of(entry, "refers_to"): Subject(entry, relationships.at("refers_to", index))
        for index, entry in enumerate(relationships["refers_to"])
    }
    for index, entry in enumerate(notes["refers_to"]):
        note = EdgeNote(entry, notes.at("refers_to", index), edges)
        yield from note_rule.problems(note)
        edge = note.edge or Subject({}, relationships.place)
        yield from judge_claims(note, edge.place, partial(evaluate_on_edge, edge.data))
