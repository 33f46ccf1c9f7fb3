"""`erpclean.check` on each of pandas' dtypes."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import erpclean

DAYS = pd.to_datetime(["2024-03-05", "2020-01-01", "2024-03-06"])
POSITIVE, RECENT = {"min": 0}, {"min": "2024-01-01"}
COLUMNS = {
    "small": (pd.array([1, -1, None], "Int8"), POSITIVE),
    "arrow": (pd.array([1, -1, None], "int32[pyarrow]"), POSITIVE),
    "decimal": ([Decimal("1.50"), Decimal(-1), None], POSITIVE),
    "category": (pd.Categorical([1, -1, None]), POSITIVE),
    "sparse": (pd.arrays.SparseArray([0, -1, 0]), POSITIVE),
    "big-endian": (np.array([1, -1, 2], ">i4"), POSITIVE),
    "nanoseconds": (DAYS.as_unit("ns"), RECENT),
    "category of days": (pd.Categorical(DAYS), RECENT),
    "period": (DAYS.to_period("D"), RECENT),
    "interval": (pd.cut([1, 7, 2], [0, 5, 9]), {"values": ["(0, 5]"]}),
    "boolean": (pd.array([True, None, False], "boolean"), {"required": True}),
}


@pytest.mark.parametrize(("values", "checks"), COLUMNS.values(), ids=COLUMNS)
def test_each_dtype_is_judged_and_comes_back_as_it_was(values, checks):
    frame = pd.DataFrame({"id": [1, 2, 3], "x": values}, index=["b", "a", "a"])

    run = erpclean.check({"t": frame}, {"tables": {"t": {"key": "id", "columns": {"x": checks}}}})

    assert run.findings["key"].tolist() == [{"id": "2"}]
    pd.testing.assert_frame_equal(run.cleaned("t"), frame.assign(_quality=["ok", "invalid", "ok"]))
