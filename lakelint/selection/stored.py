"""Reads the files that users keep for lakelint. A fault in one stops the run."""

import json
import os
from collections.abc import Iterable
from typing import Any

from lakelint.documents import Document, Fault, Place, Span
from lakelint.documents.schema import JsonSchema
from lakelint.errors import CannotRun

VERSION = 1
MAX_FAULTS_SHOWN = 20


class Unusable(CannotRun):
    """One of these files has faults."""

    def __init__(self, faults: list[tuple[Span, str]]) -> None:
        self.faults = faults
        lines = [
            f"{span.path}:{span.line}:{span.column}: {' '.join(message.splitlines())}"
            for span, message in faults[:MAX_FAULTS_SHOWN]
        ]
        if len(faults) > len(lines):
            lines.append(f"and {len(faults) - len(lines)} more")
        super().__init__("\n".join(lines))


def read_stored(document: Document, schema: str) -> dict[str, Any]:
    """The data of a file that fits the named schema. Keys left empty count as absent."""
    refuse(document, _syntax_faults(document))
    data = {} if document.data is None else document.data
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if value is not None}
        version = data.get("version")
        if isinstance(version, int) and version > VERSION:
            message = f"this is version {version} of the format; upgrade lakelint to read it"
            refuse(document, [Fault(document.place / "version", message)])
    with open(os.path.join(os.path.dirname(__file__), "schemas", f"{schema}.json"), "rb") as file:
        violations = JsonSchema(json.load(file)).violations(data)
    refuse(document, [Fault(Place(document.path, v.keys), v.message) for v in violations])
    return dict(data)


def refuse(document: Document, faults: Iterable[Fault]) -> None:
    """Stop the run if there are any faults, with one located line for each."""
    if located := sorted((document.locate(fault.place), fault.message) for fault in faults):
        raise Unusable(located)


def _syntax_faults(document: Document) -> list[Fault]:
    if document.fault:
        return [document.fault]
    return [
        Fault(Place(document.path, offset=repeat.offset), f"the key `{repeat.key}` is repeated")
        for repeat in document.repeated_keys
    ]
