"""The columns of findings and of changes, as a workbook shows them to people."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean.audit.reading import Published
from erpclean.exports.sheet_cells import SheetColumn, as_numbers
from erpclean.output.phrases import key_text, label
from erpclean_rules.tables.grouping import groups
from erpclean_rules.tables.stored import TEXT

_LABELS = ("severity", "status", "kind", "repair", "basis", "how")
_VALUES = ("value", "proposed", "old", "new")


def shown_columns(
    rows: pa.RecordBatch, names: Sequence[str], published: Mapping[str, Published], language: str
) -> list[SheetColumn]:
    """A name that the rows lack gives an empty column."""
    numeric = np.zeros(len(rows), dtype=bool)
    for (table, column), offsets in groups(rows["table"], rows["column"]):
        numeric[offsets] = table in published and published[table].column(column).kind.numeric

    def shown(name: str) -> SheetColumn:
        if name not in rows.schema.names:
            return pa.nulls(len(rows), TEXT)
        if name in _VALUES:
            return as_numbers(pc.if_else(numeric, rows[name], None), rows[name])
        if name == "key" or name in _LABELS:
            return _each(
                rows[name], partial(key_text if name == "key" else label, language=language)
            )
        return rows[name]

    return [shown(name) for name in names]


def _each(text: pa.Array, phrase: Callable[[str], str]) -> pa.Array:
    coded = text.dictionary_encode()
    return pa.array(map(phrase, coded.dictionary.to_pylist()), TEXT).take(coded.indices)
