"""Predicts a column from others, and flags the rows that disagree."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from erpclean_rules.checks.findings import NotChecked, Note, Scope
from erpclean_rules.checks.protocol import Check, Dataset, Judge, Outcome, Stage
from erpclean_rules.config.classifiers import ClassifySettings
from erpclean_rules.estimators.sampling import Unfit
from erpclean_rules.statistical.classifiers.classifier import rule_of, study
from erpclean_rules.statistical.classifiers.features import is_continuous
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.statistical.classifiers.regression import regress
from erpclean_rules.statistical.classifiers.training import Training, prepare

_MOST_NUMERIC_CLASSES = 20


@dataclass
class LearnedCheck(Check):
    """Where its method cannot judge, all that it covers is "not checked"."""

    stage = Stage.LEARNED
    table: str
    read: tuple[tuple[str, str], ...]

    def reads(self) -> tuple[tuple[str, str], ...]:
        return self.read

    def learn(self, data: Dataset) -> Iterator[Outcome | Judge]:
        try:
            yield from self._learn(data)
        except Unfit as unfit:
            yield from (NotChecked(scope, unfit.text) for scope in self.covers())

    @abstractmethod
    def _learn(self, data: Dataset) -> Iterator[Outcome | Judge]: ...


def wants_regression(training: Training, settings: ClassifySettings) -> bool:
    cells = training.rows.cells(settings.column)
    return settings.method == "bp" and is_continuous(cells, _MOST_NUMERIC_CLASSES)


@dataclass
class ClassifyCheck(LearnedCheck):
    settings: ClassifySettings

    def covers(self) -> list[Scope]:
        return [Scope(self.table, rule_of(self.settings.method), self.settings.column)]

    def _learn(self, data: Dataset) -> Iterator[Outcome | Judge]:
        settings = self.settings
        training = prepare(data, self.table, settings.column, settings)
        yield from (Note(self.table, text) for text in training.notes)
        if wants_regression(training, settings):
            yield Judge(self.table, regress(training, rule_of(settings.method)).judge)
            return
        learned = study(training, settings)
        if settings.method == "auto":
            winner = learned.trials[0]
            figures = {"model": words(f"model-{winner.method}"), "accuracy": winner.accuracy}
            yield Note(self.table, words("winner", column=settings.column, **figures))
        yield Judge(self.table, learned.classifier.judge)
