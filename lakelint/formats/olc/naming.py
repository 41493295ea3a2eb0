"""The names under which contracts write tables, and by which they read them."""

import posixpath
import re

from lakelint.documents import YAML_SUFFIXES
from lakelint.documents.node import Node
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.registry import expand
from lakelint.model.names import ANY, TableName, path_name

# Spaces of names that only OLC uses.
FILE_SPACE = "olc-file"
ENTITY_SPACE = "olc-entity"  # The registry, then the entity.
PRODUCT_SPACE = "olc-product"  # The domain, the system, then the table.
OUTSIDE_SPACE = "olc-outside"  # An input that nothing in the repository can write.

_TABLE_PREFIX = "table:"
_PART = re.compile(r"""(?:`[^`]*`|"[^"]*"|\{[^}]*\}|[^.])+""")
_MAY_NAME_A_TABLE = ("", "table", "stream", "delta", "iceberg")
_FILE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".avro", ".xlsx", ".gz")


def names_of(contract: Contract) -> list[TableName]:
    """What the contract's table may be called, its identity first."""
    info, registry = contract["info"], contract.registry
    written = contract.expand(info["table_name"].text)
    targets = [contract.materialization(key).text for key in ("target_path", "location")]
    named = [table_name(contract, text) for text in targets if text.startswith(_TABLE_PREFIX)]
    paths = [text for text in targets if text and not text.startswith(_TABLE_PREFIX)]
    if written:
        named += _catalog_names(contract, written)
        if not paths and (folder := _storage_folder(contract)):
            paths = [f"{folder}/{written}"]
    names = [name for name in named if name]
    if names:
        domain, system = (contract.values.get(key, ANY).lower() for key in ("domain", "system"))
        names.append(TableName((domain, system, names[0].last), PRODUCT_SPACE))
    for environment in registry.environments if paths else ():
        names += [path_name(expand(path, contract.values | environment)) for path in paths]
    if contract.entry["entity"]:
        names.append(_entity(contract, registry.entity_of(contract.entry)))
    names.append(_file(contract.path))
    # These come last, so that the first name stays the one that waivers were stored for.
    others = [contract.materialization("path").text, contract["server"]["path"].text]
    for written in [*paths, *([] if paths else [text for text in others if text][:1])]:
        for path in (expand(written, contract.values | each) for each in registry.environments):
            names += [path_name(path), *beside(contract, path)]
    return list(dict.fromkeys(names))


def beside(contract: Contract, path: str) -> list[TableName]:
    """A relative path may also start at the contract's own folder."""
    folder = posixpath.dirname(contract.path)
    is_relative = folder and path and ":" not in path and path[0] not in "/{$"
    return [path_name(posixpath.join(folder, path))] if is_relative else []


def is_placed(contract: Contract) -> bool:
    """Whether it or its registry says which schema the table is in."""
    targets = (contract.materialization(key).text for key in ("target_path", "location"))
    return (
        "." in contract.expand(contract["info"]["table_name"].text)
        or any(text.startswith(_TABLE_PREFIX) for text in targets)
        or bool(_catalog(contract))
    )


def input_name(contract: Contract, holder: Node) -> tuple[TableName, Node]:
    """What a source or a link reads, and the key that says so."""
    written = holder.first("path", "table")
    text, kind = contract.expand(written.text).strip(), holder["type"].word
    if text.startswith(_TABLE_PREFIX) or written.key == "table" or _is_table(text, kind):
        return table_name(contract, text) or outside(contract), written
    if not text or kind in ("database", "dlt"):
        return outside(contract), holder
    text = posixpath.join(text, holder["pattern"].text) if holder["pattern"].text else text
    name = path_name(expand(text, contract.registry.environments[0]))
    return name._replace(pattern=any("*" in part for part in name.parts)), written


def dependency_name(contract: Contract, text: str) -> TableName | None:
    """An item of `upstream` or `depends_on`: an entity, a table, a folder or a contract's file."""
    text = contract.expand(text).strip()
    if text.lower() in contract.registry.entities:
        return _entity(contract, text.lower())
    if text.lower().endswith(YAML_SUFFIXES):
        return _file(posixpath.normpath(posixpath.join(posixpath.dirname(contract.path), text)))
    if "/" in text:
        return path_name(expand(text, contract.registry.environments[0]))
    return table_name(contract, text)


def product_name(contract: Contract, reference: Node) -> TableName | None:
    """An item of `upstream_contracts`."""
    name = table_name(contract, reference["contract"].text)
    domain, system = (contract.expand(reference[key].word) for key in ("domain", "system"))
    if name and (domain or system):
        return TableName((domain or ANY, system or ANY, name.last), PRODUCT_SPACE)
    return dependency_name(contract, reference["contract"].text)


def table_name(contract: Contract, text: str) -> TableName | None:
    text = contract.expand(text).strip().removeprefix(_TABLE_PREFIX)
    parts = [part.strip(' `"') for part in _PART.findall(text)]
    return _from_parts(tuple(parts)) if parts else None


def _from_parts(parts: tuple[str, ...]) -> TableName:
    """A qualifier that depends on the environment may be anything."""
    *qualifiers, last = [part.lower() for part in parts]
    known = [ANY if "{" in part or part.startswith(("$", "env:")) else part for part in qualifiers]
    return TableName((*known, last))


def outside(contract: Contract) -> TableName:
    return TableName((contract.path,), OUTSIDE_SPACE)


def _catalog_names(contract: Contract, table: str) -> list[TableName | None]:
    if "." in table:
        return [table_name(contract, table)]
    if catalog := _catalog(contract):
        return [table_name(contract, f"{catalog}.{table}")]
    # With no catalog, a consumer's qualifier can only be compared with what the contract says.
    qualifiers = [value for key in ("domain", "system") if (value := contract.values.get(key))]
    if qualifiers and contract.layer:
        qualifiers.append(contract.layer)
    return [_from_parts((qualifier, table)) for qualifier in qualifiers] or [_from_parts((table,))]


def _catalog(contract: Contract) -> str:
    for key in (f"{contract.layer}_root", "domain_catalog"):
        root = contract.registry.environments[0].get(key, "")
        if root and "/" not in contract.expand(root):
            return f"{{{key}}}"
    return ""


def _storage_folder(contract: Contract) -> str:
    environment = contract.registry.environments[0]
    for key in (f"{contract.layer}_path", f"{contract.layer}_root", "external_location_root"):
        if key in environment and (
            key.endswith("_path") or "/" in expand(environment[key], environment)
        ):
            return f"{{{key}}}"
    return ""


def _is_table(text: str, kind: str) -> bool:
    if kind not in _MAY_NAME_A_TABLE or "/" in text or text.lower().endswith(_FILE_SUFFIXES):
        return False
    return kind == "table" or "." in text


def _entity(contract: Contract, entity: str) -> TableName:
    return TableName((contract.registry.system.path, entity), ENTITY_SPACE)


def _file(path: str) -> TableName:
    return TableName((path,), FILE_SPACE)
