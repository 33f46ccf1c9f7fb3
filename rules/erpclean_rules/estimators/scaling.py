"""Puts columns on one scale, on logarithms where they are skewed, unmoved by outliers."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from erpclean_rules.estimators.arrays import Floats
from erpclean_rules.tables.stored import Mask

# Far enough out for any verdict, and near enough for single precision.
_FARTHEST = 1e12
_ROWS_TO_TELL_SKEW = 20


@dataclass(frozen=True)
class Scale:
    # Above its knee a column is on logarithms, and below it linear. NaN: linear throughout.
    knee: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def fit(cls, values: Floats, logged: Mask | None = None) -> Scale:
        knee = np.full(values.shape[1], np.nan)
        for number in np.flatnonzero(logged) if logged is not None else ():
            knee[number] = _knee(values[:, number])
        bent = _bent(values, knee)
        return cls(knee, np.median(bent, axis=0), _spread(bent))

    def apply(self, values: Floats) -> Floats:
        scaled = (_bent(values, self.knee) - self.centre) / self.spread
        return np.clip(scaled, -_FARTHEST, _FARTHEST, out=scaled)

    def restore(self, scaled: Floats) -> Floats:
        bent = scaled * self.spread + self.centre
        return np.where(np.isnan(self.knee), bent, np.sinh(np.clip(bent, -300, 300)) * self.knee)


def _knee(values: Floats) -> float:
    positive = values[values > 0]
    if len(positive) >= 0.98 * len(values):
        return float(np.quantile(positive, 0.02) / 10)
    # Zero is a usual value here, and must stay near the small ones.
    return float(np.quantile(positive, 0.25))


def _bent(values: Floats, knee: Floats) -> Floats:
    logged = ~np.isnan(knee)
    if logged.any():
        values = values.copy()
        values[:, logged] = np.arcsinh(values[:, logged] / np.maximum(knee[logged], 1e-100))
    return values


def _spread(values: Floats) -> Floats:
    """From the middle 60%; but a column that is mostly one value is measured by all of them."""
    low, high = np.quantile(values, [0.2, 0.8], axis=0)
    middle = (high - low) / (2 * NormalDist().inv_cdf(0.8))
    ascending, cut = np.sort(values, axis=0), len(values) // 100 + (len(values) > 4)
    tamed = np.clip(values, ascending[cut], ascending[-1 - cut])
    deviation = np.where(np.ptp(tamed, axis=0) > 0, tamed.std(axis=0), values.std(axis=0))
    spread = np.where(middle > 0, np.maximum(middle, deviation / 5), deviation)
    return np.where((np.ptp(values, axis=0) > 0) & (spread > 0), spread, 1.0)


def positive(values: Floats) -> Mask:
    low, high = np.quantile(values, [0.02, 0.9], axis=0)
    return np.asarray((low >= 0) & (high > 0))


def skewed(values: Floats) -> Mask:
    """The columns that logarithms would make more symmetric."""
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9], axis=0)
    enough = len(values) >= _ROWS_TO_TELL_SKEW
    return np.asarray(positive(values) & (high - middle > 1.3 * (middle - low)) & enough)
