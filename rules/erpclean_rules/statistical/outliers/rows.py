"""Judges whole rows with one of the detectors, and names the columns at fault."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.findings import Findings, Message, NotChecked, Scope, Severity, flag
from erpclean_rules.checks.protocol import Dataset, Outcome
from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.core.messages import LANGUAGES, listed
from erpclean_rules.estimators.arrays import Codes, Floats, chunks
from erpclean_rules.estimators.clusters import Clusters
from erpclean_rules.estimators.detectors import Detector
from erpclean_rules.estimators.pca import Reconstruction
from erpclean_rules.estimators.sampling import Hashes, Unfit, draw, fingerprints
from erpclean_rules.estimators.score import Combined
from erpclean_rules.estimators.threads import one_thread
from erpclean_rules.statistical.classifiers import messages as classifier_messages
from erpclean_rules.statistical.classifiers.features import measures
from erpclean_rules.statistical.outliers.groups import Grouped, Groups
from erpclean_rules.statistical.outliers.messages import words
from erpclean_rules.statistical.outliers.sigma import oddness, rounded
from erpclean_rules.tables.keys import row_text
from erpclean_rules.tables.stored import TEXT, Mask, Positions
from erpclean_rules.tables.table import Rows, Table

RULES = {"cluster": "outlier-cluster", "pca": "outlier-pca", "outliers": "outlier-score"}
_DETECTORS: dict[str, Callable[[Floats, OutlierSettings], Detector]] = {
    "cluster": Clusters.fit,
    "pca": Reconstruction.fit,
    "outliers": Combined.fit,
}
_SAMPLE = 20_000
_FEWEST_ROWS = 5
_MOST_COLUMNS = 2000
_COLUMNS_DRAWN = 8


@dataclass(frozen=True)
class Matrix:
    """Reads columns as numbers. With groups, each is measured against its group's median."""

    columns: tuple[str, ...]
    groups: Groups
    medians: Floats
    # A positive column is divided by the median, since a dearer item varies by more.
    divided: Mask

    @classmethod
    def of(
        cls, table: Table, columns: tuple[str, ...], by: tuple[str, ...], without: Positions
    ) -> Matrix:
        groups = Groups.of(table, by)
        medians = np.zeros((len(groups.keys) + 1, len(columns)))
        for number, name in enumerate(columns if by else ()):
            grouped = Grouped.read(table, name, groups, without)
            medians[:, number] = np.where(
                grouped.counts >= _FEWEST_ROWS, grouped.quantile(0.5), np.nan
            )
        return cls(columns, groups, medians, (medians <= 0).sum(axis=0) == 0)

    def read(self, rows: Rows) -> Floats:
        values = np.stack([measures(rows.cells(name)) for name in self.columns]).T
        if not self.groups.by:
            return values
        medians = self.medians[self.groups.numbers(rows)]
        return np.divide(values, medians, out=values - medians, where=self.divided)

    def restore(self, rows: Rows, values: Floats) -> Floats:
        medians = self.medians[self.groups.numbers(rows)]
        return np.where(self.divided, values * medians, values + medians)


@dataclass(frozen=True)
class Scored:
    # A number that is missing is scored as the median, and the row is never flagged.
    values: Floats
    complete: Mask
    scores: Floats
    flagged: Mask


