"""The codes for a file that cannot be parsed, has the wrong shape or has the wrong version."""

from lakelint.checks.prints.invariants import WARNING, define
from lakelint.checks.rules import Rule

INVALID_YAML = define(
    "schema.invalid-yaml",
    "2",
    "A file of the print is not valid YAML",
    """The file cannot be read, decoded or parsed as one YAML document, so nothing in it was
    checked.""",
    help="repair the file, or restore it from git",
    mandatory=True,
)
MISTYPED = define(
    "schema.type-mismatch",
    "2",
    "A value has the wrong type or is not allowed here",
    """The value is not of the type, range or vocabulary that the format gives this key. The rules
    that need it were not run. Prints are YAML 1.1, where 1e-06 is text and yes is a boolean.""",
    help="correct the value, or run `dbprint generate --force` if the producer writes this file",
    mandatory=True,
)
MISSING = define(
    "schema.missing-required-field",
    "2",
    "A required key is absent",
    "The format requires this key in this mapping. The rules that need it were not run.",
    help="add the key, or run `dbprint generate --force` if the producer writes this file",
)
PERCENTILE_KEY = define(
    "schema.invalid-percentile-key",
    "2.2.4",
    "A percentile key is misspelt",
    "A percentile is keyed by p and exactly two digits, such as p05.",
)


def _unknown_word(code: str, field: str) -> Rule:
    return define(
        code,
        "5.3",
        f"A value of {field} is not one that version 1 defines",
        f"""A later producer may add values of {field}, so the print still conforms. What depends
    on the value's meaning is not checked.""",
        WARNING,
        "correct the spelling, or upgrade lakelint if a newer producer wrote it",
    )


UNKNOWN_KIND = _unknown_word("schema.unknown-change-kind", "kind")
UNKNOWN_CLASSIFICATION = _unknown_word("schema.unknown-classification", "classification")
UNKNOWN_EPOCH_UNIT = _unknown_word("schema.unknown-epoch-unit", "epoch_unit")
UNKNOWN_PATTERN = _unknown_word("schema.unknown-looks-like", "looks_like")
UNKNOWN_SENSITIVITY = _unknown_word("schema.unknown-sensitivity", "sensitivity")

NO_VERSION = define(
    "version.missing-format-version",
    "5.1",
    "format_version is absent",
    "Every YAML file of a print, annotations too, says which version of the format it follows.",
    help="add `format_version: 1`",
)
INVALID_VERSION = define(
    "version.invalid-format-version",
    "5.1",
    "format_version is not a positive integer",
    "The version is the format's major number alone, unquoted.",
    help="write `format_version: 1`",
)
UNKNOWN_VERSION = define(
    "version.unknown-format-version",
    "6.8",
    "format_version is not 1",
    "Another major version may change what any key means, so the file was not checked.",
    help="write the print with a producer of format version 1, or upgrade lakelint",
    mandatory=True,
)
