"""How much a file may hold, and the refusal of one that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from erpclean.storage.source import UnreadableTable
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)

# PostgreSQL, the narrowest target, holds 1,600.
COLUMNS = 1_500
CELL_CHARACTERS = 1_000_000
LINE_CHARACTERS = 16_000_000
WORKBOOK_BYTES = 2 * 2**30
# Real exports shrink to between a third and a fiftieth of their size.
PACKING = 200
_PACKING_FROM = 64 * 2**20
# A sheet is held as a rectangle, of 32 bytes a cell, however few of the cells are filled.
SPARSE_CELLS = 20_000_000


def refusal(key: str, file: str, **facts: object) -> UnreadableTable:
    return UnreadableTable(words(key, file=file, **facts))


def check_columns(file: str, row: int, count: int) -> None:
    if count > COLUMNS:
        raise refusal("too-wide", file, row=row, count=count, limit=COLUMNS)


def check_packing(file: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_PACKING_FROM, packed * PACKING):
        raise refusal("too-packed", file, limit=PACKING)


@contextmanager
def opening(file: str) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise refusal("locked", file) from None
    except OSError as error:
        raise refusal("unreadable", file, reason=error.strerror or error) from None
