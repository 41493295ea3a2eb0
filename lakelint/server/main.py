"""Puts the server together, and runs it."""

import logging
import os
import sys
from collections.abc import Sequence

from lakelint.blame import is_debugging
from lakelint.server import actions, completion, navigation, renaming, syncing
from lakelint.server.connection import Connection
from lakelint.server.project import ServerFlags

_FEATURES = (syncing, actions, completion, navigation, renaming)


def serve(others: Sequence[str], *, use_cache: bool) -> int:
    """The protocol asks for exit code 1 if the editor left without a shutdown request."""
    if not is_debugging():  # pygls logs whole messages, with the files' texts.
        logging.disable()
    server = Connection(ServerFlags([os.path.realpath(each) for each in others], use_cache))
    for feature in _FEATURES:
        feature.register(server)
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes what it is given.
        server.start_io(stdout=output)
    return int(not server.was_shut_down)
