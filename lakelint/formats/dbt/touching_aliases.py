"""Puts a space between a table and an alias that touches it.

    select k.heat from {{ ref('kilns') }}k

Where dbt quotes the table's name, the quote ends that name, so `k` is an alias.
"""

import re

from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.templates.text import Text, excerpts, joined

_QUOTE_NOTHING = ("snowflake", "spark", "oracle")  # Unless the project says otherwise.
_TABLE = re.compile(r"(lakelint_\d+\.)\w+")


def with_aliases_apart(text: Text, resource: Resource) -> Text:
    known = resource.expansion.references
    longer = [found for found in _TABLE.finditer(text) if found[0] not in known]
    if not longer or not _quotes_tables(resource):
        return text
    lengths = {name.partition(".")[0] + ".": len(name) for name in known}
    ends = [each.start() + lengths[each[1]] for each in longer if each[1] in lengths]
    # What starts otherwise is rather a suffix, as in `{{ source('ga', 'events') }}_2024`.
    cuts = [end for end in ends if text[end : end + 1].isalpha()]
    parts = excerpts(text, (text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)))
    return joined([each for part in parts for each in (" ", part)][1:], 0)


def _quotes_tables(resource: Resource) -> bool:
    root = resource.package.root
    setting = root.project.settings["quoting"]["identifier"].flag
    return root.adapter not in _QUOTE_NOTHING if setting is None else setting
