"""Principal components of the correlation matrix: as a ranking, and as a detector."""

from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.special import chdtrc

from erpclean_rules.config.outliers import Components, OutlierSettings
from erpclean_rules.estimators.arrays import Floats
from erpclean_rules.estimators.covariance import LEAST_VARIANCE, covariance, few_rows_ridge, limit
from erpclean_rules.estimators.detectors import SIGMA, Detector, Norm

_SINGULAR = 1e-10


@dataclass(frozen=True)
class Principal:
    mean: Floats
    deviation: Floats
    correlation: Floats
    count: int
    # In descending order, with a vector in each row.
    eigenvalues: Floats
    vectors: Floats

    @classmethod
    def of(cls, values: Floats, directions: Floats | None = None) -> Principal:
        """Each vector is signed so that its entries, times their directions, sum above zero."""
        deviation = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0, ddof=1), 1)
        correlation = covariance(values / deviation)
        eigenvalues, axes = np.linalg.eigh(correlation)
        vectors = axes.T[::-1]
        lean = np.round(vectors.sum(axis=1) if directions is None else vectors @ directions, 12)
        # Entries that cancel out leave the sign to the first of them.
        first = vectors[np.arange(len(vectors)), (np.abs(vectors) > 1e-9).argmax(axis=1)]
        vectors = vectors * np.sign(np.where(lean == 0, first, lean))[:, None]
        figures = (correlation, len(values), np.maximum(eigenvalues[::-1], 0), vectors)
        return cls(values.mean(axis=0), deviation, *figures)

    @property
    def shares(self) -> Floats:
        return np.asarray(self.eigenvalues / max(self.eigenvalues.sum(), _SINGULAR))

    def kept(self, components: Components) -> int:
        if components == "eigenvalue":
            return max(int((self.eigenvalues > 1).sum()), 1)
        if isinstance(components, float):
            components = int((np.cumsum(self.shares) <= components).sum()) + 1
        return min(components, len(self.eigenvalues))

    def scores(self, values: Floats) -> Floats:
        return np.asarray((values - self.mean) / self.deviation @ self.vectors.T)

    def composite(self, values: Floats, kept: int) -> Floats:
        return np.asarray(self.scores(values)[:, :kept] @ self.shares[:kept])

    @property
    def singular(self) -> bool:
        return bool(self.eigenvalues[-1] < _SINGULAR)

    def kmo(self) -> float:
        inverse = np.linalg.inv(self.correlation)
        partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
        pairs = np.triu_indices(len(inverse), 1)
        plain, rest = (self.correlation[pairs] ** 2).sum(), (partial[pairs] ** 2).sum()
        return float(plain / max(plain + rest, _SINGULAR))

    def bartlett(self) -> tuple[float, int, float]:
        """χ², its degrees of freedom, and p."""
        width = len(self.eigenvalues)
        chi_square = -(self.count - 1 - (2 * width + 5) / 6) * np.log(self.eigenvalues).sum()
        freedom = width * (width - 1) // 2
        return float(chi_square), freedom, float(chdtrc(freedom, max(chi_square, 0)))


@dataclass(frozen=True)
class Reconstruction(Detector):
    principal: Principal
    kept: int
    variances: Floats
    limits: Floats

    @classmethod
    def fit(cls, values: Floats, settings: OutlierSettings) -> Reconstruction:
        norm = Norm.of(values)
        principal = Principal.of(norm.scale.apply(values[norm.shape.usual]))
        variances = np.maximum(principal.eigenvalues + few_rows_ridge(values), LEAST_VARIANCE)
        unlimited = cls(norm, principal, principal.kept(settings.components), variances, np.ones(3))
        roots = np.sqrt(unlimited.statistics(values))
        sigma = settings.sigma or SIGMA
        # A single score's upper side looks narrower than its tail is, so none counts for less than
        # nine tenths of the deviation that its eigenvalue gives it.
        floors = 0.9 * np.sqrt([1, variances[unlimited.kept :].max(initial=LEAST_VARIANCE), 1])
        limits = [limit(own, sigma, least) for own, least in zip(roots, floors, strict=True)]
        return replace(unlimited, limits=np.array(limits) ** 2)

    def statistics(self, values: Floats) -> Floats:
        """Hotelling's T², the squared reconstruction error, and that error by Hawkins's weights.

        The last sees a tight relation broken, where a loose one would drown it in the plain error.
        """
        squares = self.principal.scores(self.norm.scale.apply(values)) ** 2
        weighted, kept = squares / self.variances, self.kept
        return np.stack(
            [weighted[:, :kept].sum(1), squares[:, kept:].sum(1), weighted[:, kept:].sum(1)]
        )

    def scores(self, values: Floats) -> Floats:
        return np.asarray(np.sqrt((self.statistics(values) / self.limits[:, None]).max(axis=0)))
