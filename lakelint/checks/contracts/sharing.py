"""How the files of a run are shared between the cores."""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import chain

from lakelint.checks.context import Outcome
from lakelint.documents import Documents
from lakelint.parallel import cores, spread

_LEAST_PER_WORKER, _MOST_PER_WORKER = 30, 500
# With fewer files, loading the SQL parser takes longer than checking half of them.
_FEW_FILES = 200


def share_out(
    check: Callable[[str], Outcome],
    paths: list[str],
    documents: Documents,
    index_tree: Callable[[], None],
) -> Iterable[Outcome]:
    """Neighbours read one another, so they stay together, unless SQL is the larger cost."""
    if len(paths) < 2 * _LEAST_PER_WORKER or cores() == 1:
        return map(check, paths)
    import_module("lakelint.checks.contracts.catalogue")  # What a worker registers is lost.
    with_query = (path for path in paths if "select" in documents[path].text.lower())
    if len(paths) < _FEW_FILES:
        queries = list(with_query)
        if 0 < len(queries) < len(paths) // 2:
            shares = [queries, [path for path in paths if path not in queries]]
            answers = spread(lambda share: list(map(check, share)), shares, least_per_worker=1)
            return chain.from_iterable(answers)
    elif first := next(with_query, None):
        check(first)  # The workers then inherit the parser.
    if len(paths) > cores() * _MOST_PER_WORKER:
        index_tree()  # Or each of many workers would read every file.
    return spread(
        check, paths, least_per_worker=_LEAST_PER_WORKER, most_per_worker=_MOST_PER_WORKER
    )
