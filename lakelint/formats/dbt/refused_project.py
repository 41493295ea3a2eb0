"""What dbt refuses in `dbt_project.yml` itself."""

from collections.abc import Iterator

from lakelint.documents import Document
from lakelint.documents.node import Node
from lakelint.documents.schema import correction, did_you_mean
from lakelint.formats.dbt.refused_values import invalid
from lakelint.formats.dbt.yaml_templates import macros_in_settings
from lakelint.model.diagnostics import Diagnostic

_KEYS = frozenset(
    """analyses analysis-paths asset-paths clean-targets config-version data-paths data_tests
    dbt-cloud dispatch docs-paths exposures flags function-paths functions log-path macro-paths
    metrics model-paths models name on-run-end on-run-start osi-paths packages
    packages-install-path profile query-comment quoting require-dbt-version restrict-access
    saved-queries seed-paths seeds semantic-models snapshot-paths snapshots source-paths sources
    target-path test-paths tests unit_tests vars version""".split()  # noqa: SIM905
)
_ONE_SLIP = 0.88  # As alike as `verson` and `version`. Any other key may be a newer dbt's.


def faults_of_project(document: Document) -> Iterator[Diagnostic]:
    settings = Node.of(document)
    yield from macros_in_settings(document)
    for node in settings.members():
        if node.key in ("profile", "version") and isinstance(node.value, (list, dict)):
            yield invalid(node, f"`{node.key}` must be text")
        elif node.key not in _KEYS:
            from difflib import get_close_matches

            unset = sorted(_KEYS - settings.mapping.keys())
            for meant in get_close_matches(node.key[:100], unset, 1, _ONE_SLIP):
                found = invalid(node, f"unknown key `{node.key}`{did_you_mean(meant)}")
                yield found._replace(suggestion=correction(node.key, [meant]))
