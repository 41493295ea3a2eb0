"""What the manifest promises, against the files that it names."""

from lakelint.checks.prints.invariants import (
    REGENERATE,
    Block,
    Problems,
    Subject,
    define,
    listing,
    show,
)
from lakelint.checks.prints.shapes.statistics import MEASUREMENTS
from lakelint.checks.rules import RuleSet

MISSING_ARTIFACT = define(
    "manifest.missing-artifact",
    "2.5",
    "The manifest lists a file that is not there",
    "Readers open what the manifest lists, and would find this table incomplete.",
    help="restore the file from git, or run `dbprint generate` to write or unlist it",
)
OUTSIDE = define(
    "manifest.path-outside-print",
    "2.5",
    "A path or link leaves the print",
    """A path that is absolute or has a .. segment, or a link out of the connection's folder, could
    make a reader open any file. It is not followed, so what it names was not checked.""",
    help="replace the path or link with the file itself, inside the print",
    mandatory=True,
)
MISPLACED = define(
    "manifest.path-fqn-mismatch",
    "1.3",
    "A table's name and path disagree",
    "A table's name is its path with dots for slashes, so that each gives the other.",
)


class ListedFile(Subject):
    """A file, with the manifest and the table's entry in it."""

    def __init__(self, file: Subject, manifest: Subject, entry: Subject) -> None:
        super().__init__(file.data, file.place)
        self.manifest = manifest
        self.entry = entry


statistics_rule = RuleSet[ListedFile](REGENERATE)
relationships_rule = RuleSet[ListedFile](REGENERATE)
diff_rule = RuleSet[ListedFile](REGENERATE)


def _names_its_table(file: ListedFile) -> Problems:
    """The table key of statistics.yaml and relationships.yaml is the manifest's name for it."""
    if file["table"] != file.entry.label:
        text = f"table is {show(file['table'])}, but the manifest has {show(file.entry.label)}"
        yield file.problem(text, "table", related=[(file.entry.place, "the manifest's entry")])


_WRONG_TABLE = statistics_rule(
    "manifest.table-fqn-mismatch", "A file names another table", section="2.5"
)(_names_its_table)
relationships_rule.also(_WRONG_TABLE)(_names_its_table)


@statistics_rule("manifest.columns-count-mismatch", "The manifest miscounts columns", section="2.5")
def columns_are_counted(file: ListedFile) -> Problems:
    """An entry's columns is the size of the table's columns map. A narrowed read that found no
    rows lists no columns, and is exempt."""
    count, stated = len(file["columns"]), file.entry["columns"]
    if count != stated and (count or "scope" not in file):
        text = f"the file has {count} columns, but the manifest says {stated}"
        yield file.problem(text, "columns", related=[(file.entry.at("columns"), "counted here")])


@statistics_rule(
    "manifest.profile-disabled-mismatch", "disabled disagrees with the profile", section="2.5"
)
def disabled_follows_the_profile(file: ListedFile) -> Problems:
    """disabled names exactly what the table's profile switches off. That profile is the
    connection's, with the blocks of the table's own entry in their place."""
    stated = file.get("disabled", ())
    switched_off, related = [], []
    for name in MEASUREMENTS:
        block, _, key = name.partition(".")
        owner = file.entry if block in file.entry.get("profile", {}) else file.manifest
        settings: Block = owner["profile"][block]
        is_off = not settings[key or "enabled"]
        switched_off += [name] if is_off else []
        if is_off != (name in stated):
            related.append((owner.at("profile", block), f"switched {'off' if is_off else 'on'}"))
    if related:
        text = f"disabled names {listing(stated)}, but the profile disables {listing(switched_off)}"
        yield file.problem(text, "disabled", related=related)


@diff_rule(
    "manifest.selectors-mismatch-diff", "The manifest's and diff's selectors differ", section="2.5"
)
def selectors_agree(file: ListedFile) -> Problems:
    """One run writes both copies, so they have the same patterns in the same order."""
    ours, theirs = file["target"]["selectors"], file.manifest["selectors"]
    for key in ("include", "exclude"):
        if ours.get(key) != theirs.get(key):
            here, there = (show(side[key]) if key in side else "absent" for side in (ours, theirs))
            text = f"selectors.{key} is {here}, but in the manifest it is {there}"
            related = [(file.manifest.at("selectors", key), "the manifest's selectors")]
            yield file.problem(text, "target", "selectors", key, related=related)
