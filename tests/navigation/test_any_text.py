"""Every query answers at any place of every format, however a file is cut up."""

import random
import re
from contextlib import suppress

import pytest

from benchmarks.edit_every_format import starting_files
from lakelint.errors import CannotRun
from lakelint.navigation.definition import definition
from lakelint.navigation.hover import hover
from lakelint.navigation.references import references
from lakelint.navigation.rename_target import rename_target
from lakelint.navigation.stars import expand_star
from lakelint.report.hover import hover_markdown
from lakelint.selection import SETTINGS_FILE
from tests.navigation.asking import OTHERS, SHOP, workspace_of

EDITS = 30


@pytest.mark.parametrize("files", [SHOP | OTHERS, starting_files()], ids=["shop", "every format"])
def test_each_answer_lies_within_a_file(files):
    workspace, draw, answers = workspace_of(files), random.Random(0), 0
    for path in draw.choices(
        [path for path in files if "prints/" not in path and path != SETTINGS_FILE], k=EDITS
    ):
        cut = draw.randrange(len(files[path]))
        text = files[path][:cut] + files[path][cut + draw.choice((0, 1, 7, 9999)) :]
        workspace.edit(path, text)
        words = [word.start() for word in re.finditer(r"\w+|\*", text)]
        for offset in draw.sample(words, min(len(words), 20)):
            line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
            asked = workspace.context(), path, line, column
            spans = [*definition(*asked), *references(*asked)]
            spans += [each.span for each in [expand_star(*asked)] if each]
            if found := hover(*asked):
                assert hover_markdown(found)
                assert found.span.line == line
            with suppress(CannotRun):
                spans.append(rename_target(*asked).span)
            for span in spans:
                lines = (text if span.path == path else files[span.path]).split("\n")
                assert 0 < span.column <= len(lines[span.line - 1]) + 1
            answers += bool(spans)
        workspace.revert(path)
    assert answers > EDITS
