"""Functions of dbt and of its packages that only work on their arguments."""

import re
from typing import Any

from lakelint.documents.places import Malformed


def slugify(text: str) -> str:
    """As in dbt_utils: blanks become underscores before other signs are dropped."""
    joined = re.sub(r"[ -]+", "_", (text or "").lower())
    return re.sub(r"^(?=[0-9])", "_", re.sub(r"[^a-z0-9_]", "", joined))


def fromyaml(text: str, default: Any = None) -> Any:
    from lakelint.documents.yaml_parser import parse_yaml
    from lakelint.documents.yaml_scalars import Scalars

    try:
        return parse_yaml(str(text), Scalars(), with_starts=False).data
    except Malformed as error:
        raise ValueError(error.message) from None
