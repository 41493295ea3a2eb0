"""An edge of the wrong shape is a finding, and stops no other rule."""

import shutil

from tests.manual import ROOT

EDGES = "prints/warehouse/lakehouse/sales/orders/relationships.yaml"


def test_an_edge_that_is_not_a_mapping(project):
    shutil.copytree(ROOT / "examples/lakehouse", project.root, dirs_exist_ok=True)
    text = (project.root / EDGES).read_text()
    project.write({EDGES: text.replace("refers_to:\n", "refers_to:\n- x\n")})
    findings = project.report("prints")["findings"]
    assert ("schema.type-mismatch", EDGES) in [(each["rule"], each["path"]) for each in findings]
