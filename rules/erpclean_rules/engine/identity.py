"""Gives each finding an id that stays the same from run to run and in any row order."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import PLACE, Findings
from erpclean_rules.engine.snapshots import json_objects, json_values
from erpclean_rules.engine.stored_ids import StoredIds
from erpclean_rules.schema.duplicates import RULE as DUPLICATE
from erpclean_rules.tables.grouping import groups, regrouped
from erpclean_rules.tables.keys import joined_text, row_text
from erpclean_rules.tables.stored import (
    BYTES,
    TEXT,
    Mask,
    Positions,
    mask_of,
    text_scalar,
    unchunked,
)
from erpclean_rules.tables.table import SHEET_ROW, Rows, Table, text_series

# The place of a finding that is about a whole table.
_NOWHERE = pa.record_batch(
    [["{}"], [None], [None]],
    schema=pa.schema({"key": TEXT, "identity": TEXT, "sheet_row": pa.int64()}),
)


def digest(frame: pd.DataFrame, columns: Sequence[str]) -> pd.Series[str]:
    """A lasting hash of these columns, for each row."""
    return text_series(_digest([_arrow(frame[name]) for name in columns]), frame.index)


def _digest(parts: Sequence[pa.Array]) -> pa.Array:
    # Stored ids depend on this: never change it.
    texts = joined_text([part.cast(TEXT).fill_null("\x00") for part in parts])
    coded = texts.cast(BYTES).dictionary_encode()
    hashed = [blake2b(text, digest_size=8).hexdigest() for text in coded.dictionary.to_pylist()]
    return pa.array(hashed, TEXT).take(coded.indices)


def _arrow(values: pd.Series) -> pa.Array:
    return unchunked(pa.array(values, from_pandas=True))


def repeated_keys(findings: Findings, tables: Mapping[str, Table]) -> dict[str, Positions]:
    """For each table, the rows that its key does not tell apart."""
    found = findings.data.select(["table", "variant", "row"])
    found = found.filter(pc.equal(findings.data["rule"], DUPLICATE))
    rows = found["row"].to_numpy()
    return {
        name: rows[own]
        for (name, variant), own in groups(found["table"], found["variant"])
        if variant == ", ".join(tables[name].key)
    }


def identify(
    findings: pd.DataFrame,
    source: Mapping[str, Table],
    judged: Mapping[str, Table],
    repeated: Mapping[str, Positions],
    stored_ids: StoredIds | None = None,
) -> pd.DataFrame:
    """Add `id`, `key`, `sheet_row`, `value` and `basis`, and keep one finding for each id.

    Rows are known by their values in `source`; `judged` holds the repairs made so far.
    A finding on a keyless row keeps the id that `stored_ids` has for it.
    """
    # A later stage may repeat a rule's finding, to add a proposal that it has learned.
    frame = findings.drop_duplicates(PLACE, keep="last", ignore_index=True)
    table, rule, column, variant, cause, rests_on = (
        _arrow(frame[name]).cast(TEXT)
        for name in ("table", "rule", "column", "variant", "cause", "rests_on")
    )
    rows = frame["row"].to_numpy(dtype=np.int64)
    places = _places(table, rows, source, repeated)
    value, on_repair = _values(table, column, rows, judged)
    # A fault in a repaired value is a finding of its own, and another for each value tried.
    repaired_to = pc.if_else(on_repair, value.fill_null(""), text_scalar(None))
    named = [table, rule, column, variant, places["identity"], repaired_to]
    ids = _digest([*named, _occurrences(named, rows, places["sheet_row"])])
    is_keyless = mask_of(places["sheet_row"].is_valid())
    if stored_ids is not None and len(stored_ids.findings) and is_keyless.any():
        keyless = frame[PLACE].assign(id=text_series(ids), value=text_series(value))[is_keyless]
        restored_ids = _arrow(stored_ids.restore_ids(keyless, source)).cast(TEXT)
        ids = pc.replace_with_mask(ids, pa.array(is_keyless), restored_ids)
    texts = {
        "key": places["key"],
        "value": value,
        "id": ids,
        "cause": pc.if_else(cause.is_valid(), _digest([cause]), ids),
        "basis": _digest([value, rests_on]),
    }
    return frame.drop(columns="rests_on").assign(
        **{name: text_series(own) for name, own in texts.items()},
        sheet_row=places["sheet_row"].to_pandas(types_mapper=lambda _: pd.Int64Dtype()),
        on_repair=on_repair,
    )


def basis_of(findings: pd.DataFrame) -> pd.Series[str]:
    """What a decision rests on. Not the proposal, which may drift while no value changes."""
    return digest(findings, ["value", "rests_on"])


def _occurrences(named: Sequence[pa.Array], rows: Positions, sheet_row: pa.Array) -> pa.Array:
    """Rows that are alike in every value are numbered, and then their order does not matter."""
    numbers = np.zeros(len(rows), dtype=np.int64)
    loose = np.flatnonzero(mask_of(sheet_row.is_valid()))
    if len(loose):
        loose = loose[np.argsort(rows[loose], kind="stable")]
        names = joined_text([part.take(loose).fill_null("\x00") for part in named])
        alike = pd.Series(names.dictionary_encode().indices.to_numpy())
        numbers[loose] = alike.groupby(alike).cumcount()
    return pa.array(numbers)


def _places(
    tables: pa.Array,
    rows: Positions,
    source: Mapping[str, Table],
    repeated: Mapping[str, Positions],
) -> pa.RecordBatch:
    parts, offsets = [], []
    for (name, whole), own in groups(tables, pa.array(rows < 0)):
        if whole:
            parts.append(_NOWHERE.take(np.zeros(len(own), dtype=np.int64)))
        else:
            parts.append(locate_rows(source[name].take(rows[own]), repeated.get(name)))
        offsets.append(own)
    return regrouped(pa.concat_batches([_NOWHERE[:0], *parts]), offsets)


def _values(
    tables: pa.Array, columns: pa.Array, rows: Positions, judged: Mapping[str, Table]
) -> tuple[pa.Array, Mask]:
    """Each flagged cell's text, and whether a repair put it there."""
    parts, offsets, on_repair = [pa.nulls(0, TEXT)], [], np.zeros(len(rows), dtype=bool)
    for (name, column, whole), own in groups(tables, columns, pa.array(rows < 0)):
        offsets.append(own)
        if whole or column is None:
            parts.append(pa.nulls(len(own), TEXT))
            continue
        parts.append(judged[name].take(rows[own]).cells(column).text)
        if patch := judged[name].patches.get(column):
            on_repair[own] = np.isin(rows[own], patch.positions)
    return regrouped(pa.concat_arrays(parts), offsets), on_repair


def locate_rows(rows: Rows, repeated: Positions | None) -> pa.RecordBatch:
    """Each row's `key` as JSON and its `identity`; and `sheet_row` where no key is its own."""
    key = rows.table.key
    keyless = np.ones(len(rows), dtype=bool)
    for name in key:
        keyless &= rows.cells(name).blank
    loose = keyless if repeated is None else keyless | rows.index.isin(repeated)
    keys = identity = pa.nulls(len(rows), TEXT)
    sheet_row = pa.nulls(len(rows), pa.int64())
    if key:
        keys = json_objects({name: json_values(rows.cells(name).text) for name in key})
        identity = row_text(rows, key)
    if loose.any():
        sheet_row = pc.if_else(loose, rows.stored(SHEET_ROW).cast(pa.int64()), sheet_row)
        keys = pc.if_else(keyless, json_objects({"_row": json_values(sheet_row.cast(TEXT))}), keys)
        whole = row_text(rows.where(loose), sorted(rows.table.columns))
        identity = pc.replace_with_mask(
            identity, pa.array(loose), joined_text([text_scalar(""), whole])
        )
    return pa.record_batch([keys, identity, sheet_row], schema=_NOWHERE.schema)
