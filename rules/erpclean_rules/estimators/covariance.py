"""The shape of the usual rows, and how far out is too far, unmoved by the outliers."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from erpclean_rules.estimators.arrays import Floats
from erpclean_rules.estimators.scaling import Scale, positive, skewed
from erpclean_rules.tables.stored import Mask

# The least variance, in scaled units, of any direction: an exact relation would have none.
LEAST_VARIANCE = 1e-4


def likeliest_scale(values: Floats) -> Scale:
    """Logarithms for no column, the skewed ones or every positive one, as fits a normal best.

    The last keeps a product such as quantity × price a straight relation.
    """
    if not (lopsided := skewed(values)).any():
        return Scale.fit(values)
    scales = [Scale.fit(values, logged) for logged in (None, lopsided, positive(values))]
    usual = np.logical_and.reduce([Shape.robust(s.apply(values)).usual for s in scales[1:]])
    return min(scales, key=lambda scale: _misfit(scale, values[usual]))


def _misfit(scale: Scale, values: Floats) -> float:
    logged = ~np.isnan(scale.knee)
    magnitudes = np.hypot(values[:, logged], scale.knee[logged])
    stretch = np.log(magnitudes).mean(axis=0).sum()
    return float(log_volume(scale.apply(values)) + np.log(scale.spread).sum() + stretch)


def covariance(values: Floats) -> Floats:
    centred = values - values.mean(axis=0)
    return np.asarray(centred.T @ centred / max(len(values) - 1, 1))


def log_volume(values: Floats, ridge: float = 0.0) -> float:
    variances = np.maximum(np.linalg.eigvalsh(covariance(values)) + ridge, LEAST_VARIANCE)
    return float(np.log(variances).sum() / 2)


@dataclass(frozen=True)
class Shape:
    """The centre and covariance of the usual rows."""

    centre: Floats
    # Turns offsets from the centre into ones whose length is the Mahalanobis distance.
    whitening: Floats
    usual: Mask

    @classmethod
    def of(cls, values: Floats, usual: Mask | None = None, ridge: float = 0.0) -> Shape:
        usual = np.ones(len(values), bool) if usual is None else usual
        variances, axes = np.linalg.eigh(covariance(values[usual]))
        whitening = axes / np.sqrt(np.maximum(variances + ridge, LEAST_VARIANCE))
        return cls(values[usual].mean(axis=0), whitening, usual)

    @classmethod
    def trimmed(cls, scaled: Floats) -> Shape:
        """Fitted again and again to the nearest 80%, so that outliers cannot hide each other."""
        distances = lengths(scaled)
        for _ in range(6):
            near = distances <= np.quantile(distances, 0.8)
            # Few rows say little of many columns' correlations.
            doubt = scaled[near].var(axis=0).sum() / (2 * near.sum())
            shape = cls.of(scaled, near, ridge=0.01 + doubt)
            distances = shape.distances(scaled)
        return shape

    @classmethod
    def robust(cls, scaled: Floats) -> Shape:
        """Fitted to every row but the plain outliers."""
        shape = cls.trimmed(scaled)
        for _ in range(2):
            distances = shape.distances(scaled)
            shape = cls.of(scaled, distances <= limit(distances, 5), few_rows_ridge(scaled))
        return shape

    def distances(self, values: Floats) -> Floats:
        return lengths((values - self.centre) @ self.whitening)


def few_rows_ridge(values: Floats) -> float:
    """With hardly more rows than columns, chance relations look exact."""
    count, width = values.shape
    return float(min(width / count, 1.0) ** 2) if count < 5 * width else 0.0


def lengths(offsets: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", offsets, offsets)))


def limit(distances: Floats, sigma: float, least_spread: float = 1e-6) -> float:
    """The median, plus `sigma` deviations as the upper side of the distances shows them."""
    share = 0.9 if len(distances) >= 50 else 0.8
    middle, upper = np.quantile(distances, [0.5, share], method="lower")
    spread = max((upper - middle) / NormalDist().inv_cdf(share), least_spread)
    # A spread measured on few rows may be far too small.
    spread = max(spread, middle * min(0.1 + 4 / len(distances), 0.35))
    return float(middle + sigma * spread)
