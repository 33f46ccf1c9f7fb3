"""The three distances, and whether a row has company."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.spatial.distance import cdist

from erpclean_rules.config.outliers import Distance
from erpclean_rules.estimators.arrays import Floats
from erpclean_rules.estimators.scaling import Scale
from erpclean_rules.tables.stored import Mask

# Rows to compare with. A full matrix of distances would grow with the square of the table.
REFERENCES = 1000
_ROWS_AT_A_TIME = 2048


@dataclass(frozen=True)
class Metric:
    distance: Distance
    scale: Scale
    # The identity, unless the distance is Mahalanobis's.
    whitening: Floats

    @classmethod
    def textbook(cls, distance: Distance, values: Floats, standardise: bool) -> Metric:
        """With the plain mean, deviation and covariance of all rows. Lance takes raw values."""
        width = values.shape[1]
        centre = np.zeros(width) if distance == "lance" else values.mean(axis=0)
        spread = np.ones(width)
        if distance == "mahalanobis" or (distance == "euclidean" and standardise):
            spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0, ddof=1), 1)
        scale, whitening = Scale(np.full(width, np.nan), centre, spread), np.eye(width)
        if distance == "mahalanobis":
            variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(scale.apply(values).T)))
            real = variances > 1e-10
            whitening = axes[:, real] / np.sqrt(variances[real])
        return cls(distance, scale, whitening)

    def points(self, values: Floats) -> Floats:
        return np.asarray(self.scale.apply(values) @ self.whitening)

    def apart(self, values: Floats, others: Floats) -> Floats:
        """From each row to each of the others, both in the columns' own units."""
        return self.between(self.points(values), self.points(others))

    def between(self, points: Floats, others: Floats) -> Floats:
        if self.distance == "lance":
            return np.asarray(cdist(points, others, "canberra"), dtype=np.float64)
        squares = (points**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * points @ others.T
        squares = np.maximum(squares, 0)
        return np.asarray(np.sqrt(squares))


@dataclass(frozen=True)
class Company:
    """Rows that lie together are a family of their own, however far from the rest."""

    metric: Metric
    references: Floats
    # A family has this many of the references, the row itself included.
    members: int
    radius: float
    # A rare answer in a column of 0 and 1 is not a wrong one, so it counts as the usual answer.
    # NaN for any other column.
    answers: Floats

    @classmethod
    def of(cls, metric: Metric, values: Floats) -> Company:
        yes_or_no = np.isin(values, (0, 1)).mean(axis=0) > 0.98
        answers = np.where(yes_or_no, np.median(values, axis=0).round(), np.nan)
        references = metric.points(_answered(values[:REFERENCES], answers))
        members = int(np.clip(len(references) // 4, 2, 12))
        reach = cls(metric, references, members, 0.0, answers)._reach(references)
        middle, upper = np.quantile(reach, [0.5, 0.9 if len(reach) >= 50 else 0.75], method="lower")
        growth = np.clip(upper / max(middle, 1e-9), 1.2, 2)
        return cls(metric, references, members, float(upper * growth**1.5 + 1e-5), answers)

    def answered(self, values: Floats) -> Floats:
        return _answered(values, self.answers)

    def alone(self, values: Floats) -> Mask:
        return self._reach(self.metric.points(self.answered(values))) > self.radius

    def _reach(self, points: Floats) -> Floats:
        last = self.members - 1
        parts = np.array_split(points, len(points) // _ROWS_AT_A_TIME + 1)
        distances = (self.metric.between(part, self.references) for part in parts)
        return np.concatenate(
            [np.partition(own, last, axis=1)[:, last].copy() for own in distances]
        )


def _answered(values: Floats, answers: Floats) -> Floats:
    return np.where(~np.isnan(answers) & np.isin(values, (0, 1)), answers, values)
