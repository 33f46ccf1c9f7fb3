"""The arrays that models work on."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import numpy.typing as npt

from erpclean_rules.config.classifiers import Encoding
from erpclean_rules.tables.stored import Mask

Codes = npt.NDArray[np.int64]
Floats = npt.NDArray[np.float64]
# A model's inputs: codes for a category, and floats for a number.
Columns = Sequence[npt.NDArray[Any]]

# Rows at a time, where each has a figure for every input or class.
_CHUNK = 16_384


def chosen(columns: Columns, rows: Mask | Codes | slice) -> Columns:
    return [column[rows] for column in columns]


def chunks(count: int) -> list[slice]:
    """At least one, so that no rows still give arrays of the right shape."""
    return [slice(start, start + _CHUNK) for start in range(0, max(count, 1), _CHUNK)]


class FeatureSpec(Protocol):
    """What an estimator needs to know of one input column."""

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The categories, or None for a numeric column."""

    @property
    def encoding(self) -> Encoding: ...
