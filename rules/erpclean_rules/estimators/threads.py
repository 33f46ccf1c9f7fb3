"""Keeps matrix products on one thread while a model learns or judges.

Slices already run side by side. More threads only slow products this small, badly so on a busy
machine, and would change the order of their sums.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

lazy from threadpoolctl import threadpool_limits

_lock = threading.Lock()
_limits = ExitStack()
_inside = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the last to leave lifts it."""
    global _inside
    with _lock:
        _inside += 1
        _limits.enter_context(threadpool_limits(1, "blas"))
    try:
        yield
    finally:
        with _lock:
            _inside -= 1
            if not _inside:
                _limits.close()
