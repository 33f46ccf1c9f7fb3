"""A cleaned table's rows: the stored values, the changes, and each row's quality."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

from erpclean.databases.names import QUALITY, fitting_names
from erpclean_rules.checks.coverage import AffectedRows
from erpclean_rules.tables.stored import MIXED, TEXT, Positions, to_python
from erpclean_rules.tables.table import Table

_GRADES = pa.array(["ok", "fixed", "suspect", "invalid"], TEXT)
Grades = npt.NDArray[np.int8]
# The rows that have an unsettled finding, by table and severity.
Unsettled = Mapping[Hashable, Positions]
_GROUPS = ["table", "severity"]


def unsettled_rows(findings: pd.DataFrame, affected_rows: Sequence[AffectedRows]) -> Unsettled:
    """Include the `affected_rows` of each unsettled table-level finding."""
    is_unsettled, is_row_level = ~findings["settled"], findings["row"] >= 0
    waiting = findings.loc[is_unsettled & is_row_level, ["row", *_GROUPS]]
    rows = waiting["row"].to_numpy()
    unsettled = {group: rows[own] for group, own in waiting.groupby(_GROUPS).indices.items()}
    fields = ["table", "rule", "column", "severity"]
    table_level = findings.loc[is_unsettled & ~is_row_level, fields].fillna("").to_numpy()
    severities = {(table, rule, column): severity for table, rule, column, severity in table_level}
    for affected in affected_rows:
        scope = affected.scope
        if severity := severities.get((scope.table, scope.rule, scope.column or "")):
            for table_name, row_indices in affected.row_indices.items():
                group = table_name, severity
                unsettled[group] = np.concatenate([unsettled.get(group, rows[:0]), row_indices])
    return unsettled


def grade_rows(table: Table, unsettled: Unsettled) -> Grades:
    """Each row's offset in `_GRADES`: the worst that applies to it."""
    grades = np.zeros(table.length, dtype=np.int8)
    for patch in table.patches.values():
        grades[patch.positions] = 1
    for grade, severity in ((2, "warning"), (3, "error")):
        grades[unsettled.get((table.name, severity), [])] = grade
    return grades


def quality_of(grades: Grades) -> pa.Array:
    return _GRADES.take(grades)


def cleaned_frame(given: pd.DataFrame, table: Table, unsettled: Unsettled) -> pd.DataFrame:
    """It keeps its index, and each column with no repair keeps its dtype."""
    rows = table.whole()
    own = given.set_axis(list(table.columns), axis=1).reset_index(drop=True)
    columns = [_series(rows.stored(n)) if n in table.patches else own[n] for n in table.columns]
    columns.append(_series(quality_of(grade_rows(table, unsettled))))
    names = [*fitting_names(list(table.columns), None, taken=[QUALITY]), QUALITY]
    return pd.DataFrame(dict(zip(names, columns, strict=True))).set_axis(given.index)


def _series(values: pa.Array) -> pd.Series:
    if values.type == MIXED:
        return pd.Series(to_python(values), dtype=object)
    exact = {pa.int64(): pd.Int64Dtype()} if values.null_count else {}
    series: pd.Series = values.to_pandas(types_mapper=exact.get)
    return series
