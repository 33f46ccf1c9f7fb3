"""3σ: what lies outside the mean ± 3 sample deviations, or their robust counterparts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.findings import Findings, Message, NotChecked, Scope, Severity, flag
from erpclean_rules.checks.protocol import Dataset, Outcome
from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.estimators.arrays import Codes, Floats
from erpclean_rules.statistical.classifiers.features import measures
from erpclean_rules.statistical.outliers.groups import Grouped, Groups
from erpclean_rules.statistical.outliers.messages import words
from erpclean_rules.tables.keys import row_text
from erpclean_rules.tables.stored import Mask
from erpclean_rules.tables.table import Rows

RULE = "outlier-sigma"
_FEWEST_FOR_A_MEDIAN = 8
# What makes a normal sample's MAD, and its mean absolute deviation, into its deviation.
_PER_MAD, _PER_MEAN_DEVIATION = 1.4826, 1.2533
# The deviations beyond which lies a twentieth of a normal sample.
_TAIL = 1.645
_ENOUGH_FOR_TAILS = 100


def chebyshev(sigma: float) -> float:
    """The most that can lie so far out, as a share of a population of any shape."""
    return min(1 / sigma**2, 1.0)


def rounded(values: Floats, span: Floats | float) -> Floats:
    """To about a thousandth of `span`, which is as much as a reader needs."""
    positive_span = np.where(np.asarray(span) > 0, span, 1)
    digits = 3 - np.floor(np.log10(positive_span))
    power = 10.0 ** np.abs(np.clip(digits, -22, 22))
    return np.asarray(
        np.where(digits > 0, np.round(values * power) / power, np.round(values)) + 0.0
    )


@dataclass(frozen=True)
class Limits:
    """One entry for each group."""

    column: str
    groups: Groups
    sigma: float
    robust: bool
    counts: Codes
    centre: Floats
    # Of the logarithms, where `logged`.
    deviation: Floats
    logged: Mask
    low: Floats
    high: Floats

    @classmethod
    def learn(cls, data: Dataset, table: str, column: str, settings: OutlierSettings) -> Limits:
        groups = Groups.of(data.tables[table], settings.by)
        values = Grouped.read(data.tables[table], column, groups, data.errors(table, [column]))
        sigma = settings.sigma or (3.5 if settings.robust else 3.0)
        centre, deviation = (_robust if settings.robust else _classic)(values)
        low, high = centre - sigma * deviation, centre + sigma * deviation
        logged = np.zeros(len(centre), bool)
        if settings.robust:
            logged, on_logarithms = _skewed(values, sigma)
            plain = (centre, deviation, low, high)
            centre, deviation, low, high = np.where(logged, on_logarithms, plain)
        figures = (values.counts, centre, deviation, logged, low, high)
        return cls(column, groups, sigma, settings.robust, *figures)

    @property
    def fewest(self) -> int:
        """None of n values can lie more than (n − 1) / √n deviations from their mean."""
        if self.robust:
            return _FEWEST_FOR_A_MEDIAN
        return max(int(((self.sigma + np.sqrt(self.sigma**2 + 4)) / 2) ** 2) + 1, 3)

    def judge(self, rows: Rows) -> Iterator[Outcome]:
        scope = Scope(rows.table.name, RULE, self.column)
        cells, group = rows.cells(self.column), self.groups.numbers(rows)
        values, enough = measures(cells), self.counts[group] >= self.fewest
        few = words(
            "few-in-group" if self.groups.by else "few", column=self.column, least=self.fewest
        )
        if self.counts.max() < self.fewest:
            yield NotChecked(scope, few)
            return
        if not self.groups.by and not self.deviation[0]:
            yield NotChecked(scope, words("constant", column=self.column))
            return
        unreadable = words("unreadable", column=self.column)
        for reason, own in ((few, ~enough), (unreadable, enough & np.isnan(values))):
            if (own := own & ~cells.blank).any():
                yield NotChecked(scope, reason, rows.index.to_numpy()[own])
        outside = enough & ((values < self.low[group]) | (values > self.high[group]))
        if outside.any():
            yield self._findings(rows.where(outside), values[outside], group[outside])

    def _findings(self, rows: Rows, values: Floats, group: Codes) -> Findings:
        low, high, by = self.low[group], self.high[group], self.groups.by
        span = np.where(
            self.logged[group], np.where(low > 0, low * 10, self.centre[group]), high - low
        )
        # Rounding must not move a limit past the value.
        span = np.minimum(span, np.maximum(low - values, values - high) * 1000)
        centre, low, high = (rounded(own, span) for own in (self.centre[group], low, high))
        count, named = self.counts[group], self.groups.named(rows) if by else None
        message = Message(
            words,
            "outside-robust" if self.robust else "outside",
            column=self.column,
            value=rows.cells(self.column).text,
            peers=Message(words, "group-values" if by else "all-values", count=count, group=named),
            centre=centre,
            sigma=self.sigma,
            low=low,
            high=high,
        )
        evidence = {"median" if self.robust else "mean": centre, "low": low, "high": high}
        inputs = pa.repeat(pa.scalar(by, pa.list_(pa.string())), len(rows))
        return flag(
            rows.table.name,
            rows.index,
            RULE,
            message,
            column=self.column,
            learned=True,
            severity=Severity.WARNING,
            confidence=oddness(np.abs(values - centre) / np.maximum((high - low) / 2, 1e-100)),
            rests_on=row_text(rows, by) if by else None,
            evidence=evidence | {"peers": count, "group": named, "inputs": inputs},
        )


def oddness(times_the_limit: Floats) -> Floats:
    """A confidence that ranks outliers: a half at the limit, and nearly one far beyond it."""
    return np.round(1 - 0.5 / np.clip(times_the_limit, 1, 7) ** 2, 2)


def _classic(grouped: Grouped) -> tuple[Floats, Floats]:
    # Measured from the median, equal values have exactly their mean and no deviation.
    median = grouped.quantile(0.5)
    mean = median + grouped.mean(grouped.values - median[grouped.groups])
    variance = grouped.mean((grouped.values - mean[grouped.groups]) ** 2, lost=1)
    return mean, np.sqrt(variance)


def _robust(grouped: Grouped) -> tuple[Floats, Floats]:
    median = grouped.quantile(0.5)
    offsets = np.abs(grouped.values - median[grouped.groups])
    deviation = _PER_MAD * grouped.with_values(offsets).quantile(0.5)
    # When most values are equal the MAD is zero, and every other value would be flagged.
    fallback = _PER_MEAN_DEVIATION * grouped.mean(offsets)
    deviation = np.where(deviation > 0, deviation, fallback)
    return median, deviation


def _skewed(grouped: Grouped, sigma: float) -> tuple[Mask, Floats]:
    """The groups that logarithms suit, with their centre, deviation and limits on that scale."""
    above, count = grouped.values > 0, len(grouped.counts)
    groups = grouped.groups[above]
    positive = Grouped(grouped.values[above], groups, np.bincount(groups, minlength=count))
    low, median, high = (positive.quantile(share) for share in (0.1, 0.5, 0.9))
    logged = (grouped.quantile(0.02) >= 0) & (high - median > 1.3 * (median - low))
    logged &= positive.counts >= _FEWEST_FOR_A_MEDIAN
    _, deviation = _robust(Grouped(np.log(positive.values), groups, positive.counts))
    # In a large group each side shows its own tail, which may be up to twice as long.
    most = deviation * np.where(positive.counts >= _ENOUGH_FOR_TAILS, 2, 1)
    tails = np.abs(np.log([positive.quantile(share) / median for share in (0.05, 0.95)]))
    down, up = np.exp(np.minimum(sigma * np.clip(tails / _TAIL, deviation, most), 200))
    # Zero is then a usual value, as in a column of freight or scrap.
    zeros = grouped.counts - positive.counts >= np.maximum(0.05 * grouped.counts, 3)
    return logged, np.stack([median, deviation, np.where(zeros, 0, median / down), median * up])
