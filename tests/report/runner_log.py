"""Reads a log the way GitHub's runner does."""

import re
from typing import NamedTuple


class Command(NamedTuple):
    name: str
    properties: dict
    message: str


def commands_in(log):
    commands = []
    for line in re.split(r"\r\n?|\n", log):
        if match := re.fullmatch(r"\s*::([\w-]+) ?(.*?)::(.*)", line):
            pairs = [pair.split("=", 1) for pair in match[2].split(",") if pair]
            properties = {key: _decoded(value, "%3A:", "%2C,") for key, value in pairs}
            commands.append(Command(match[1], properties, _decoded(match[3])))
        elif match := re.search(r"##\[(.*?)\](.*)", line):
            commands.append(Command(match[1], {}, match[2]))
    return commands


def annotations_in(log):
    """The commands that become annotations: the first ten of each level."""
    commands = commands_in(log)
    return [
        command
        for level in ("error", "warning", "notice")
        for command in [each for each in commands if each.name == level][:10]
    ]


def _decoded(text, *extra):
    for pair in ("%0D\r", "%0A\n", *extra, "%25%"):
        text = text.replace(pair[:3], pair[3])
    return text
