"""The JSON Schema of each version of the standard, derived from the one that its package ships.

That one is an early 3.2, so it is first corrected, and then taken back a version at a time.
"""

from collections.abc import Iterator
from typing import Any

from lakelint.documents.packaged import packaged_schema

Part = dict[str, Any]

LATEST = (3, 2)
_ID = "[A-Za-z0-9_-]+"
_WIDER_ID = r"[^\s.#/\\@!%&^]+"
_NAME = "[A-Za-z_][A-Za-z0-9_]*"

# What each version added, by definition: keys, and after `=` the values of a key.
_ADDED = {
    (3, 2): {
        "": "context",
        "Server": "type=btrieve,exasol,fastobjects,hana,iceberg,ingres,poet,teradata,vectorwise "
        "type=versant",
        "ServerSource": "encoding workgroup",
        "SchemaElement": "deprecated synonyms",
        "SchemaObject": "context",
        "SchemaBaseProperty": "semanticType enum logicalType=map,vector",
        "ServiceLevelAgreementProperty": "customProperties authoritativeDefinitions",
        "CustomProperty": "vendor",
        "RelationshipBase": "id",
    },
    (3, 1): {
        "Server": "id type=hive,impala,zen",
        "SchemaElement": "id",
        "SchemaObject": "relationships logicalType=blob",
        "SchemaBaseProperty": "relationships logicalType=timestamp,time",
        "DataQuality": "id",
        "DataQualityLibrary": "metric arguments",
        "SupportItem": "id customProperties",
        "TeamMember": "id name description tags customProperties authoritativeDefinitions",
        "Role": "id",
        "ServiceLevelAgreementProperty": "id description scheduler schedule",
        "CustomProperty": "id description",
    },
}
# Up to 3.0 these took any other key.
_CLOSED_IN_3_1 = (
    "Server DataQuality SupportItem Pricing TeamMember Role ServiceLevelAgreementProperty "
    "CustomProperty"
)


def schema_of(version: tuple[int, int]) -> Part:
    schema: Part = packaged_schema(
        "open-data-contract-standard", "open_data_contract_standard", "schema.json"
    )
    _correct(schema["$defs"], version)
    if version < (3, 2):
        _remove_additions(schema, (3, 2))
        _back_to_3_1(schema)
    if version < (3, 1):
        _remove_additions(schema, (3, 1))
        _back_to_3_0(schema)
    return schema


def _correct(parts: Part, version: tuple[int, int]) -> None:
    parts["SchemaObject"]["properties"]["logicalType"]["enum"].append("blob")
    for word, branch in _branches(parts["SchemaBaseProperty"], "logicalType"):
        # Without this, a property with no logicalType would have to be a map.
        if word in ("map", "vector"):
            branch["if"]["required"] = ["logicalType"]
        if word == "vector":
            branch["then"]["required"] = ["logicalTypeOptions"]
    for name in ("StableId", "FullyQualifiedReference") if version >= (3, 2) else ():
        parts[name]["pattern"] = parts[name]["pattern"].replace(_ID, _WIDER_ID)


def _remove_additions(schema: Part, version: tuple[int, int]) -> None:
    for name, added in _ADDED[version].items():
        whole = schema["$defs"][name] if name else schema
        for part in whole.values() if name == "ServerSource" else [whole]:
            for key, _, values in (entry.partition("=") for entry in added.split()):
                if values:
                    _remove_values(part, key, values.split(","))
                else:
                    part["properties"].pop(key, None)


def _remove_values(part: Part, key: str, values: list[str]) -> None:
    choices = part["properties"][key]
    choices["enum"] = [value for value in choices["enum"] if value not in values]
    gone = [branch for word, branch in _branches(part, key) if word in values]
    part["allOf"] = [branch for branch in part["allOf"] if branch not in gone]


def _back_to_3_1(schema: Part) -> None:
    parts = schema["$defs"]
    schema["required"].append("status")
    parts["Port"] = {"type": "integer"}
    parts["ServerSource"]["AthenaServer"]["required"].append("stagingDir")
    parts["ShorthandReference"]["pattern"] = rf"^{_NAME}\.{_NAME}$"
    reference = parts["FullyQualifiedReference"]
    reference["pattern"] = reference["pattern"].replace("ya?ml", "yaml")


def _back_to_3_0(schema: Part) -> None:
    parts = schema["$defs"]
    for part in (
        *map(parts.get, _CLOSED_IN_3_1.split()),
        parts["AuthoritativeDefinitions"]["items"],
    ):
        part.pop("additionalProperties", None)
        part.pop("unevaluatedProperties", None)
    schema["properties"]["team"] = {"type": "array", "items": {"$ref": "#/$defs/TeamMember"}}
    del parts["TeamMember"]["required"], parts["CustomProperty"]["required"]
    parts["SupportItem"]["required"].append("url")
    for name in ("AzureServer", "S3Server", "SftpServer"):
        server = parts["ServerSource"][name]["properties"]
        server["format"] = {"enum": ["parquet", "delta", "json", "csv"]}
        server["delimiter"] = {"enum": ["new_line", "array"]}
    for _, branch in _branches(parts["SchemaBaseProperty"], "logicalType"):
        options = branch["then"]["properties"]["logicalTypeOptions"]["properties"]
        for key in options.keys() & {"exclusiveMinimum", "exclusiveMaximum"}:
            options[key] = {"type": "boolean"}
    # A rule with no `type` is a library rule. It is named by `rule`, and needs no operator.
    parts["DataQuality"]["allOf"][0]["if"] = {"properties": {"type": {"const": "library"}}}
    library = parts["DataQualityLibrary"]
    library["required"] = ["rule"]
    for operator in parts["DataQualityOperators"]["oneOf"]:
        parts["DataQuality"]["properties"] |= operator["properties"]
    del library["allOf"], parts["DataQualitySql"]["allOf"]


def _branches(part: Part, key: str) -> Iterator[tuple[str, Part]]:
    """Each `if` and `then` of a definition, with the first value of `key` that selects it."""
    for branch in part["allOf"]:
        if condition := branch.get("if"):
            yield condition.get("anyOf", [condition])[0]["properties"][key]["const"], branch
