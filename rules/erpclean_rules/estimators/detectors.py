"""What the detectors of whole rows have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from erpclean_rules.estimators.arrays import Floats
from erpclean_rules.estimators.covariance import Shape, likeliest_scale
from erpclean_rules.estimators.neighbors import Company, Metric
from erpclean_rules.estimators.scaling import Scale
from erpclean_rules.tables.stored import Mask

SIGMA = 5.0


@dataclass(frozen=True)
class Norm:
    """The usual rows, as one normal cloud on the scale that suits them."""

    scale: Scale
    shape: Shape
    company: Company

    @classmethod
    def of(cls, values: Floats) -> Norm:
        scale = likeliest_scale(values)
        shape = Shape.robust(scale.apply(values))
        return cls(scale, shape, Company.of(Metric("mahalanobis", scale, shape.whitening), values))


@dataclass(frozen=True)
class Detector(ABC):
    norm: Norm

    @abstractmethod
    def scores(self, values: Floats) -> Floats:
        """How far out each row lies, as a multiple of the limit."""

    def verdict(self, values: Floats, above: float = 1.0) -> tuple[Floats, Mask]:
        """The scores, and the rows that are both past the limit and alone."""
        scores = self.scores(values)
        flagged = scores > above
        far, company = values[flagged], self.norm.company
        flagged[flagged] = company.alone(far) & (self.scores(company.answered(far)) > above)
        return scores, flagged

    def centres(self, values: Floats) -> Floats:
        """Where each row belongs, on the norm's scale."""
        return self.norm.shape.centre

    def blame(self, values: Floats) -> tuple[Floats, Floats]:
        """Each column's share of the fault, and the value that the other columns suggest.

        The share is how much nearer the row would come if that column alone were mended.
        """
        scaled, whitening = self.norm.scale.apply(values), self.norm.shape.whitening
        precision = whitening @ whitening.T
        pull = (scaled - self.centres(values)) @ precision
        gains = pull**2 / np.diag(precision) + 1e-12
        expected = self.norm.scale.restore(scaled - pull / np.diag(precision))
        return gains / gains.sum(axis=1, keepdims=True), expected
