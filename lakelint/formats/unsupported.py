"""Contract formats that lakelint knows by sight, and does not read."""

import re

from lakelint.documents import Document
from lakelint.documents.node import Node


def unsupported_format(document: Document) -> str:
    """Why the file is not read; empty if it is in none of these formats."""
    text = document.text
    if "dataContractSpecification" in text and Node.of(document)["dataContractSpecification"]:
        return "it is in the Data Contract Specification, which ODCS replaces"
    if "apiVersion" in text and re.match(r"v2\.\d+\.\d", Node.of(document)["apiVersion"].text):
        return "it is in version 2 of ODCS, and only 3 is read"
    return ""
