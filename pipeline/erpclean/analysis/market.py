"""Two small side methods: market share, and satisfaction."""

from functools import partial

import numpy as np
import pandas as pd

from erpclean.analysis import svg
from erpclean.analysis.subject import Subject, words
from erpclean.analysis.workings import Workings, headers
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.estimators.arrays import Floats
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.keys import row_text
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.table import Rows

_LEVELS = {"7": (-3, -2, -1, 0, 1, 2, 3), "5": (-3, -2, 0, 2, 3)}


def share(subject: Subject, workings: Workings) -> None:
    """Each row is a firm's sales; with `--by`, its sales in one market."""
    rows, column, by = subject.table.whole(), subject.measures()[0], subject.options.get("by")
    sales = pd.Series(rows.cells(column).numbers)
    if not (sales >= 0).all() or not sales.sum():
        raise ErpcleanError(words("bad-sales", column=column))
    texts = [
        n for n in subject.others if not rows.cells(n).column.kind.numeric and n not in (by or ())
    ]
    firm = subject.keys(rows) if subject.key or not texts else row_text(rows, texts[:1]).to_pylist()
    lines = pd.DataFrame({"firm": firm, "market": row_text(rows, by).to_pylist() if by else ""})
    totals = sales.groupby(lines["firm"]).sum().sort_values(ascending=False, kind="stable")
    served = lines.assign(size=sales.groupby(lines["market"]).transform("sum")).drop_duplicates()
    four = np.append(totals.to_numpy(float), np.zeros(4))[:4]
    rivals = np.array([np.delete(four, min(place, 3)) for place in range(len(totals))])
    markets = served.groupby("firm")["size"].sum()[totals.index]
    bases = {
        "whole": sales.sum(),
        "served": markets,
        "top_three": rivals.sum(1),
        "largest": rivals[:, 0],
    }
    shares = pd.DataFrame({name: totals / base for name, base in bases.items()})
    shares = shares.assign(strong=shares["top_three"] > 1 / 3 + 1e-12, leader=shares["largest"] > 1)
    workings.figures |= {"column": column, "shares": shares.to_dict("index")}
    shown = (
        (
            name,
            *(f"{s:.1%}" if np.isfinite(s) else "—" for s in own),
            words("leader" if leader else "strong") if leader or strong else "",
        )
        for name, *own, strong, leader in shares.itertuples()
    )
    workings.table(workings.say("shares", column=column), ["", *headers(*bases), ""], shown)
    workings.charts.append((workings.say("whole"), partial(svg.bars, dict(shares["whole"]))))


def satisfaction(subject: Subject, workings: Workings) -> None:
    """Each row is an attribute with its rating; or each is a respondent, with a column for each."""
    rows, given = subject.table.whole(), subject.options.get("weights")
    levels = [words(f"level{step:+}") for step in _LEVELS[subject.options.get("levels", "7")]]
    weighed = [
        n
        for n in rows.table.columns
        if n == given or (not given and n.lower() in ("weight", "weights", "权重"))
    ]
    columns = [name for name in subject.named or subject.others if name not in weighed]
    if not columns:
        raise ErpcleanError(words("no-numbers", table=rows.table.name))
    ends = _ends(subject, rows, columns, len(levels))
    marks = np.linspace(*ends, len(levels))
    ratings = {name: _ratings(rows.cells(name), levels, marks) for name in columns}
    scores = {name: float(np.nanmean(own)) for name, own in ratings.items()}
    if len(columns) == 1:
        scores = dict(zip(subject.distinct_keys(rows), ratings[columns[0]].tolist(), strict=True))
    if np.isnan(list(scores.values())).any():
        raise ErpcleanError(words("unrated", column=columns[0]))
    results = {"simple": float(np.mean(list(scores.values())))}
    if given or weighed:
        weights = rows.cells(weighed[0]).numbers if weighed else _numbers(given or "")
        weights = weights[~np.isnan(weights)]
        if len(weights) != len(scores) or abs(weights.sum() - 1) > 0.005 or (weights < 0).any():
            raise ErpcleanError(
                words(
                    "bad-weights", weights=len(weights), attributes=len(scores), total=weights.sum()
                )
            )
        results["weighted"] = float(weights @ list(scores.values()))
    workings.figures["attributes"], lines = scores, []
    for key, score in [*scores.items(), *((words(k), v) for k, v in results.items())]:
        lines.append((key, score, levels[np.abs(marks - score).argmin()][workings.language]))
    for key, (_, score, level) in zip(results, lines[len(scores) :], strict=True):
        workings.figures[key] = {"score": score, "level": level}
    workings.table(
        workings.say("satisfaction"),
        ["", *headers("score", "level")],
        lines[len(scores) :] + lines[: len(scores)],
    )
    workings.charts.append((workings.say("satisfaction"), partial(svg.bars, scores)))


def _numbers(text: str) -> Floats:
    return Cells.written(Kind.NUMBER, text.replace("，", ",").split(",")).numbers


def _ends(subject: Subject, rows: Rows, columns: list[str], count: int) -> tuple[float, float]:
    """The scores of the lowest and highest level: −60 and 60, or 1 and 5 or 7 as on a form."""
    if given := subject.options.get("scale"):
        if len(ends := _numbers(given)) != 2 or not ends[0] < ends[1]:
            raise ErpcleanError(words("bad-scale"))
        return ends[0], ends[1]
    numbers = pd.concat([rows.numbers(name) for name in columns]).dropna()
    return (1, count) if len(numbers) and numbers.between(1, count).all() else (-60, 60)


def _ratings(cells: Cells, levels: list[Text], marks: Floats) -> Floats:
    named = {
        name: mark for own, mark in zip(levels, marks, strict=True) for name in (own.en, own.zh)
    }
    text = pd.Series(cells.text.to_pylist(), dtype="str")
    ratings = text.str.strip().str.lower().map(named).astype(float).fillna(pd.Series(cells.numbers))
    wrong = ~ratings.between(marks[0], marks[-1]) & (~cells.blank | cells.blank.all())
    if wrong.any():
        facts = {"value": text[wrong].fillna("").iloc[0], "low": marks[0], "high": marks[-1]}
        raise ErpcleanError(
            words("bad-rating", column=cells.column.name, levels=listed(levels), **facts)
        )
    return np.asarray(ratings, dtype=np.float64)
