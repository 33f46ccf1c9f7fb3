"""The score for a user who names no method: the worse of two distances.

One is to the nearest of a few usual rows, averaged over many draws: it follows curves and
clusters. The other is a trimmed Mahalanobis distance: it sees a broken correlation. They rank
rows well, but a long tail passes their limits, so the clusters decide which rows are flagged.
"""

from dataclasses import dataclass

import numpy as np

from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.estimators.arrays import Codes, Floats
from erpclean_rules.estimators.clusters import Clusters
from erpclean_rules.estimators.covariance import Shape, limit
from erpclean_rules.estimators.detectors import SIGMA, Detector
from erpclean_rules.estimators.scaling import Scale
from erpclean_rules.tables.stored import Mask

# So far out that the clusters need only come near to agreeing.
_GROSS = 2
_DRAWS, _PER_DRAW = 16, 32
# A small table can afford more draws, and its ranking is then less a matter of luck.
_SMALL_TABLE, _MORE_DRAWS = 20_000, 64
# Few enough for the distances to stay in the processor's cache.
_CELLS_AT_A_TIME = 2**18


@dataclass(frozen=True)
class Nearest:
    # Each drawn row as (−2x, |x|²), so that one product gives the squared distance less |row|².
    drawn: np.typing.NDArray[np.float32]
    draws: int

    @classmethod
    def draw(cls, scaled: Floats, usual: Mask, random: np.random.Generator) -> Nearest:
        pool = np.flatnonzero(usual)
        draws = _MORE_DRAWS if len(scaled) < _SMALL_TABLE else _DRAWS
        size = int(np.clip(len(pool) // 4, 1, _PER_DRAW))
        picks: Codes = np.column_stack([random.choice(pool, size, False) for _ in range(draws)])
        rows = scaled[picks.ravel()]
        return cls(np.column_stack([-2 * rows, (rows**2).sum(axis=1)]).astype(np.float32), draws)

    def distances(self, scaled: Floats) -> Floats:
        found, step = np.empty(len(scaled)), _CELLS_AT_A_TIME // len(self.drawn)
        rows = np.ones((scaled.shape[1] + 1, len(scaled)), np.float32)
        rows[:-1] = scaled.T
        own = np.einsum("ij,ij->i", scaled, scaled).astype(np.float32)
        for start in range(0, len(scaled), step):
            part = slice(start, start + step)
            squares = (self.drawn @ rows[:, part]).reshape(-1, self.draws, len(own[part]))
            found[part] = np.sqrt(np.maximum(squares.min(axis=0) + own[part], 0)).mean(axis=0)
        return found


@dataclass(frozen=True)
class Combined(Detector):
    scale: Scale
    shape: Shape
    nearest: Nearest
    # Of each of the two distances.
    medians: Floats
    limits: Floats
    clusters: Clusters

    @classmethod
    def fit(cls, values: Floats, settings: OutlierSettings) -> Combined:
        scale, random = Scale.fit(values), np.random.default_rng(settings.seed)
        scaled = scale.apply(values)
        shape = Shape.trimmed(scaled)
        far = shape.distances(scaled)
        # Outliers that were drawn would vouch for each other.
        usual = far <= np.quantile(far, 0.9)
        apart = Nearest.draw(scaled, usual, random).distances(scaled)
        nearest = Nearest.draw(scaled, usual & (apart <= np.quantile(apart[usual], 0.92)), random)
        both = np.stack([far, nearest.distances(scaled)])
        limits = np.array([limit(own, settings.sigma or SIGMA, 0.2) for own in both])
        clusters = Clusters.fit(values, settings)
        return cls(clusters.norm, scale, shape, nearest, np.median(both, axis=1), limits, clusters)

    def scores(self, values: Floats) -> Floats:
        """Zero at the median distance, and one at the limit."""
        scaled = self.scale.apply(values)
        both = np.column_stack([self.shape.distances(scaled), self.nearest.distances(scaled)])
        return np.asarray(np.maximum(*((both - self.medians) / (self.limits - self.medians)).T))

    def verdict(self, values: Floats, above: float = 1.0) -> tuple[Floats, Mask]:
        scores = self.scores(values)
        own, flagged = self.clusters.verdict(values, above)
        scores[flagged] = np.maximum(scores, own)[flagged]
        gross = (scores > _GROSS) & ~flagged
        flagged[gross] = self.clusters.verdict(values[gross], above=0.75)[1]
        return scores, flagged

    def centres(self, values: Floats) -> Floats:
        return self.clusters.centres(values)