@dataclass(frozen=True)
class RowJudge:
    method: str
    matrix: Matrix
    medians: Floats
    detector: Detector

    @classmethod
    @one_thread()
    def learn(cls, data: Dataset, name: str, settings: OutlierSettings) -> RowJudge:
        columns = settings.columns
        table, faulty = data.tables[name], data.errors(name, columns)
        if len(columns) > _MOST_COLUMNS:
            raise Unfit(words("many-columns", count=len(columns), most=_MOST_COLUMNS))
        prints = partial(_prints, (*columns, *settings.by), settings.seed)
        sample = draw(table, prints, _SAMPLE, faulty).rows
        matrix = Matrix.of(table, columns, settings.by, faulty)
        values = matrix.read(sample)
        values = values[~np.isnan(values).any(axis=1)]
        if len(values) < _FEWEST_ROWS:
            raise Unfit(
                classifier_messages.words("too-few-rows", count=len(values), least=_FEWEST_ROWS)
            )
        if not np.ptp(values, axis=0).any():
            raise Unfit(words("constant", column=listed(columns)))
        detector = _DETECTORS[settings.method](values, settings)
        return cls(settings.method, matrix, np.median(values, axis=0), detector)

    @one_thread()
    def score(self, rows: Rows) -> Scored:
        values = self.matrix.read(rows)
        missing = np.isnan(values)
        np.copyto(values, self.medians, where=missing)
        verdicts = [self.detector.verdict(values[own]) for own in chunks(len(values))]
        scores, flagged = map(np.concatenate, zip(*verdicts, strict=True))
        complete = ~np.asarray(missing.any(axis=1))
        return Scored(values, complete, scores, flagged & complete)

    def judge(self, rows: Rows) -> Iterator[Outcome]:
        return self.outcomes(rows, self.score(rows))

    def outcomes(self, rows: Rows, scored: Scored) -> Iterator[Outcome]:
        columns, own = self.matrix.columns, scored.flagged
        if not scored.complete.all():
            key = "incomplete-or-few" if self.matrix.groups.by else "incomplete"
            reason = words(key, columns=listed(columns), least=_FEWEST_ROWS)
            scope = Scope(rows.table.name, RULES[self.method])
            yield NotChecked(scope, reason, rows.index.to_numpy()[~scored.complete])
        if not own.any():
            return
        rows, scores = rows.where(own), scored.scores[own]
        shares, expected = self.detector.blame(scored.values[own])
        expected = self.matrix.restore(rows, expected)
        order = np.argsort(-np.round(shares, 6), axis=1, kind="stable")[:, :_COLUMNS_DRAWN]
        shares = np.take_along_axis(shares, order, axis=1)
        for worst in np.unique(order[:, 0]):
            some = order[:, 0] == worst
            yield self._findings(
                rows.where(some), scores[some], order[some], shares[some], expected[some, worst]
            )

    def _findings(
        self, rows: Rows, scores: Floats, order: Codes, shares: Floats, expected: Floats
    ) -> Findings:
        columns = self.matrix.columns
        column = columns[order[0, 0]]
        inputs = [name for name in (*columns, *self.matrix.groups.by) if name != column]
        gap = np.abs(expected - measures(rows.cells(column)))
        # Columns that share much of the fault are named too.
        named, which = np.unique(
            np.where(shares >= shares[:, :1] / 2, order, -1)[:, :3], axis=0, return_inverse=True
        )
        phrases = [listed(columns[number] for number in own if number >= 0) for own in named]
        message = Message(
            words,
            f"odd-{self.method}",
            column=column,
            value=rows.cells(column).text,
            expected=rounded(expected, np.minimum(gap, np.abs(expected) + gap / 1000) * 10),
            times=np.ceil(scores * 10 - 1e-3) / 10,
            columns={
                own: pa.array([p[own] for p in phrases], TEXT).take(which) for own in LANGUAGES
            },
        )
        width = order.shape[1]
        labels = pa.array(columns, TEXT).take(order.ravel())
        return flag(
            rows.table.name,
            rows.index,
            RULES[self.method],
            message,
            column=column,
            learned=True,
            severity=Severity.WARNING,
            confidence=oddness(scores),
            rests_on=row_text(rows, inputs) if inputs else None,
            evidence={
                "labels": pa.FixedSizeListArray.from_arrays(labels, width),
                "shares": pa.FixedSizeListArray.from_arrays(shares.round(3).ravel(), width),
                "inputs": pa.repeat(pa.scalar(inputs, pa.list_(TEXT)), len(rows)),
            },
        )


def _prints(columns: tuple[str, ...], seed: int, rows: Rows) -> Hashes:
    return fingerprints(map(rows.cells, columns), seed)
