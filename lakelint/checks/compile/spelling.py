"""Tells a mistyped name from another name of the same family.

`vesesl` is a typo of `vessel`. But `line_2` is no typo of `line_1`, nor `user_ids` of `user_id`.
"""

_SHORTEST_NAME = 4
_SHORTEST_WORD = 4  # Shorter words differ by one letter by design, as `lat` and `lot` do.
_SHORTEST_WITH_TWO_SLIPS = 8


def is_typo_of(written: str, meant: str, *, replaces: bool = False) -> bool:
    """Whether one lower-cased name is a slip of the fingers away from another.

    If the name `replaces` the other in a query, it is no sibling, so any small difference counts.
    """
    if written == meant or abs(len(written) - len(meant)) > 2:
        return False
    if len(set(written) ^ set(meant)) > 4:  # Most names are ruled out here, which is quicker.
        return False
    wrong, right = difference(written, meant)
    if any(map(str.isdigit, wrong + right)):
        return False
    if len(wrong) == 2 and wrong == right[::-1]:
        return True
    if len(wrong) <= 1 and len(right) <= 1:
        return len(meant) > 2 if replaces else not _are_siblings(written, meant)
    is_long = len(meant) >= _SHORTEST_WITH_TWO_SLIPS
    return replaces and is_long and _has_two_slips(written, meant)


def difference(first: str, second: str) -> tuple[str, str]:
    """What is left of two names without the start and the end that they share."""
    start = _shared_start(first, second)
    first, second = first[start:], second[start:]
    end = _shared_start(first[::-1], second[::-1])
    return first[: len(first) - end], second[: len(second) - end]


def wrong_letters(written: str, meant: str) -> int:
    """How many letters of the longer name have no match in the other."""
    from difflib import SequenceMatcher

    blocks = SequenceMatcher(a=written, b=meant).get_matching_blocks()
    return max(len(written), len(meant)) - sum(block.size for block in blocks)


def _shared_start(first: str, second: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _are_siblings(first: str, second: str) -> bool:
    """Whether two names that differ by one letter may well both be columns of one table."""
    shorter, longer = sorted((first, second), key=len)
    if len(longer) < _SHORTEST_NAME or longer in (f"_{shorter}", f"{shorter}_"):
        return True
    if first.count("_") != second.count("_"):
        return False
    short, long = _differing_words(shorter, longer)[0]
    if len(short) == len(long):
        return len(long) < _SHORTEST_WORD
    return long == f"{short}s" or len(long) < _SHORTEST_WORD - 1


def _has_two_slips(written: str, meant: str) -> bool:
    """Whether two letters are wrong, and no short word became another, as `_at` may `_on`."""
    if wrong_letters(written, meant) > 2:
        return False
    if written.count("_") != meant.count("_"):
        return written.replace("_", "") == meant.replace("_", "")
    return all(min(map(len, pair)) > _SHORTEST_WORD for pair in _differing_words(written, meant))


def _differing_words(first: str, second: str) -> list[tuple[str, str]]:
    pairs = zip(first.split("_"), second.split("_"), strict=True)
    return [pair for pair in pairs if pair[0] != pair[1]]
