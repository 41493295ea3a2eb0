"""The page of `lakelint explore`: one HTML file with its data, styles and script."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

from lakelint.findings.lineage import Lineage
from lakelint.report.explore.packing import blocks_of

_PAGE = files(__name__) / "page"
_STYLES = ("theme.css", "frame.css", "panel.css", "canvas.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


def render(lineage: Lineage, title: str) -> str:
    script = "".join(_modules("main.js", {}).values())
    style = "".join(map(_read, _STYLES))
    blocks = (
        f'<script type="text/plain" id="data-{name}">{lines}</script>'
        for name, lines in blocks_of(lineage, title).items()
    )
    # Only this script and these styles may run, and nothing may be fetched or parsed as markup.
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    template = Template(_read("page.html"))
    return template.substitute(policy=policy, style=style, data="\n".join(blocks), script=script)


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module after those that it imports. A page on disk cannot import, so all share a scope."""
    text = _read(name)
    for imported in _IMPORT.findall(text):
        if imported not in found:
            _modules(imported, found)
    found[name] = _IMPORT.sub("", text)
    return found


def _read(name: str) -> str:
    return (_PAGE / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
