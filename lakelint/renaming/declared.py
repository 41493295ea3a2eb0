"""Edits for formats in which one word both reads a column and declares a name.

dimension: amt {}                  LookML: it gets `sql: ${TABLE}.amount ;;`
dimensions: [{name: amt}]          a dbt semantic model: it gets `expr: amount`
model: {fields: [{name: amt}]}     an OLC contract: a `rename` step feeds the new name
"""

import re
from collections.abc import Iterator

from lakelint.documents.node import Node
from lakelint.model.jobs import Job
from lakelint.model.steps import Read, Transform
from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.spelling import NameChange

_LOOKML_FIELD = re.compile(r"\b(?:dimension|dimension_group|measure)\s*:\s*$").search
_BLOCK_START = re.compile(r"\s*\{[ \t]*(?:#.*)?(\r?\n[ \t]*(?=[^\s}]))?").match
_STEPS = "transformations"


def keep_field(draft: RenameDraft, job: Job, at: Stretch, new: str) -> bool:
    """Points a dashboard's field at the new name, if the field is named after its column."""
    text = draft.text(at.path)
    lead = text[text.rfind("\n", 0, at.start) + 1 : at.start]
    if not job.is_dashboard:
        return False
    if _LOOKML_FIELD(lead) and (block := _BLOCK_START(text, at.end)):
        sql = f"sql: ${{TABLE}}.{new} ;;"
        if block[1]:
            draft.insert(at.path, block.end(), sql + block[1].lstrip("\r"))
        else:
            is_spaced = text[(start := text.index("{", at.end) + 1)].isspace()
            draft.insert(at.path, start, f" {sql}" if is_spaced else f" {sql} ")
        return True
    if job.name.startswith("semantic model") and re.search(r"\bname: *['\"]?$", lead):
        if not draft.is_edited(at):  # Otherwise it is the entry of the column itself.
            add_member(draft, at, "expr", f"'{new}'" if new[0] in '"`' else new)
        return True
    return False


def add_member(draft: RenameDraft, name: Stretch, key: str, value: str) -> None:
    """Adds a member to the YAML mapping whose `name` has its value at a place."""
    text = draft.text(name.path)
    line_start = text.rfind("\n", 0, name.start) + 1
    lead = text[line_start : name.start]
    rest = re.compile(r"""['"]?(\s*[,}])?[^\r\n]*""").match(text, name.end)
    assert rest
    if rest[1]:
        draft.insert(name.path, rest.start(1), f", {key}: {value}")
    else:
        draft.insert(name.path, rest.end(), f"\n{' ' * lead.rfind('name')}{key}: {value}")


def add_rename_step(draft: RenameDraft, job: Job, names: NameChange) -> bool:
    """Has an OLC contract rename a column of its input, after its other steps.

    False if the job is no such contract.
    """
    document = draft.documents[job.path]
    if not _is_contract(job):
        return False
    text, contract = document.text, Node.of(document)
    steps = contract[_STEPS].items()
    phase = "pre" if all(step["phase"].word == "pre" for step in steps) else "post"
    step = f"- {{phase: {phase}, rename: {{mappings: {{{names.old}: {names.new}}}}}}}\n"
    if _STEPS not in contract.mapping:
        draft.insert(job.path, *_after(text, len(text), f"{_STEPS}:\n  {step}"))
    elif steps:
        start = document.offset_of(steps[-1].keys)
        dash = re.compile(r"( *)- *").match(text, text.rfind("\n", 0, start) + 1)
        if dash:
            lines = rf".*\n?(?:(?:[ \t]*\r?\n)*{dash[1]} .*\n?)*"
            last = re.compile(lines).match(text, start)
            draft.insert(job.path, *_after(text, last.end() if last else start, dash[1] + step))
    for at in _read_from_the_result(draft, contract, names.old_key, phase):
        draft.replace(at, names.like(draft.written(at)))
    return True


def _is_contract(job: Job) -> bool:
    reads = (step for step in job.steps if isinstance(step, Read))
    return not job.project and any(read.node.startswith(("source", "links")) for read in reads)


def _after(text: str, offset: int, lines: str) -> tuple[int, str]:
    return offset, lines if text[offset - 1] == "\n" else f"\n{lines[:-1]}"


def _read_from_the_result(
    draft: RenameDraft, contract: Node, key: str, phase: str
) -> Iterator[Stretch]:
    """The words that name a column after the contract's last step."""
    rules = (rule for kind in contract["quality"].members() for rule in kind.items())
    holders = [rule for rule in rules if phase == "pre" or rule["phase"].word != "pre"]
    holders += [contract["primary_key"], contract["materialization"]]
    for value in (each for holder in holders for each in scalars(holder)):
        if value.keys[-1] not in ("name", "description", "values", "strategy", "format", "phase"):
            is_sql = value.keys[-1] == "sql"
            if is_sql or value.word == key:
                text = draft.text(value.path)
                yield from (
                    at
                    for at in draft.words_in(value, key)
                    if not is_sql or text[at.start - 1] != "'"
                )


def undo_rename_step(draft: RenameDraft, job: Job, old: Stretch, new: Stretch) -> None:
    """Takes away the step of `add_rename_step`, now that its two names are the same."""
    text = draft.text(old.path)
    pair = re.escape(text[old.start : new.end])
    step = rf"\n *- \{{phase: \w+, rename: \{{mappings: \{{{pair}\}}\}}\}}(?=\r?$)"
    count = sum(isinstance(each, Transform) and each.node.startswith(_STEPS) for each in job.steps)
    if count == len(Node.of(draft.documents[old.path])[_STEPS].items()) == 1:
        step = rf"\n{_STEPS}:\r?{step}"
    for found in re.finditer(rf"(?m)\r?{step}", text):
        if found.start() < old.start < found.end():
            draft.replace(Stretch(old.path, *found.span()), "")


def scalars(node: Node) -> Iterator[Node]:
    """Every text at or below a YAML value."""
    if node.text:
        yield node
    for child in node.members() or (node.items() if type(node.value) is list else ()):
        yield from scalars(child)
