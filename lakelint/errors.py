"""The failure that ends a run, as opposed to a finding about a file."""


class CannotRun(Exception):
    """No verdict can be given (exit 2). The message says what to change."""
