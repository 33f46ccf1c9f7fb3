"""The three classifiers, behind one way to train and one to predict."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Protocol

import numpy as np

from erpclean_rules.config.classifiers import ModelSettings
from erpclean_rules.estimators import network
from erpclean_rules.estimators.arrays import Codes, Columns, FeatureSpec, Floats, chosen, chunks
from erpclean_rules.estimators.threads import one_thread
from erpclean_rules.estimators.tree import ABOVE, BELOW, LEAF, Tree, grow
from erpclean_rules.tables.stored import Mask

_DECAY = 0.02


@dataclass(frozen=True)
class Opinion:
    """What a model makes of some rows."""

    best: Codes
    # The model's own probability of that class. `Calibration` says what it is worth.
    sure: Floats
    # How likely the row's own class is, as a share of the best one's likelihood.
    odds: Floats
    # False where the row has a value that the model has not met.
    known: Mask

    @staticmethod
    def joined(parts: Sequence[Opinion], order: Codes | slice = slice(None)) -> Opinion:
        joined = ([getattr(part, field.name) for part in parts] for field in fields(Opinion))
        return Opinion(*(np.concatenate(arrays)[order] for arrays in joined))


class Model(Protocol):
    def opinion(self, columns: Columns, classes: Codes) -> Opinion:
        """A class that is negative, or past the last, is one that the model does not have."""


@dataclass(frozen=True)
class TreeModel:
    tree: Tree
    # Ascending keys of a leaf and a class, and the training rows that have both.
    cells: Codes
    counts: Codes
    kinds: int
    # For each column with a threshold: in each leaf, the least and most of the agreeing rows.
    reach: dict[int, Floats]

    @classmethod
    def fit(cls, columns: Columns, classes: Codes, kinds: int, prune: bool) -> TreeModel:
        tree = grow(columns, classes, prune)
        nodes = tree.reached(columns)
        agreeing, reach = tree.best[nodes] == classes, {}
        for number in tree.thresholded():
            least, most = reach[number] = np.full((2, len(tree.size)), np.nan)
            np.fmin.at(least, nodes[agreeing], columns[number][agreeing])
            np.fmax.at(most, nodes[agreeing], columns[number][agreeing])
        return cls(tree, *np.unique(nodes * kinds + classes, return_counts=True), kinds, reach)

    def _borderline(self, columns: Columns, classes: Codes, nodes: Codes) -> Mask:
        """Past the last of its leaf's rows, and with the class that lies across the threshold."""
        tree, found = self.tree, np.zeros(len(nodes), bool)
        for number, (least, most) in self.reach.items():
            values = columns[number]
            for side, past in ((ABOVE, values < least[nodes]), (BELOW, values > most[nodes])):
                bound = tree.bounds(number, side, tree.threshold)[nodes]
                rows = np.flatnonzero(past & ~np.isnan(bound))
                moved = list(chosen(columns, rows))
                moved[number] = bound[rows] if side == BELOW else np.nextafter(bound[rows], -np.inf)
                found[rows] |= tree.best[tree.reached(moved)] == classes[rows]
        return found

    def opinion(self, columns: Columns, classes: Codes) -> Opinion:
        tree = self.tree
        nodes = tree.reached(columns)
        borderline = self._borderline(columns, classes, nodes)
        wanted = np.where((classes >= 0) & (classes < self.kinds), nodes * self.kinds + classes, -1)
        at = np.minimum(np.searchsorted(self.cells, wanted), len(self.cells) - 1)
        alike = np.where(self.cells[at] == wanted, self.counts[at], 0)
        hits = tree.hits[nodes]
        # One other row with the same value may well be the same slip made twice.
        odds = np.maximum(alike - (hits > 3), 0) / hits
        sure = (hits + 0.5) / (tree.size[nodes] + 1)
        known = tree.feature[nodes] == LEAF
        return Opinion(tree.best[nodes], sure, np.where(borderline, 1.0, odds), known)


