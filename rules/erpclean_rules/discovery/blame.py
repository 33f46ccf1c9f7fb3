"""Blame by trial: change each candidate cell, recheck its relations, and keep what mends most."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from erpclean_rules.discovery.confidence import (
    chance_of_mistake,
    clustered,
    exceptions,
    unexplained,
)
from erpclean_rules.discovery.fields import (
    FIRST,
    UNKNOWN,
    Codes,
    Field,
    Floats,
    position_in,
    significant,
)
from erpclean_rules.discovery.mistakes import (
    COINCIDENCE,
    LIKELIHOOD,
    Mistake,
    classify,
    coincidence,
)
from erpclean_rules.discovery.peers import Peers
from erpclean_rules.discovery.relations import Relation
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.tables.stored import Mask

_Trials = dict[str, npt.NDArray[Any]]

_MISTAKES_IN_A_ROW = 4
_ECHO = 0.6
_FIRMLY = 4.0
_AMONG_RIVALS = 0.85
# What it costs to blame a column only because others do not follow from it.
_INDIRECT = 3.5
_SHORT_LIST = 15
_MOST_TRIALS = 60_000
_BEST = 3


def scan(relation: Relation, whole: View) -> None:
    """Count the rows that keep and break it, and name those worth a trial."""
    support = relation.support(whole)
    broken = np.flatnonzero(support < 0)
    relation.held, relation.broken = int(np.count_nonzero(support > 0)), len(broken)
    relation.exceptions = exceptions(relation, broken)
    if relation.soft or (relation.slips_only and len(broken)):
        chosen = _look_like_slips(relation, whole.take(broken))
        if unexplained(relation, ~chosen) < 2 * relation.allowance and not relation.slips_only:
            chosen |= ~clustered(relation)
        broken = broken[chosen]
    relation.suspects = broken


def _look_like_slips(relation: Relation, view: View) -> Mask:
    """Of a relation with many exceptions, only these can be told from the true ones."""
    slips = np.zeros(len(view), bool)
    for column in relation.blames:
        field = view.sheet.fields[column]
        for codes in relation.propose(view, column):
            slips |= COINCIDENCE[classify(field, view.codes(column), codes)] < 1
    return slips


def blame(sheet: Sheet, relations: Sequence[Relation], offsets: Codes) -> pd.DataFrame:
    """One row for each cell at fault: `offset`, `column`, the right `code` and its `chance`."""
    if not len(offsets):
        return pd.DataFrame()
    view = View(sheet, offsets)
    before = np.array([relation.support(view) for relation in relations])
    # What a change breaks is held against that change, and is not blamed on another cell.
    open_breaks, suspected = (
        np.array([position_in(own, offsets) >= 0 for own in lists]) & (before < 0)
        for lists in zip(*((r.exceptions.offsets, r.suspects) for r in relations), strict=True)
    )
    cells: list[pd.DataFrame] = []
    mends: list[pd.DataFrame] = []
    for _ in range(_MISTAKES_IN_A_ROW):
        best = _best_changes(view, relations, before, open_breaks, suspected & open_breaks)
        if best.empty:
            break
        rows = best.pop("row").to_numpy()
        view, before = view.take(rows), before[:, rows]
        open_breaks, suspected = open_breaks[:, rows], suspected[:, rows]
        best.index = pd.RangeIndex(len(rows)) + sum(len(own) for own in cells)
        columns, codes = best["column"].to_numpy(), best["code"].to_numpy()
        for column in (changed := {*columns}):
            trial_codes = np.where(columns == column, codes, view.codes(column))
            view = view.trying(column, trial_codes.astype(np.int64, copy=False))
        after = before.copy()
        for number, relation in enumerate(relations):
            if not changed.isdisjoint(relation.inputs):
                after[number] = relation.support(view)
        numbers, mended = np.nonzero(open_breaks & (after >= 0))
        facts = {
            "cell": best.index[mended],
            "relation": numbers,
            "against": -before[numbers, mended],
        }
        mends.append(pd.DataFrame(facts))
        # A change that breaks a firm relation leaves the row to a person.
        open_breaks &= (after < 0) & ~((before > 0) & (after < -_FIRMLY)).any(axis=0)
        cells.append(best.assign(offset=view.offsets))
        left = np.flatnonzero((open_breaks & suspected).any(axis=0))
        view, before = view.take(left), after[:, left]
        open_breaks, suspected = open_breaks[:, left], suspected[:, left]
    if not cells:
        return pd.DataFrame()
    return chance_of_mistake(relations, pd.concat(cells), pd.concat(mends))


def _best_changes(
    view: View, relations: Sequence[Relation], before: Floats, open_breaks: Mask, suspected: Mask
) -> pd.DataFrame:
    trials = []
    for column, field in view.sheet.fields.items():
        blaming = [n for n, relation in enumerate(relations) if column in relation.inputs]
        accusing = [n for n in blaming if suspected[n].any() and column in relations[n].accuses]
        accused = suspected[accusing].any(axis=0)
        rows = np.flatnonzero(accused & (view.codes(column) == view.stored(column)))
        if len(rows):
            touching = [relations[n] for n in blaming]
            state = before[blaming][:, rows], open_breaks[blaming][:, rows]
            tried = _try(view.take(rows), field, touching, *state)
            tried["row"] = rows[tried["row"]]
            trials.append(tried | {"column": np.full(len(tried["row"]), column, object)})
    if not trials:
        return pd.DataFrame()
    return _best({name: np.concatenate([own[name] for own in trials]) for name in trials[0]})


def _best(tried: _Trials) -> pd.DataFrame:
    """Each row's likeliest change, and the share of the odds that its cell and its value have."""
    rows, score = tried["row"], tried["score"].round(6)
    # Of two cells that fit equally, the later is more often worked out from the earlier.
    order = np.lexsort((-np.arange(len(rows)), -score, rows))
    first = np.flatnonzero(np.diff(rows[order], prepend=-1))
    best = order[first]
    own = np.searchsorted(rows[best], rows)
    odds = np.exp(score - score[best][own])
    same_cell = tried["column"] == tried["column"][best][own]
    total, of_cell, typos = (
        np.bincount(own, weights, len(best))
        for weights in (odds, odds * same_cell, same_cell & (tried["mistake"] == Mistake.TYPO))
    )
    # Of codes that are each one typo away, a seldom used one has too few rows to speak for it.
    rivalled = (typos > 1) & (tried["mistake"][best] == Mistake.TYPO)
    sure = {
        "sure_of_value": np.minimum(1 / total, np.where(rivalled, _AMONG_RIVALS, 1)),
        "sure_of_cell": of_cell / total,
    }
    return pd.DataFrame({name: values[best] for name, values in tried.items()} | sure)


