"""An `outliers` entry as checks: of one column by 3σ, of one by a network, or of whole rows."""

from collections.abc import Iterator
from dataclasses import dataclass

from erpclean_rules.checks.findings import Note, Scope
from erpclean_rules.checks.protocol import Dataset, Judge, Outcome
from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.statistical.classifiers.check import LearnedCheck
from erpclean_rules.statistical.classifiers.regression import regress
from erpclean_rules.statistical.classifiers.training import prepare
from erpclean_rules.statistical.outliers import rows, sigma


@dataclass
class OutlierCheck(LearnedCheck):
    # With the columns that this check judges.
    settings: OutlierSettings


class SigmaCheck(OutlierCheck):
    def covers(self) -> list[Scope]:
        return [Scope(self.table, sigma.RULE, self.settings.columns[0])]

    def _learn(self, data: Dataset) -> Iterator[Judge]:
        limits = sigma.Limits.learn(data, self.table, self.settings.columns[0], self.settings)
        yield Judge(self.table, limits.judge)


class NetworkCheck(OutlierCheck):
    def covers(self) -> list[Scope]:
        return [Scope(self.table, "outlier-bp", self.settings.columns[0])]

    def _learn(self, data: Dataset) -> Iterator[Outcome | Judge]:
        training = prepare(data, self.table, self.settings.columns[0], self.settings)
        yield from (Note(self.table, text) for text in training.notes)
        yield Judge(self.table, regress(training, self.covers()[0].rule, self.settings.sigma).judge)


class RowsCheck(OutlierCheck):
    def covers(self) -> list[Scope]:
        return [Scope(self.table, rows.RULES[self.settings.method])]

    def _learn(self, data: Dataset) -> Iterator[Judge]:
        learned = rows.RowJudge.learn(data, self.table, self.settings)
        yield Judge(self.table, learned.judge)
