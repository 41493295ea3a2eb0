"""Reads faults.yaml: for each code, an edit of the sample print that raises it."""

from base64 import b64encode
from pathlib import Path

import yaml

from tests.prints.printing import DROP, ROOT, edited


class _Loader(yaml.SafeLoader):
    pass


_Loader.add_constructor("!zeros", lambda _, node: b64encode(bytes(8 * int(node.value))).decode())

FAULTS = yaml.load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"), _Loader)


def files_with(fault):
    files = edited(fault.get("set", {}) | dict.fromkeys(fault.get("drop", ()), DROP))
    return files | {f"{ROOT}/{path}": text for path, text in fault.get("write", {}).items()}
