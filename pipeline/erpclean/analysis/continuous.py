"""The workings of 3σ, clustering and the combined score."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from erpclean.analysis import svg
from erpclean.analysis.subject import Subject, words
from erpclean.analysis.workings import Workings, headers
from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.estimators.arrays import Codes, Floats
from erpclean_rules.estimators.clusters import Clusters
from erpclean_rules.estimators.neighbors import Metric
from erpclean_rules.estimators.pca import Principal
from erpclean_rules.statistical.classifiers.features import measures
from erpclean_rules.statistical.outliers.rows import RowJudge
from erpclean_rules.statistical.outliers.sigma import Limits, chebyshev
from erpclean_rules.tables.stored import Mask

_MOST_HISTOGRAMS = 12
_ROWS_FOR_A_MATRIX = 100


def sigma(subject: Subject, workings: Workings) -> None:
    settings = subject.settings(OutlierSettings, method="sigma", columns=subject.measures())
    subject.need([*settings.columns, *settings.by])
    learned = [
        Limits.learn(subject.data, subject.table.name, n, settings) for n in settings.columns
    ]
    results = [own for limits in learned for own in _by_group(subject, limits, workings)]
    workings.figures |= results[0] if len(results) == 1 else {"results": results}
    bound = chebyshev(learned[0].sigma)
    workings.figures |= {"sigma": learned[0].sigma, "chebyshev": bound}
    centre = "median" if settings.robust else "mean"
    lines = (
        (
            " ".join(filter(None, [r["column"], r["group"]])),
            r["count"],
            r[centre],
            r["deviation"],
            *r["limits"],
        )
        for r in results
    )
    titles = headers("column", "count", centre, "deviation", "low", "high")
    workings.table(workings.say("limits", sigma=learned[0].sigma), titles, lines)
    workings.note(words("chebyshev", sigma=learned[0].sigma, share=bound))
    if any(result["logarithms"] for result in results):
        workings.note(words("on-logarithms"))
    outcomes = (
        o for limits in learned for rows in subject.judged.rows() for o in limits.judge(rows)
    )
    workings.add_outcomes(subject, outcomes)


def _by_group(subject: Subject, limits: Limits, workings: Workings) -> list[dict[str, Any]]:
    rows, results = subject.table.whole(), []
    values, groups = measures(rows.cells(limits.column)), limits.groups.numbers(rows)
    order = np.argsort(groups, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    firsts = rows.where(np.array([part[0] for part in parts]))
    names = limits.groups.named(firsts).to_pylist() if limits.groups.by else [None]
    for part, name in zip(parts, names, strict=True):
        own, group = values[part][~np.isnan(values[part])], groups[part[0]]
        low, high, centre = limits.low[group], limits.high[group], limits.centre[group]
        outside = ((own < low) | (own > high)) & (len(own) >= limits.fewest)
        label = "median" if limits.robust else "mean"
        results.append(
            {
                "column": limits.column,
                "group": name,
                "count": len(own),
                label: centre,
                "deviation": limits.deviation[group],
                "logarithms": bool(limits.logged[group]),
                "limits": [low, high],
                "outlier_values": own[outside],
            }
        )
        if len(own) > 2 and not limits.robust:
            results[-1]["population_deviation"] = own.std()
            results[-1]["without_outliers"] = _second_pass(own[~outside], limits.sigma)
        if len(own) and len(workings.charts) < _MOST_HISTOGRAMS:
            marks = {
                workings.say(k): v for k, v in {"low": low, label: centre, "high": high}.items()
            }
            labels = (limits.column, workings.say("count"))
            draw = partial(svg.histogram, own, own[outside], marks, labels)
            workings.charts.append((f"{limits.column} {name or ''}", draw))
    return sorted(results, key=lambda result: result["group"] or "")


def _second_pass(values: Floats, sigma: float) -> dict[str, Any] | None:
    if len(values) < 2:
        return None
    mean, deviation = values.mean(), values.std(ddof=1)
    hidden = values[np.abs(values - mean) > sigma * deviation] if np.ptp(values) else values[:0]
    return {"mean": mean, "deviation": deviation, "outlier_values": hidden}


@dataclass(frozen=True)
class JudgedRows:
    judge: RowJudge
    values: Floats
    scores: Floats
    flagged: Mask


def judge_rows(subject: Subject, settings: OutlierSettings, workings: Workings) -> JudgedRows:
    subject.need([*settings.columns, *settings.by])
    judge = RowJudge.learn(subject.data, subject.table.name, settings)
    slices = [(rows, judge.score(rows)) for rows in subject.judged.rows()]
    workings.figures["columns"] = settings.columns
    workings.add_outcomes(subject, (o for rows, own in slices for o in judge.outcomes(rows, own)))
    joined = ([getattr(own, name) for _, own in slices] for name in ("values", "scores", "flagged"))
    return JudgedRows(judge, *map(np.concatenate, joined))


def add_map(subject: Subject, judged: JudgedRows, groups: Codes, workings: Workings) -> None:
    """The rows in a plane: of their two columns, or of the first two principal components."""

    def draw() -> svg.Drawing:
        columns, values = judged.judge.matrix.columns, judged.values
        if len(columns) == 1:
            points, labels = (
                np.column_stack([values, judged.scores]),
                (columns[0], workings.say("score")),
            )
        elif len(columns) == 2 or len(values) < 3:
            points, labels = values, (columns[0], columns[1])
        else:
            scaled = judged.judge.detector.norm.scale.apply(values)
            points = Principal.of(scaled).scores(scaled)
            labels = (workings.say("component", number=1), workings.say("component", number=2))
        names = subject.keys(subject.judged.take(np.flatnonzero(judged.flagged)))
        return svg.scatter(points[:, :2], groups, judged.flagged, names, labels)

    if len(judged.values):
        workings.charts.append((workings.say("map"), draw))


def cluster(subject: Subject, workings: Workings) -> None:
    settings = subject.settings(OutlierSettings, method="cluster", columns=subject.measures())
    judged = judge_rows(subject, settings, workings)
    clusters = judged.judge.detector
    assert isinstance(clusters, Clusters)
    nearest = clusters.nearest(judged.values)
    sizes = np.bincount(nearest[~judged.flagged], minlength=len(clusters.middles))
    workings.figures |= {
        "distance": settings.distance,
        "clusters": [
            {
                "size": size,
                "centre": dict(zip(settings.columns, middle, strict=True)),
                "radius": radius,
            }
            for size, middle, radius in zip(sizes, clusters.middles, clusters.radii, strict=True)
        ],
        "labels": np.where(judged.flagged, 0, nearest + 1),
        "scores": judged.scores,
    }
    if 1 < len(judged.values) <= _ROWS_FOR_A_MATRIX:
        metric = Metric.textbook(
            settings.distance, judged.values, settings.scaling == "standardise"
        )
        distances = metric.apart(judged.values, judged.values)
        np.fill_diagonal(distances, 0)
        workings.figures["distances"] = distances
    if settings.distance == "lance" and (judged.values < 0).any():
        workings.note(words("lance-negative"))
    title = workings.say("clusters", count=len(sizes), distance=words(settings.distance))
    described = zip(sizes, clusters.radii, clusters.middles, strict=True)
    lines = (
        (n, size, radius, *middle[:8]) for n, (size, radius, middle) in enumerate(described, 1)
    )
    workings.table(title, ["", *headers("count", "radius"), *settings.columns[:8]], lines)
    add_map(subject, judged, nearest, workings)


def outliers(subject: Subject, workings: Workings) -> None:
    settings = subject.settings(OutlierSettings, columns=subject.measures())
    judged = judge_rows(subject, settings, workings)
    scores = workings.figures["scores"] = judged.scores
    oddest = np.argsort(-scores, kind="stable")[:10]
    rows, shown = subject.judged.take(oddest), settings.columns[:8]
    cells = (rows.cells(name).text.to_pylist() for name in shown)
    lines = zip(subject.keys(rows), scores[oddest], *cells, strict=True)
    workings.table(workings.say("oddest"), [*headers("row", "score"), *shown], lines)
    workings.note(words("score-meaning"))
    labels, marks = (workings.say("score"), workings.say("count")), {workings.say("high"): 1.0}
    draw = partial(svg.histogram, scores, scores[judged.flagged], marks, labels)
    workings.charts.append((workings.say("score"), draw))
    add_map(subject, judged, np.zeros(len(scores), np.int64), workings)
