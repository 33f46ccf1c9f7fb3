"""CSV files in which users' text stays text, whichever spreadsheet opens them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from erpclean.storage.slices import in_advance
from erpclean_rules.tables.keys import prefixed
from erpclean_rules.tables.spellings import may_begin_with
from erpclean_rules.tables.stored import TEXT

# A spreadsheet runs what starts like this, even between quotes. A lone sign is harmless.
_FORMULA = r"^([\t\r]|\s*[=+\-@＝＋－＠]\s*\S)"
_NUMBER = r"^\s*[+-]?[\d.,]*\d[.,]?([eE][+-]?\d+)?%?\s*$"


def write_csv[Part](
    out: IO[bytes],
    names: Sequence[str],
    parts: Iterable[Part],
    columns_of: Callable[[Part], Sequence[pa.Array]],
) -> None:
    """Excel reads a file as UTF-8 only if it begins with a byte-order mark."""

    def lines(part: Part) -> pa.Buffer:
        safe = [_defused(column) if column.type == TEXT else column for column in columns_of(part)]
        written, options = pa.BufferOutputStream(), pyarrow.csv.WriteOptions(include_header=False)
        pyarrow.csv.write_csv(pa.table(safe, names=list(names)), written, options)
        return written.getvalue()

    headers = _defused(pa.array(names, TEXT)).to_pylist()
    quoted = ('"' + h.replace('"', '""') + '"' if re.search('[",\r\n]', h) else h for h in headers)
    out.write((",".join(quoted) + "\n").encode("utf-8-sig"))
    out.writelines(in_advance(lines, parts))


def _defused(text: pa.Array) -> pa.Array:
    if not may_begin_with(text, "\t\n\f\r =+-@＝"):
        return text
    risky = pc.match_substring_regex(text, _FORMULA)
    risky = pc.and_not(risky, pc.match_substring_regex(text, _NUMBER))
    return pc.if_else(risky, prefixed("'", text), text)
