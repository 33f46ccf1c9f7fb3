"""The BP network on a continuous value: a large residual is a finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.findings import Message, NotChecked, Scope
from erpclean_rules.checks.protocol import Outcome
from erpclean_rules.core.messages import Text
from erpclean_rules.estimators import network
from erpclean_rules.estimators.arrays import Codes, Columns, Floats, chosen, chunks
from erpclean_rules.estimators.sampling import Unfit
from erpclean_rules.estimators.scaling import Scale, skewed
from erpclean_rules.estimators.threads import one_thread
from erpclean_rules.statistical.classifiers.classifier import UsualBlanks
from erpclean_rules.statistical.classifiers.explaining import prediction_findings, unseen_rows
from erpclean_rules.statistical.classifiers.features import measures, plain
from erpclean_rules.statistical.classifiers.holdout import MOST_SLIPS
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.statistical.classifiers.training import Question, Training
from erpclean_rules.tables.keys import joined_text, row_text
from erpclean_rules.tables.stored import TEXT, Mask, text_scalar
from erpclean_rules.tables.table import Rows

SIGMA = 5.0
_FEWEST_ROWS = 20
# A prediction this near to the value counts as right.
_NEAR = 0.05
# No fit is trusted to less than this share of the column's spread, and it loosens outwards.
_LEAST_ERROR = 0.02
_DECAY = 0.3


@dataclass(frozen=True)
class Fit:
    encoder: network.Encoder
    network: network.Network

    @classmethod
    def of(cls, question: Question, columns: Columns, targets: Floats, logs: bool) -> Fit:
        columns, targets = chosen(columns, slice(network.MOST_ROWS)), targets[: network.MOST_ROWS]
        encoder = network.Encoder.fit(question.features, columns, logs)
        inputs, _ = encoder.apply(columns)
        loss, weights = partial(network.huber, targets), np.ones(len(targets))
        return cls(encoder, network.train(inputs, weights, 1, loss, _DECAY, question.settings))


@one_thread()
def _predicted(fits: Sequence[Fit], fold: Codes, columns: Columns) -> tuple[Floats, Mask]:
    predicted, known = np.zeros(len(fold)), np.zeros(len(fold), bool)
    for chunk in chunks(len(fold)):
        for number, fit in enumerate(fits):
            rows = chunk.start + np.flatnonzero(fold[chunk] == number)
            inputs, known[rows] = fit.encoder.apply(chosen(columns, rows))
            predicted[rows] = fit.network.forward(inputs)[1][:, 0]
    return predicted, known


@dataclass(frozen=True)
class Estimate:
    predicted: Floats
    low: Floats
    high: Floats
    confidence: Floats
    known: Mask
    flagged: Mask


@dataclass(frozen=True)
class Regressor:
    question: Question
    rule: str
    scale: Scale
    fits: Sequence[Fit]
    sigma: float
    # Bands of the predicted value: their middles, the usual held-out error, and the share near.
    bands: Floats
    errors: Floats
    near: Floats
    # The part of the column's spread that held-out predictions account for.
    explained: float
    decimals: int
    count: int
    blanks: UsualBlanks
    shortcoming: Text | None

    def estimate(self, rows: Rows) -> Estimate:
        cells, columns = rows.cells(self.question.column), self.question.columns(rows)
        fold = self.question.fold(rows)
        scaled, known = _predicted(self.fits, fold, columns)
        error = np.hypot(np.interp(scaled, self.bands, self.errors), _LEAST_ERROR * (1 + scaled**2))
        predicted, low, high = (
            self.scale.restore((scaled + side * self.sigma * error)[:, None])[:, 0]
            for side in (0, -1, 1)
        )
        # A value cannot be nearer than its last digit allows.
        step, values = 10.0**-self.decimals, measures(cells)
        flagged = (values < low - step) | (values > high + step)
        flagged[cells.blank] = ~self.blanks.among(chosen(columns, cells.blank))
        flagged &= known & (self.shortcoming is None)
        confidence = np.round(np.interp(scaled, self.bands, self.near), 4)
        return Estimate(predicted, low, high, confidence, known, flagged)

    def judge(self, rows: Rows) -> Iterator[Outcome]:
        return self.outcomes(rows, self.estimate(rows))

    def outcomes(self, rows: Rows, estimate: Estimate) -> Iterator[Outcome]:
        scope = Scope(rows.table.name, self.rule, self.question.column)
        if self.shortcoming:
            yield NotChecked(scope, self.shortcoming)
            return
        cells = rows.cells(self.question.column)
        yield from unseen_rows(
            scope, rows, ~cells.blank & (~estimate.known | np.isnan(cells.numbers))
        )
        own = estimate.flagged
        if not own.any():
            return
        rows = rows.where(own)
        predicted, low, high = (
            np.round(figure[own], self.decimals) + 0.0
            for figure in (estimate.predicted, estimate.low, estimate.high)
        )
        proposed = pa.array([plain(number) for number in predicted], TEXT)
        inputs = self.question.inputs_of(rows)
        reason = Message(
            words, "network-says", inputs=inputs, predicted=proposed, low=low, high=high
        )
        evidence = {"median": predicted, "low": low, "high": high, "peers": self.count}
        # Columns that are predicted from each other all go wrong with one of them.
        related = sorted([self.question.column, *self.question.own_columns])
        cause = joined_text([text_scalar(f"{self.rule} {scope.table}"), row_text(rows, related)])
        confidence = estimate.confidence[own]
        yield prediction_findings(
            self.question, self.rule, rows, proposed, confidence, reason, evidence, cause
        )


def regress(training: Training, rule: str, sigma: float | None = None) -> Regressor:
    question, cells = training.question, training.rows.cells(training.question.column)
    filled = ~np.isnan(measures(cells))
    values, fold = measures(cells)[filled, None], training.fold[filled]
    columns = chosen(training.columns, filled)
    if len(values) < _FEWEST_ROWS or len(np.unique(fold)) < 2:
        raise Unfit(words("too-few-rows", count=len(values), least=_FEWEST_ROWS))
    if not np.ptp(values):
        raise Unfit(words("one-class", column=question.column))
    logs = skewed(values)
    scale = Scale.fit(values, logs)
    targets = scale.apply(values)[:, 0]
    fits = [
        Fit.of(question, chosen(columns, fold != own), targets[fold != own], logs[0])
        for own in range(question.folds)
    ]
    predicted, _ = _predicted(fits, fold, columns)
    if question.settings.train:
        fits = [Fit.of(question, columns, targets, logs[0])]
    misses = np.abs(predicted - targets)
    right = np.abs(scale.restore(predicted[:, None]) - values) <= _NEAR * np.abs(values)
    bands = np.array_split(np.argsort(predicted, kind="stable"), np.clip(len(values) // 100, 1, 20))
    errors = np.array([_usual_error(misses[band]) for band in bands])
    # A held-out value that was itself a gross slip is no miss of the network's.
    slips = [
        0 if question.settings.train else np.sum(~right[band] & (misses[band] > SIGMA * error))
        for band, error in zip(bands, errors, strict=True)
    ]
    sizes = np.array([len(band) for band in bands])
    sound = sizes - np.minimum(np.array(slips), MOST_SLIPS * sizes)
    explained = 1 - np.quantile(misses, 0.8) / max(np.quantile(np.abs(targets), 0.8), 1e-9)
    shortcoming = None if explained > 0.2 else words("no-relation", column=question.column)
    if not all(fit.network.converged for fit in fits):
        shortcoming = words("not-converged", epochs=question.settings.epochs)
    return Regressor(
        question=question,
        rule=rule,
        scale=scale,
        fits=fits,
        sigma=sigma or SIGMA,
        bands=np.array([np.median(predicted[band]) for band in bands]),
        errors=errors,
        near=np.array([right[band].sum() for band in bands]) / (sound + 1),
        explained=float(max(explained, 0)),
        decimals=_decimals(values),
        count=len(values),
        blanks=UsualBlanks.of(training, cells.blank),
        shortcoming=shortcoming,
    )


def _usual_error(misses: Floats) -> float:
    """A normal deviation from the 80th percentile, widened where few rows measure it."""
    return float(np.quantile(misses, 0.8) / 1.2816 * (1 + 10 / len(misses)))


def _decimals(values: Floats) -> int:
    """As many as nearly all values are written with, up to six significant digits."""
    median_magnitude = np.median(np.abs(values[values != 0]))
    most = 5 - int(np.floor(np.log10(median_magnitude)))
    fitting = (n for n in range(most) if (np.round(values, n) == values).mean() >= 0.95)
    return next(fitting, max(most, 0))