class ScoringModel(ABC):
    @abstractmethod
    def probabilities(self, columns: Columns) -> tuple[Floats, Mask]:
        """Each class's probability for each row, and `Opinion.known`."""

    @one_thread()
    def opinion(self, columns: Columns, classes: Codes) -> Opinion:
        parts = []
        for rows in chunks(len(classes)):
            shares, known = self.probabilities(chosen(columns, rows))
            own, sure = classes[rows], shares.max(axis=1)
            exists = (own >= 0) & (own < shares.shape[1])
            odds = shares[np.arange(len(own)), own * exists] * exists / sure
            parts.append(Opinion(shares.argmax(axis=1), sure, odds, known))
        return Opinion.joined(parts)


@dataclass(frozen=True)
class NetworkModel(ScoringModel):
    encoder: network.Encoder
    network: network.Network

    @classmethod
    def fit(
        cls,
        features: Sequence[FeatureSpec],
        columns: Columns,
        classes: Codes,
        kinds: int,
        settings: ModelSettings,
    ) -> NetworkModel:
        # Rows that are alike are trained on once, with a weight.
        rows = np.nan_to_num(np.column_stack([*columns, classes]), nan=np.inf)
        _, first, counts = np.unique(rows, axis=0, return_index=True, return_counts=True)
        if len(first) > network.MOST_ROWS:
            first, counts = np.arange(network.MOST_ROWS), np.ones(network.MOST_ROWS, np.int64)
        columns = chosen(columns, first)
        encoder = network.Encoder.fit(features, columns)
        loss = partial(network.cross_entropy, classes[first])
        inputs, _ = encoder.apply(columns)
        weights = counts.astype(np.float64)
        return cls(encoder, network.train(inputs, weights, kinds, loss, _DECAY, settings))

    def probabilities(self, columns: Columns) -> tuple[Floats, Mask]:
        inputs, known = self.encoder.apply(columns)
        return network.softmax(self.network.forward(inputs)[1]), known


@dataclass(frozen=True)
class BayesModel(ScoringModel):
    """Naive Bayes: Laplace's correction for categories, and a normal curve for numbers."""

    priors: Floats
    # For a category, each code's count in each class. For a number, each class's mean and variance.
    tables: Sequence[Floats]

    @classmethod
    def fit(
        cls, features: Sequence[FeatureSpec], columns: Columns, classes: Codes, kinds: int
    ) -> BayesModel:
        tables = []
        for feature, column in zip(features, columns, strict=True):
            if feature.labels is None:
                tables.append(_moments(column, classes, kinds))
            else:
                cells = (len(feature.labels) + 2) * kinds
                counts = np.bincount(column * kinds + classes, minlength=cells)
                tables.append(counts.reshape(-1, kinds).astype(np.float64))
        return cls(np.bincount(classes, minlength=kinds) / len(classes), tables)

    @staticmethod
    def likelihoods(counts: Floats) -> Floats:
        return np.asarray((counts + 1) / (counts.sum(axis=0) + counts.any(axis=1).sum()))

    def probabilities(self, columns: Columns) -> tuple[Floats, Mask]:
        logs = np.log(self.priors, out=np.full_like(self.priors, -np.inf), where=self.priors > 0)
        logs = np.tile(logs, (len(columns[0]), 1))
        known = np.ones(len(logs), bool)
        for table, column in zip(self.tables, columns, strict=True):
            if column.dtype.kind == "f":
                mean, variance = table
                squares = np.minimum(np.abs(column[:, None] - mean) / np.sqrt(variance), 1e6) ** 2
                logs -= np.nan_to_num(squares + np.log(variance)) / 2
            else:
                seen = table.sum(axis=1)[column] > 0
                logs += np.log(self.likelihoods(table)[column]) * seen[:, None]
                known &= seen
        return network.softmax(logs), known


def _moments(values: Floats, classes: Codes, kinds: int) -> Floats:
    filled = ~np.isnan(values)
    values, classes = values[filled], classes[filled]
    counts = np.maximum(np.bincount(classes, minlength=kinds), 1)
    means = np.bincount(classes, values, kinds) / counts
    variances = np.bincount(classes, (values - means[classes]) ** 2, kinds) / counts
    # A class with one value would otherwise rule out every other.
    least = values.var() / 1000 if len(values) else 0.0
    return np.stack([means, np.maximum(variances, least or 1.0)])
