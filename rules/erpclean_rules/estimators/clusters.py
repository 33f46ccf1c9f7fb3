"""Hierarchical clustering. An outlier is far from every cluster, and from other rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.cluster.hierarchy import fcluster, linkage

from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.estimators.arrays import Codes, Floats
from erpclean_rules.estimators.covariance import Shape, few_rows_ridge, limit, log_volume
from erpclean_rules.estimators.detectors import SIGMA, Detector, Norm
from erpclean_rules.estimators.neighbors import REFERENCES, Company, Metric
from erpclean_rules.estimators.sampling import Unfit

words = Catalogue(__file__, "clusters.messages.yaml")

_MOST_CLUSTERS = 20
_FEWEST_MEMBERS = 3
# A smaller cluster may measure its own radius far too small.
_ENOUGH_MEMBERS = 100


@dataclass(frozen=True)
class Clusters(Detector):
    metric: Metric
    # In the columns' own units, the largest cluster first.
    middles: Floats
    radii: Floats

    @classmethod
    def fit(cls, values: Floats, settings: OutlierSettings) -> Clusters:
        # In clusters of one, rows have no spread to be judged by.
        if len(values) < (least := 2 * (settings.clusters or 1)):
            raise Unfit(words("few-for-clusters", count=settings.clusters, least=least))
        norm = Norm.of(values)
        plain = Metric("euclidean", norm.scale, np.eye(values.shape[1]))
        if settings.distance == "mahalanobis":
            # The covariance of all rows blurs the clusters, and that within them is not yet known.
            metrics = [plain, norm.company.metric]
        elif settings.distance == "euclidean" and settings.scaling == "standardise":
            metrics = [plain]
        else:
            metrics = [Metric.textbook(settings.distance, values, standardise=False)]
        first = values[:REFERENCES]
        core = _few_copies(first[~Company.of(metrics[-1], first).alone(first)])
        scaled = norm.scale.apply(core)
        cuts = [cut for metric in metrics for cut in _cuts(metric, core, settings.clusters)]
        labels = min(cuts, key=lambda labels: _misfit(scaled, labels))
        shape = Shape.of(_within(scaled, labels), ridge=few_rows_ridge(scaled))
        metric = metrics[-1]
        if settings.distance == "mahalanobis":
            metric = replace(metric, whitening=shape.whitening)
        by_size = np.argsort(-np.bincount(labels), kind="stable")
        middles = np.array([np.median(core[labels == label], axis=0) for label in by_size])
        to_core, to_all = (metric.apart(own, middles) for own in (core, values))
        extents = [np.median(to_core[labels == label, n]) for n, label in enumerate(by_size)]
        radii = _radii(to_all, np.array(extents), settings.sigma or SIGMA)
        return cls(Norm(norm.scale, shape, Company.of(metric, values)), metric, middles, radii)

    def nearest(self, values: Floats) -> Codes:
        return np.asarray(self.metric.apart(values, self.middles).argmin(axis=1))

    def scores(self, values: Floats) -> Floats:
        return np.asarray((self.metric.apart(values, self.middles) / self.radii).min(axis=1))

    def centres(self, values: Floats) -> Floats:
        return self.norm.scale.apply(self.middles)[self.nearest(values)]


def _few_copies(values: Floats) -> Floats:
    """Copies have no spread, so every round quantity would seem a perfect cluster."""
    distinct, counts = np.unique(values, axis=0, return_counts=True)
    return np.repeat(distinct, np.minimum(counts, _FEWEST_MEMBERS), axis=0)


def _cuts(metric: Metric, values: Floats, wanted: int | None) -> Iterator[Codes]:
    """The rows' clusters, for each number of clusters worth trying."""
    pairs = metric.apart(values, values)[np.triu_indices(len(values), 1)]
    merges = linkage(pairs, "average" if metric.distance == "lance" else "ward")
    most = int(np.clip(len(values) // _FEWEST_MEMBERS, 1, _MOST_CLUSTERS))
    for count in [wanted] if wanted else range(1, most + 1):
        yield np.asarray(fcluster(merges, count, "maxclust"), dtype=np.int64) - 1


def _within(scaled: Floats, labels: Codes) -> Floats:
    means = np.array([scaled[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    return np.asarray(scaled - means[labels])


def _misfit(scaled: Floats, labels: Codes) -> float:
    """The classification likelihood with Schwarz's penalty. Halving one cloud does not pay."""
    (count, width), sizes = scaled.shape, np.bincount(labels)
    if len(sizes) > 1 and sizes.min() < _FEWEST_MEMBERS:
        return np.inf
    within = _within(scaled, labels) * np.sqrt(count / max(count - len(sizes), 1))
    naming = -(sizes * np.log(sizes / count)).sum()
    penalty = len(sizes) * (width + 1) * np.log(count)
    return float(count * log_volume(within, few_rows_ridge(scaled)) + naming + penalty)


def _radii(distances: Floats, extents: Floats, sigma: float) -> Floats:
    """`extents`: the median distance, in each cluster, of the rows that formed it."""
    nearest, own = distances.argmin(axis=1), distances.min(axis=1)
    common = limit(own, sigma)
    # Gross errors gather at the outer clusters, and would swell one until it took in every row.
    near = own <= np.maximum(2 * common, 8 * extents)[nearest]
    members = [own[near & (nearest == label)] for label in range(len(extents))]
    radii = np.array([limit(some, sigma) if len(some) else common for some in members])
    few = np.array([len(some) < _ENOUGH_MEMBERS for some in members])
    return np.where(few, np.maximum(radii, common), radii)
