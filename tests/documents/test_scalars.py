import pytest

from lakelint.documents import YAML_1_2
from lakelint.documents.yaml_parser import parse_yaml


@pytest.mark.parametrize(
    ("written", "text"), [('! "on\\n"', "on\n"), ("0x_", "0x_"), ("12:30", "12:30"), ("on", "on")]
)
def test_what_only_resembles_a_number_or_a_boolean_is_text(written, text):
    assert parse_yaml(f"key: {written}", YAML_1_2, with_starts=False).data == {"key": text}
