"""The workings of PCA: whether it suits, the components, the ranking, and the odd rows."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from erpclean.analysis import svg
from erpclean.analysis.continuous import add_map, judge_rows
from erpclean.analysis.subject import Subject, words
from erpclean.analysis.workings import Workings, headers
from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.core.errors import ErpcleanError, suggestion
from erpclean_rules.core.messages import listed
from erpclean_rules.estimators.arrays import Floats
from erpclean_rules.estimators.pca import Principal
from erpclean_rules.estimators.sampling import Unfit
from erpclean_rules.statistical.classifiers.features import measures

# In a larger table, no one row can turn a component round unless its sign is already in doubt.
_ROWS_TO_DROP_IN_TURN = 200
_COMPONENTS_SHOWN = 8


def pca(subject: Subject, workings: Workings) -> None:
    settings = subject.settings(OutlierSettings, method="pca", columns=subject.measures())
    for name in settings.direction.keys() - set(settings.columns):
        raise ErpcleanError(
            words("no-indicator", column=name, hint=suggestion(name, settings.columns))
        )
    rows = subject.table.whole()
    values = np.column_stack([measures(rows.cells(name)) for name in settings.columns])
    complete = ~np.asarray(np.isnan(values).any(axis=1))
    values = values[complete]
    varied = (values != values[:1]).any(axis=0)
    columns = [name for name, own in zip(settings.columns, varied, strict=True) if own]
    if len(values) < 3 or len(columns) < 2:
        raise Unfit(words("too-little-for-pca", rows=len(values), columns=len(columns)))
    if not varied.all():
        workings.note(
            words("constant", columns=listed(c for c in settings.columns if c not in columns))
        )
    values, keys = values[:, varied], subject.distinct_keys(rows.where(complete))
    directions = np.array([-1.0 if settings.direction.get(n) == "down" else 1.0 for n in columns])
    principal = Principal.of(values, directions)
    kept = principal.kept(settings.components)
    if isinstance(settings.components, int) and settings.components > kept:
        raise ErpcleanError(words("too-many-components", count=settings.components, most=kept))
    _suitability(principal, workings)
    _components(principal, kept, columns, workings)
    _ranking(principal.composite(values, kept), keys, workings)
    _stability(principal, kept, values, directions, keys, workings)
    try:
        judged = judge_rows(subject, settings, workings)
    except Unfit as unfit:
        workings.not_checked.append(unfit.text[workings.language])
    else:
        add_map(subject, judged, np.zeros(len(judged.scores), np.int64), workings)
    workings.figures["columns"] = columns


def _suitability(principal: Principal, workings: Workings) -> None:
    if principal.singular:
        workings.figures |= {"kmo": None, "bartlett": None, "suitable": None}
        workings.not_checked.append(workings.say("singular"))
        return
    kmo, (chi_square, freedom, p) = principal.kmo(), principal.bartlett()
    # Two columns give exactly a half, which rounding errors must not tip either way.
    kmo = round(kmo, 13)
    suitable = kmo > 0.5 or p < 0.05
    bartlett = {"chi_square": chi_square, "df": freedom, "p": p}
    workings.figures |= {"kmo": kmo, "bartlett": bartlett, "suitable": suitable}
    grade = "kmo-fit" if kmo > 0.5 else "kmo-poor" if kmo >= 0.3 else "kmo-unfit"
    facts = {"kmo": words(grade, kmo=kmo), "chi-square": chi_square, "freedom": freedom, "p": p}
    verdict = "unsuitable" if not suitable else "suitable" if kmo > 0.5 and p < 0.05 else "doubtful"
    workings.facts(workings.say(verdict), facts)


def _components(
    principal: Principal, kept: int, columns: Sequence[str], workings: Workings
) -> None:
    eigenvalues, percent = principal.eigenvalues, principal.shares * 100
    loadings = principal.vectors * np.sqrt(eigenvalues)[:, None]
    by_rule = {"85%": principal.kept(0.85), "eigenvalue": principal.kept("eigenvalue")}
    workings.figures |= {
        "eigenvalues": eigenvalues,
        "contribution_percent": percent,
        "cumulative_percent": np.cumsum(percent),
        "components": kept,
        "components_by_rule": by_rule,
        "eigenvectors": principal.vectors[:kept],
        "eigenvector_sums": principal.vectors[:kept].sum(axis=1),
        "loadings": loadings[:kept],
    }
    names = [workings.say("component", number=n + 1) for n in range(len(eigenvalues))]
    title = workings.say("kept", count=kept, share=by_rule["85%"], over=by_rule["eigenvalue"])
    lines = zip(names, eigenvalues, percent, np.cumsum(percent), strict=True)
    workings.table(title, ["", *headers("eigenvalue", "contribution", "cumulative")], lines)
    shown = min(kept, _COMPONENTS_SHOWN)
    vectors = zip(columns, *principal.vectors[:shown], strict=True)
    workings.table(workings.say("eigenvectors"), ["", *names[:shown]], vectors)
    labels = (workings.say("components"), workings.say("eigenvalue"))
    workings.charts.append(
        (workings.say("scree"), partial(svg.curve, eigenvalues, labels, 1, kept))
    )
    for name, own in zip(names[:shown], loadings, strict=False):
        draw = partial(svg.bars, dict(zip(columns, own, strict=True)))
        workings.charts.append((workings.say("loadings", component=name), draw))


def _ranking(scores: Floats, keys: Sequence[str], workings: Workings) -> None:
    order = np.argsort(-np.round(scores, 12), kind="stable")
    workings.figures["scores"] = dict(zip(keys, scores.tolist(), strict=True))
    workings.figures["ranking"] = [keys[row] for row in order]
    lines = ((place, keys[row], scores[row]) for place, row in enumerate(order, 1))
    workings.table(workings.say("ranking"), headers("place", "row", "composite"), lines)


def _stability(
    principal: Principal,
    kept: int,
    values: Floats,
    directions: Floats,
    keys: Sequence[str],
    workings: Workings,
) -> None:
    """Say where the sign rule hangs by a thread, and which rows alone reverse the ranking."""
    lean = np.abs(principal.vectors[:kept] @ directions) / np.sqrt(len(directions))
    unstable = (np.flatnonzero(lean < 0.15) + 1).tolist()
    workings.figures["unstable_signs"] = unstable
    if unstable:
        workings.note(words("unstable-signs", numbers=listed(unstable)))
    if not 3 < len(values) <= _ROWS_TO_DROP_IN_TURN:
        return
    scores, reversing = principal.composite(values, kept), []
    for row, key in enumerate(keys):
        rest = np.delete(values, row, axis=0)
        again = Principal.of(rest, directions).composite(rest, kept)
        if _ranks(again) @ _ranks(np.delete(scores, row)) < 0:
            reversing.append(key)
    workings.figures["reversed_without"] = reversing
    if reversing:
        workings.note(words("reversed-without", rows=listed(reversing)))


def _ranks(scores: Floats) -> Floats:
    return np.asarray(np.argsort(np.argsort(scores)) - (len(scores) - 1) / 2, dtype=np.float64)
