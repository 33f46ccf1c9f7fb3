"""Holds extracted rows in memory up to a budget, and in Arrow files beyond it."""

import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.executors import WORKERS
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.stored import TEXT
from erpclean_rules.tables.table import Slice

words = Catalogue(__file__, "sources.messages.yaml")

# Where rows are long, a slice ends at about this size.
READ_BYTES = 32 * 2**20
_USUAL_WIDTH = 24
_AHEAD = min(WORKERS, 4)
_NOTHING = pa.array([], TEXT)


def in_advance[Part, Result](
    work: Callable[[Part], Result], parts: Iterable[Part]
) -> Iterator[Result]:
    """Work through parts on threads, in order, holding only a few at a time."""
    parts = iter(parts)
    first = list(itertools.islice(parts, 2))
    if len(first) < 2:
        # A thread would cost a small table more than its work.
        yield from map(work, first)
        return
    with ThreadPoolExecutor(_AHEAD) as pool:
        ahead: deque[Future[Result]] = deque()
        for part in itertools.chain(first, parts):
            ahead.append(pool.submit(work, part))
            if len(ahead) > _AHEAD:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


class SliceStore:
    def __init__(self, folder: Path, slice_rows: int, memory_bytes: int) -> None:
        self.folder = folder
        self.slice_rows = slice_rows
        self._room = memory_bytes
        self._numbers = itertools.count()
        self._lock = threading.Lock()

    def new_file(self, suffix: str) -> Path:
        with self._lock:
            return self.folder / f"{next(self._numbers)}{suffix}"

    @contextmanager
    def translate_write_errors(self, error_type: type[Exception] = OSError) -> Iterator[None]:
        """Report an `error_type` raised in the block as a failure to write the work directory."""
        try:
            yield
        except error_type as error:
            raise self.create_write_error(error) from None

    def create_write_error(self, cause: Exception) -> ErpcleanError:
        error_number = getattr(cause, "errno", None)
        reason = os.strerror(error_number) if error_number else str(cause).partition("\n")[0]
        # The run's own subdirectory is removed before the user reads the message.
        text = words("work-directory-unwritable", directory=self.folder.parent, reason=reason)
        return ErpcleanError(text)

    def rows_for(self, names: Sequence[str]) -> int:
        """How many rows to read at once: fewer where the table is wide."""
        return max(self.slice_rows * _USUAL_WIDTH // max(len(names), _USUAL_WIDTH), 1)

    def keep(self, batches: Iterable[pa.RecordBatch], names: Sequence[str]) -> list[Slice]:
        """Store batches of stored values, cut to the slice size."""
        slices, start = [], 0
        for batch in batches:
            for offset in range(0, batch.num_rows, self.slice_rows):
                part = batch.slice(offset, self.slice_rows)
                slices.append(Slice(start, part.num_rows, self._place(part)))
                start += part.num_rows
        return slices or [Slice(0, 0, pa.record_batch([_NOTHING] * len(names), list(names)))]

    def _place(self, part: pa.RecordBatch) -> pa.RecordBatch | Path:
        with self._lock:
            if (size := part.nbytes) <= self._room:
                self._room -= size
                return part
        path = self.new_file(".arrow")
        with self.translate_write_errors(), pa.ipc.new_stream(str(path), part.schema) as writer:
            writer.write_batch(part)
        return path
