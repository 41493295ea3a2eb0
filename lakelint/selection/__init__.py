"""Settings, suppressions, waivers and new-only: which findings are reported."""
