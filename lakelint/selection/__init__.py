"""Settings, suppressions, waivers and new-only: which findings are reported."""

SETTINGS_FILE = ".lakelint.yaml"
WAIVERS_FILE = ".lakelint-waivers.yaml"