def _candidates(view: View, field: Field, relations: Sequence[Relation], breaks: Mask) -> Codes:
    """For each row, an unknown value and each that a relation proposes."""
    column, found = field.name, [np.full(len(view), UNKNOWN)]
    for relation in relations:
        if column in relation.blames:
            found += relation.propose(view, column)
    proposed = np.array(found)
    if field.sort == "date" or (field.measure and field.variety > _SHORT_LIST):
        return proposed
    # Where none is named, a code that several relations rest on may have been another of its list.
    unnamed = ((proposed < FIRST) | (proposed == view.codes(column))).all(axis=0)
    direct = breaks[[relation.judges(column) for relation in relations]].any(axis=0)
    doubted = direct | (breaks.sum(axis=0) >= 2) | (field.variety <= _SHORT_LIST)
    rows = np.flatnonzero(unnamed & doubted | field.keyed & (breaks.sum(axis=0) >= 2))
    order = np.lexsort((view.sheet.hashes[view.rows()[rows]], -breaks[:, rows].sum(axis=0)))
    if not len(rows := rows[order][: _MOST_TRIALS // field.distinct]):
        return proposed
    fitting = np.full((_BEST, len(view)), UNKNOWN)
    fitting[:, rows] = _best_of_list(view.take(rows), field, relations)
    return np.concatenate([proposed, fitting])


def _best_of_list(view: View, field: Field, relations: Sequence[Relation]) -> Codes:
    """The few of a column's values that suit each row clearly better than the others."""
    choices = [np.arange(FIRST, field.size), *(r.choices(field.name) for r in relations)]
    codes = np.unique(np.concatenate(choices))
    if len(view) * len(codes) > _MOST_TRIALS:
        codes = choices[0]
    trial = view.take(np.arange(len(view)).repeat(len(codes)))
    trial = trial.trying(field.name, np.tile(codes, len(view)))
    support = np.sum([r.support(trial) for r in relations], axis=0).reshape(len(view), -1)
    ranks = np.minimum(np.arange(_BEST + 1), len(codes) - 1)
    order = np.argsort(-support.round(6), axis=1, kind="stable")[:, ranks]
    best = np.take_along_axis(support, order, axis=1)
    return np.where(best[:, :-1] > best[:, -1:] + 1.5, codes[order[:, :-1]], UNKNOWN).T


def _try(
    view: View, field: Field, relations: Sequence[Relation], before: Floats, open_breaks: Mask
) -> _Trials:
    """Score each value that a relation proposes for the column, and also an unknown one."""
    column, stored = field.name, view.codes(field.name)
    proposed = _candidates(view, field, relations, open_breaks)
    span = int(proposed.max()) + 1
    rows, codes = np.divmod(np.unique(proposed + np.arange(len(view)) * span), span)
    useful = (codes != stored[rows]) & (codes >= UNKNOWN)
    rows, codes = rows[useful], codes[useful]
    trial = view.take(rows).trying(column, codes)
    before, open_breaks = before[:, rows], open_breaks[:, rows]
    after = np.array([relation.support(trial) for relation in relations])
    gains = (after - before) * np.array([[0.6 if r.soft else 1] for r in relations])
    far = open_breaks[[isinstance(r, Peers) and r.column == column for r in relations]].any(axis=0)
    for number, relation in enumerate(relations):
        if relation.follows(column):
            gains[number, far & (before[number] > 0)] = 0
    mistakes = classify(field, stored[rows], codes)
    mended = open_breaks & (after >= 0)
    direct = mended[[relation.judges(column) for relation in relations]].any(axis=0)
    gain = _net_gain(relations, gains, codes == UNKNOWN) - _INDIRECT * ~direct
    score = gain + LIKELIHOOD[mistakes] + _plausibility(field, stored[rows], codes)
    score -= _arbitrariness(field, stored[rows]) * (mistakes == Mistake.OTHER)
    tried: _Trials = {"row": rows, "code": codes, "mistake": mistakes, "gain": gain, "score": score}
    tried["coincidence"] = coincidence(field, mistakes, codes)
    return {name: values[mended.any(axis=0)] for name, values in tried.items()}


def _net_gain(relations: Sequence[Relation], gains: Floats, unknown: Mask) -> Floats:
    """Relations of one kind echo each other, so each further one counts for less."""
    net = np.zeros(gains.shape[1])
    for rule in dict.fromkeys(relation.rule for relation in relations):
        own = np.sort(gains[[relation.rule == rule for relation in relations]], axis=0)
        ranks = np.arange(len(own))[:, None]
        # An unknown value silences every relation, and shows none of them to be right.
        fading = np.where(unknown, _ECHO / 2, _ECHO) ** ranks
        net += (np.maximum(own[::-1], 0) * fading + np.minimum(own, 0) * _ECHO**ranks).sum(axis=0)
    return net


def _arbitrariness(field: Field, stored: Codes) -> Floats:
    """A long number that no slip explains is unlikely to have been typed, and to fit by chance."""
    if not field.measure:
        return np.zeros(len(stored))
    values = np.nan_to_num(field.values[stored])
    return np.asarray(
        0.9 * np.sum([significant(values, n) != values for n in (2, 3, 4, 5)], axis=0)
    )


def _plausibility(field: Field, stored: Codes, codes: Codes) -> Floats:
    """A value that the column often holds is likelier right than one it never does."""
    others = np.where(stored >= FIRST, field.frequency(stored) - 1, 0)
    plausibility = 0.5 * np.log((field.frequency(codes) + 0.3) / (np.maximum(others, 0) + 0.3))
    plausibility = np.clip(plausibility, -2.5, 3)
    if field.tells_apart:
        # In a column that tells rows apart, it is the reverse.
        plausibility = np.where(field.frequency(codes) > 0, -2.0, 2.0 * (others > 0))
    if field.sort == "number" and field.counts[field.values[: field.size] < 0].sum() < 3:
        plausibility -= 4 * (field.values[codes] < 0)
    if field.measure:
        if field.counts[field.values[: field.size] <= 0].sum() < min(3, 0.01 * field.filled):
            plausibility -= 8 * (field.values[codes] == 0)
        # More places than the column has elsewhere.
        places = field.values[[stored, codes]]
        longer = np.abs(places.round(field.decimals) - places) > 1e-9 * np.abs(places)
        plausibility += 2.0 * longer[0] - 2.0 * longer[1]
    return np.where(codes == UNKNOWN, np.where(others > 2, -1.5, -0.5), plausibility)
