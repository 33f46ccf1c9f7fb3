"""What separates the cells of a text file, judged from a start that may well hold titles."""

import re
from itertools import pairwise

from erpclean.files.margins import TITLE_ROWS

# Where they tie, the one that is rarest inside a value goes first.
_USUAL = "\t;|,"
_QUOTED = re.compile(rf'(?<![^{_USUAL}\r\n ])"(?:[^"]|"")*+("|\Z)')
# What a line counts for where a space follows each mark, as in "Parts list, plant 1".
_AS_PUNCTUATION = 0.2


def delimiter_of(start: str) -> str | None:
    """The mark that stands in the most lines. A decimal comma is missing from the header's."""
    lines = [line for line in _QUOTED.sub("_", start).splitlines() if line.strip(" ")]
    del lines[3 * TITLE_ROWS :]

    def weight(mark: str) -> float:
        held = (line for line in lines if mark in line)
        return sum(_AS_PUNCTUATION if _always_spaced(line, mark) else 1 for line in held)

    def makes_a_table(mark: str) -> bool:
        if len(lines) < 3:
            return any(mark in line for line in lines)
        return any(mark in line and mark in below for line, below in pairwise(lines))

    return max(filter(makes_a_table, _USUAL), key=weight, default=None)


def is_spaced(start: str, delimiter: str) -> bool:
    """Typed as "a, b, c": a space follows each separator of the header, and most of the others."""
    lines = start.splitlines()[:30]
    most = max((line.count(delimiter) for line in lines), default=0)
    header = next((line for line in lines if line.count(delimiter) * 2 > most), "")
    if not _always_spaced(header, delimiter):
        return False
    return start.count(f"{delimiter} ") * 4 >= start.count(delimiter) * 3


def _always_spaced(line: str, mark: str) -> bool:
    return line.count(f"{mark} ") == line.count(mark) > 0
