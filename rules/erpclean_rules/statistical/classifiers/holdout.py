"""Trains a classifier fold by fold, and measures it on the rows that each fold left out."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from erpclean_rules.core.messages import Text
from erpclean_rules.estimators.arrays import Codes, Columns, Floats, chosen
from erpclean_rules.estimators.models import BayesModel, Model, NetworkModel, Opinion, TreeModel
from erpclean_rules.estimators.sampling import Unfit
from erpclean_rules.estimators.tree import grow
from erpclean_rules.statistical.classifiers.features import categories, codes
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.statistical.classifiers.training import Question, Training
from erpclean_rules.tables.stored import Mask

METHODS = ("tree", "bayes", "bp")
_MOST_CLASSES = {"tree": 5000, "bayes": 200, "bp": 200}
# A trusted table up to this size may be a policy written out, with one row for each case.
_SMALL_TABLE = 500
# Bands of a model's own certainty, each with half the doubt of the one before.
_BANDS = 8
# Beyond this share of a column, disagreement is taken for true variety.
MOST_SLIPS = 0.06


@dataclass(frozen=True)
class Examples:
    """The training rows that have a class."""

    question: Question
    labels: tuple[str, ...]
    columns: Columns
    classes: Codes
    fold: Codes

    @classmethod
    def of(cls, training: Training) -> Examples:
        name = training.question.column
        cells = training.rows.cells(name)
        labels = categories(cells)
        filled = ~cells.blank
        if len(labels) < 2:
            raise Unfit(words("one-class", column=name))
        if len(labels) > max(0.8 * filled.sum(), 20):
            raise Unfit(words("no-classes", column=name, count=len(labels)))
        columns, classes = chosen(training.columns, filled), codes(cells, labels)[filled]
        return cls(training.question, labels, columns, classes, training.fold[filled])

    def where(self, rows: Mask) -> Examples:
        columns = chosen(self.columns, rows)
        return replace(self, columns=columns, classes=self.classes[rows], fold=self.fold[rows])


@dataclass(frozen=True)
class Calibration:
    """How often held-out predictions were right, in each band of the model's own certainty."""

    rows: Codes
    hits: Floats

    @classmethod
    def of(cls, opinion: Opinion, classes: Codes) -> Calibration:
        bands, right = _band(opinion.sure[opinion.known]), (opinion.best == classes)[opinion.known]
        return cls(
            np.bincount(bands, None, _BANDS), np.bincount(bands, right, _BANDS).astype(float)
        )

    def confidence(self, sure: Floats) -> Floats:
        overall = (self.hits.sum() + 1) / (self.rows.sum() + 2)
        bands = _band(sure)
        # A band with few rows leans on four more, as right as the model is overall.
        hits: Floats = self.hits[bands] + 4 * np.minimum(sure, overall)
        return np.asarray(np.round(hits / (self.rows[bands] + 4), 4))

    def _slips(self) -> tuple[float, int]:
        """The share that disagrees even among the surest quarter, and how many rows those are."""
        rows, hits = np.cumsum(self.rows[::-1]), np.cumsum(self.hits[::-1])
        surest = np.searchsorted(rows, rows[-1] / 4)
        count = max(int(rows[surest]), 1)
        return float(1 - hits[surest] / count), count

    def despite_slips(self, sure: Floats) -> Floats:
        """As `confidence`, but a held-out row that was itself mistyped is no miss of the model's.

        Slips strike every kind of row alike, so only what a band has beyond them counts.
        """
        (slips, count), plain = self._slips(), self.confidence(sure)
        rows = self.rows[_band(sure)] + 2
        by_chance = 2 * np.sqrt(slips / rows + slips / count)
        excused = min(slips, MOST_SLIPS) + np.minimum(by_chance, slips) * (slips <= MOST_SLIPS)
        unseen = (1 + np.sqrt(slips * rows) / 2) / rows
        upper_bound = np.minimum(plain + excused, 1)
        return np.asarray(np.round(np.maximum(plain, upper_bound - unseen), 4))

    @property
    def enough(self) -> float:
        """The confidence that a finding needs: less where even the surest rows hold slips."""
        return float(max(0.93 - 1.5 * self._slips()[0] - 3 / max(int(self.rows.sum()), 1), 0.75))


