"""What the OASIS schema and GitHub demand of a SARIF file."""

import gzip
import json
import os
import re
from pathlib import Path

import jsonschema_rs
import pytest


def accepted_by_github(text):
    """The parsed log, once it has every property that GitHub requires and is within its limits."""
    assert len(gzip.compress(text.encode(), 6)) < 10_000_000
    log = json.loads(text)
    assert log["$schema"] and log["version"] == "2.1.0"
    tools = [run["tool"]["driver"]["name"] for run in log["runs"]]
    assert 1 <= len(set(tools)) == len(tools) <= 20
    for run in log["runs"]:
        assert "automationDetails" not in run and run["columnKind"] == "unicodeCodePoints"
        assert len(run["results"]) <= 25_000
        rules = run["tool"]["driver"]["rules"]
        for rule in rules:
            assert rule["id"] and rule["help"]["text"]
            assert 0 < len(rule["shortDescription"]["text"]) <= 1024
            assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        for found in run["results"]:
            assert rules[found["ruleIndex"]]["id"] == found["ruleId"]
            assert found["message"]["text"] and found["level"] in ("error", "warning", "note")
            assert list(found["partialFingerprints"]) == ["lakelint/v1"]
            assert not {"suppressions", "baselineState"} & set(found)
            locations = found["locations"] + found.get("relatedLocations", [])
            assert len(locations) <= 100
            for location in locations:
                _check_location(location["physicalLocation"])
    return log


def _check_location(location):
    assert re.fullmatch(r"(?!/)(?:[\w.~/-]|%[0-9A-F]{2})+", location["artifactLocation"]["uri"])
    region = location["region"]
    assert 1 <= region["startLine"] == region["endLine"]
    assert 1 <= region["startColumn"] < region["endColumn"]


def assert_valid(log):
    """Call this last: without the schema, the test is reported as skipped."""
    if not os.environ.get("SARIF_SCHEMA"):
        pytest.skip("set SARIF_SCHEMA to the path of OASIS's sarif-schema-2.1.0.json")
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    jsonschema_rs.Draft4Validator(schema, validate_formats=True).validate(log)
