"""Rows as JSON, exactly as the source stores them: to show, to find again and to name in SQL."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.tables import stored
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.grouping import groups, regrouped
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import TEXT, Positions, text_scalar
from erpclean_rules.tables.table import Rows, Table, text_series

Value = int | float | str | bytes | None

# With very many findings in a wide table, the log would outgrow the table itself.
_CELLS_KEPT = 5_000_000
_LEAST_COLUMNS = 8
_ESCAPED = np.isin(np.arange(256), [*range(32), *b'"\\'])


def json_objects(members: Mapping[str, pa.Array]) -> pa.Array:
    """One object for each row, from members that are JSON already."""
    parts: list[pa.Array | pa.Scalar] = []
    for name, value in members.items():
        before = ", " if parts else "{"
        parts += [text_scalar(f"{before}{json.dumps(name, ensure_ascii=False)}: "), value]
    return joined_text([*parts, text_scalar("}")], "")


def json_values(cells: pa.Array) -> pa.Array:
    text = _json(cells)
    return text.fill_null("null") if text.null_count else text


def _json(cells: pa.Array) -> pa.Array:
    if cells.type == stored.MIXED:
        return pc.coalesce(*map(_json, cells.flatten()))
    text = stored.as_text(cells)
    if cells.type == pa.int64():
        return text
    if cells.type == stored.BYTES:
        return _between('{"hex": "', text, '"}')
    if cells.type == pa.float64():
        whole = pc.utf8_is_digit(pc.utf8_ltrim(text, "-"))
        plain = pc.if_else(whole, _between("", text, ".0"), text)
        return _dumped(plain, cells, pc.invert(pc.is_finite(cells)))
    octets, _ = stored.byte_view(text)
    if not _ESCAPED[octets].any():
        return _between('"', text, '"')
    escaped = pc.replace_substring(pc.replace_substring(text, "\\", "\\\\"), '"', '\\"')
    return _dumped(
        _between('"', escaped, '"'), text, pc.match_substring_regex(text, r"[\x00-\x1f]")
    )


def _dumped(plain: pa.Array, cells: pa.Array, odd: pa.Array) -> pa.Array:
    """The few odd cells are left to Python."""
    odd = odd.fill_null(False)
    dumps = [json.dumps(value, ensure_ascii=False) for value in cells.filter(odd).to_pylist()]
    return pc.replace_with_mask(plain, odd, pa.array(dumps, TEXT)) if dumps else plain


def _between(before: str, text: pa.Array, after: str) -> pa.Array:
    return joined_text([text_scalar(before), text, text_scalar(after)], "")


def as_value(parsed: Any) -> Value:
    """The cell that one parsed JSON value stands for."""
    value: Value = bytes.fromhex(parsed["hex"]) if isinstance(parsed, dict) else parsed
    return value


def parse_row(text: object) -> dict[str, Value]:
    row = json.loads(text) if isinstance(text, str) else {}
    return {name: as_value(cell) for name, cell in row.items()}


def canonical(column: Column, values: Iterable[Value]) -> list[str | None]:
    return list(Cells(column, stored.from_python(list(values))).text.to_pylist())


def inputs_of(evidence: object) -> list[str] | None:
    """The other columns of its row that a finding rests on, where its check names them."""
    named = isinstance(evidence, str) and '"inputs"' in evidence
    inputs: list[str] | None = json.loads(str(evidence)).get("inputs") if named else None
    return inputs


def row_values(findings: pd.DataFrame, tables: Mapping[str, Table]) -> pd.Series[str]:
    """Each finding's row."""
    positions, used = findings["row"].to_numpy(), _used_columns(findings)
    parts, offsets = [pa.array([], TEXT)], []
    for (name, located), own in groups(pa.array(findings["table"]), pa.array(positions >= 0)):
        kept = _kept_columns(tables[name], len(own), used[name]) if located else []
        own = own[np.argsort(positions[own])]
        if kept:
            parts += tables[name].map(partial(_json_rows, positions[own], kept))
        else:
            parts.append(pa.nulls(len(own), TEXT))
        offsets.append(own)
    return text_series(regrouped(pa.chunked_array(parts), offsets), findings.index)


def _json_rows(positions: Positions, names: Sequence[str], rows: Rows) -> pa.Array:
    """Those of a slice's rows that are at these ascending positions."""
    start = rows.index[0]
    low, high = np.searchsorted(positions, [start, start + len(rows)])
    chosen = rows.where(positions[low:high] - start)
    return json_objects({name: json_values(chosen.stored(name)) for name in names})


def _used_columns(findings: pd.DataFrame) -> dict[str, set[str]]:
    """For each table, the columns that its findings are on, or rest on."""
    used: dict[str, set[str]] = defaultdict(set)
    checks = groups(*(pa.array(findings[name]) for name in ("table", "rule", "column", "variant")))
    evidence = findings["evidence"].array
    for (table, _, column, _), own in checks:
        used[table] |= {column, *(inputs_of(evidence[own[0]]) or ())}
    return used


def _kept_columns(table: Table, findings: int, used: set[str]) -> list[str]:
    kept = [name for name, column in table.columns.items() if column.kind is not Kind.BINARY]
    wanted = {*kept[: max(_LEAST_COLUMNS, _CELLS_KEPT // findings)], *table.key, *used}
    return [name for name in table.columns if name in wanted]
