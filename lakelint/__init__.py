"""Stops a bad data change at commit and pull request time."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lakelint.api import CannotRun, Change, Finding, Result, Severity, Verdict, check, render

__version__ = "0.2.0"
__all__ = ["CannotRun", "Change", "Finding", "Result", "Severity", "Verdict", "check", "render"]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, since every command imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'lakelint' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module("lakelint.api"), name)
