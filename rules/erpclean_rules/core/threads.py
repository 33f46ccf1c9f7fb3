"""Work on two threads, where there is enough of it."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

# On fewer rows than this, a second thread costs more than it saves.
_WORTH_A_THREAD = 50_000


def are_many(rows: int) -> bool:
    return rows >= _WORTH_A_THREAD


def side_by_side[Given, Result](
    work: Callable[[Given], Result], each: Iterable[Given], large: bool
) -> list[Result]:
    """Two at a time: Arrow and NumPy work outside Python's lock."""
    if not large:
        return list(map(work, each))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, each))
