"""Text from checked files, made safe for a terminal or a CI log."""

TAB = "    "
MOST_INDENTED = 20  # Levels of a tree.


def printable(text: str) -> str:
    """One line that can neither drive a terminal nor be taken for a workflow command."""
    if not text.isprintable():
        text = "".join([_visible(character) for character in text])
    # GitHub's runner obeys `##[` anywhere in a line, and `::` after any indentation.
    text = text.replace("##[", "##\\[")
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def width(text: str) -> int:
    """How many terminal cells printable text takes."""
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    spacing = [character for character in text if category(character) not in ("Mn", "Me")]
    return len(spacing) + sum(east_asian_width(character) in ("W", "F") for character in spacing)


def _visible(character: str) -> str:
    if character == "\t":
        return TAB
    return character if character.isprintable() else ascii(character)[1:-1]
