"""A trained classifier: its verdict on any rows, and the findings that explain it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.findings import Message, NotChecked, Scope
from erpclean_rules.checks.protocol import Outcome
from erpclean_rules.config.classifiers import ClassifySettings
from erpclean_rules.core.messages import Text
from erpclean_rules.estimators.arrays import Codes, Columns, Floats, chosen
from erpclean_rules.estimators.models import Model, Opinion, TreeModel
from erpclean_rules.statistical.classifiers import holdout
from erpclean_rules.statistical.classifiers.explaining import (
    Leaves,
    prediction_findings,
    unseen_rows,
)
from erpclean_rules.statistical.classifiers.features import codes
from erpclean_rules.statistical.classifiers.holdout import Calibration, Examples, Trial
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.statistical.classifiers.training import Question, Training
from erpclean_rules.tables.stored import TEXT, Mask
from erpclean_rules.tables.table import Rows

# A value is in doubt when the predicted one is about fifteen times as likely.
_ODDS = 0.07
_ENOUGH_FOR_A_BLANK = 0.6


def rule_of(method: str) -> str:
    return f"mismatch-{method}"


@dataclass(frozen=True)
class UsualBlanks:
    """Where the training rows mostly leave the column blank, a blank is no omission."""

    model: TreeModel | None

    @classmethod
    def of(cls, training: Training, blank: Mask) -> UsualBlanks:
        return cls(TreeModel.fit(training.columns, blank * 1, 2, True) if blank.any() else None)

    def among(self, columns: Columns) -> Mask:
        count = len(columns[0])
        if self.model is None:
            return np.zeros(count, bool)
        return np.asarray(self.model.opinion(columns, np.ones(count, np.int64)).best == 1)


@dataclass(frozen=True)
class Verdict:
    opinion: Opinion
    confidence: Floats
    flagged: Mask
    fold: Codes
    columns: Columns


@dataclass(frozen=True)
class Classifier:
    question: Question
    rule: str
    method: str
    labels: tuple[str, ...]
    # One for each fold, or just one if it learned from a trusted table.
    models: Sequence[Model]
    calibration: Calibration
    least_confidence: float
    # The classes that may be slips. None in a trusted table, whose every exception is a true one.
    slips: Mask | None
    # The other methods can be wrong about a whole kind of row; a tree then vouches for it.
    trees: Sequence[Model]
    leaves: Sequence[Leaves]
    blanks: UsualBlanks
    # Why it flags nothing, though it can predict.
    shortcoming: Text | None

    def verdict(self, rows: Rows) -> Verdict:
        cells, columns = rows.cells(self.question.column), self.question.columns(rows)
        classes = codes(cells, self.labels)
        fold = self.question.fold(rows)
        opinion = holdout.opinions(self.models, fold, columns, classes)
        confidence = self.calibration.confidence(opinion.sure)
        least = self.least_confidence
        flagged = confidence >= np.where(cells.blank, min(least, _ENOUGH_FOR_A_BLANK), least)
        flagged &= opinion.known & (opinion.best != classes) & (opinion.odds <= _ODDS)
        flagged &= self.shortcoming is None
        blank = np.flatnonzero(flagged & cells.blank)
        flagged[blank] = ~self.blanks.among(chosen(columns, blank))
        if self.trees:
            own = np.flatnonzero(flagged)
            second = holdout.opinions(self.trees, fold[own], chosen(columns, own), classes[own])
            flagged[own] = ~(second.known & (second.odds > _ODDS) & (second.sure > 0.7))
        if self.slips is not None:
            slip = flagged & (cells.blank | ~np.isin(classes, np.flatnonzero(~self.slips)))
            confidence[slip] = self.calibration.despite_slips(opinion.sure[slip])
        return Verdict(opinion, confidence, flagged, fold, columns)

    def judge(self, rows: Rows) -> Iterator[Outcome]:
        return self.outcomes(rows, self.verdict(rows))

    def outcomes(self, rows: Rows, verdict: Verdict) -> Iterator[Outcome]:
        scope = Scope(rows.table.name, self.rule, self.question.column)
        if self.shortcoming:
            yield NotChecked(scope, self.shortcoming)
            return
        blank = rows.cells(self.question.column).blank
        yield from unseen_rows(scope, rows, ~verdict.opinion.known & ~blank)
        for fold in np.unique(verdict.fold[verdict.flagged]):
            own = np.flatnonzero(verdict.flagged & (verdict.fold == fold))
            predicted = pa.array(self.labels, TEXT).take(verdict.opinion.best[own])
            confidence = verdict.confidence[own]
            evidence: dict[str, Any] = {"predicted": predicted}
            if self.leaves:
                reason, path = self.leaves[int(fold)].explain(
                    chosen(verdict.columns, own), predicted
                )
                evidence |= path
            else:
                reason = Message(
                    words,
                    "model-says",
                    model=words(f"model-{self.method}"),
                    inputs=self.question.inputs_of(rows.where(own)),
                    predicted=predicted,
                    percent=np.minimum(np.round(confidence * 100), 99),
                )
            yield prediction_findings(
                self.question, self.rule, rows.where(own), predicted, confidence, reason, evidence
            )


@dataclass(frozen=True)
class Study:
    """A classifier with what went into it."""

    classifier: Classifier
    examples: Examples
    # The winner first.
    trials: Sequence[Trial]


def _may_be_slips(examples: Examples, trial: Trial) -> Mask:
    """A value that recurs, though no inputs lead to it, is more likely a meant exception."""
    counts = np.bincount(examples.classes, minlength=len(examples.labels))
    agreed = examples.classes[trial.held_out.best == examples.classes]
    return np.asarray((counts <= 2) | (np.bincount(agreed, minlength=len(counts)) >= counts / 2))


def study(training: Training, settings: ClassifySettings) -> Study:
    examples = Examples.of(training)
    policy = bool(settings.train) and holdout.is_policy(examples)
    prune = not policy if settings.prune is None else settings.prune
    if settings.method == "auto":
        trials = holdout.compare(examples, prune)
    else:
        trials = [holdout.try_method(settings.method, examples, prune)]
    trial = trials[0]

    def models(method: str) -> Sequence[Model]:
        if settings.train:
            return [holdout.fit(method, examples, prune)]
        tried = [own for own in trials if own.method == method]
        return (tried[0] if tried else holdout.try_method(method, examples, prune)).models

    judges = models(trial.method)
    shortcoming = None if policy else holdout.shortcoming(trial, examples)
    if not holdout.converged(judges):
        shortcoming = words("not-converged", epochs=settings.epochs)
    classifier = Classifier(
        question=training.question,
        rule=rule_of(settings.method),
        method=trial.method,
        labels=examples.labels,
        models=judges,
        calibration=trial.calibration,
        least_confidence=0.0 if policy else trial.calibration.enough,
        slips=None if settings.train else _may_be_slips(examples, trial),
        trees=() if trial.method == "tree" else models("tree"),
        leaves=[Leaves.of(own.tree, examples) for own in judges if isinstance(own, TreeModel)],
        blanks=UsualBlanks.of(training, training.rows.cells(settings.column).blank),
        shortcoming=shortcoming,
    )
    return Study(classifier, examples, trials)