def _band(sure: Floats) -> Codes:
    error_probability = np.maximum(1 - sure, 1e-9)
    return np.minimum(-np.log2(error_probability), _BANDS - 1).astype(np.int64)


@dataclass(frozen=True)
class Trial:
    """One method's model for each fold, and how they did on the rows that they had not seen."""

    method: str
    models: Sequence[Model]
    held_out: Opinion
    calibration: Calibration
    accuracy: float
    seconds: float


def fit(method: str, examples: Examples, prune: bool) -> Model:
    question, kinds = examples.question, len(examples.labels)
    if kinds > _MOST_CLASSES[method]:
        limit = _MOST_CLASSES[method]
        raise Unfit(words("many-classes", column=question.column, count=kinds, most=limit))
    learned_from = (examples.columns, examples.classes, kinds)
    if method == "tree":
        return TreeModel.fit(*learned_from, prune)
    if method == "bayes":
        return BayesModel.fit(question.features, *learned_from)
    return NetworkModel.fit(question.features, *learned_from, question.settings)


def is_policy(examples: Examples) -> bool:
    """A small table in which no two rows contradict each other."""
    if len(examples.classes) > _SMALL_TABLE:
        return False
    tree = grow(examples.columns, examples.classes, prune=False)
    reached = tree.reached(examples.columns)
    # Thresholds can fit any noise, so they count only in a table too small to test.
    testable = len(reached) > 100 and not np.isnan(tree.threshold).all()
    return bool((tree.best[reached] == examples.classes).all()) and not testable


def try_method(method: str, examples: Examples, prune: bool) -> Trial:
    started = time.perf_counter()
    others = [examples.fold != fold for fold in range(examples.question.folds)]
    if not all(rows.any() for rows in others):
        raise Unfit(words("too-few-rows", count=len(examples.classes), least=10))
    models = [fit(method, examples.where(rows), prune) for rows in others]
    held_out = opinions(models, examples.fold, examples.columns, examples.classes)
    accuracy = float((held_out.best == examples.classes).mean())
    calibration = Calibration.of(held_out, examples.classes)
    return Trial(method, models, held_out, calibration, accuracy, time.perf_counter() - started)


def compare(examples: Examples, prune: bool) -> list[Trial]:
    """Each method that can be trained, the most accurate first; of equals, the plainest."""
    able = [method for method in METHODS if len(examples.labels) <= _MOST_CLASSES[method]]
    trials = [try_method(method, examples, prune) for method in able or METHODS]
    return sorted(trials, key=lambda trial: (not converged(trial.models), -trial.accuracy))


def opinions(models: Sequence[Model], fold: Codes, columns: Columns, classes: Codes) -> Opinion:
    """Each row as the model of its fold sees it."""
    parts, places, taken = [], np.empty_like(fold), 0
    for number, model in enumerate(models):
        rows = np.flatnonzero(fold == number)
        parts.append(model.opinion(chosen(columns, rows), classes[rows]))
        places[rows] = taken + np.arange(len(rows))
        taken += len(rows)
    return Opinion.joined(parts, places)


def converged(models: Sequence[Model]) -> bool:
    return all(model.network.converged for model in models if isinstance(model, NetworkModel))


def shortcoming(trial: Trial, examples: Examples) -> Text | None:
    """Why a model's word is worth nothing, if it is."""
    commonest = np.bincount(examples.classes).max() / len(examples.classes)
    confidence = trial.calibration.confidence(trial.held_out.sure)
    # A model that only ever names the commonest value would flag every rare one.
    informed = 1 - trial.accuracy < 0.9 * (1 - commonest)
    if informed and confidence.max() >= trial.calibration.enough:
        return None
    figures = {"accuracy": trial.accuracy, "commonest": commonest, "count": len(examples.classes)}
    return words("unpredictable", column=examples.question.column, **figures)
