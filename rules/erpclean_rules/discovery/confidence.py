"""The chance that an exception is a mistake, read from all the exceptions of its relation.

Mistakes are few, scattered, and often look like a slip of the hand. True exceptions are many, or
alike, or come in one batch.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from erpclean_rules.discovery.fields import FIRST, STAMP, Codes, Floats, position_in
from erpclean_rules.discovery.mistakes import LIKELIHOOD, Mistake
from erpclean_rules.discovery.relations import Exceptions, Relation
from erpclean_rules.discovery.sheets import View
from erpclean_rules.tables.stored import Mask

# One relation alone, with no slip to explain the exception, is never surer than this.
_UNEXPLAINED = 0.9
_LEAST_ONE_SIDED = 20


def exceptions(relation: Relation, offsets: Codes) -> Exceptions:
    variants = relation.variant(View(relation.sheet, offsets)) if len(offsets) else None
    sharing = np.ones(len(offsets))
    if variants is not None:
        _, inverse, counts = np.unique(
            variants, return_inverse=True, return_counts=True, equal_nan=False
        )
        sharing = counts[inverse].astype(float)
    return Exceptions(offsets, sharing, _in_a_batch(relation, offsets))


def clustered(relation: Relation) -> Mask:
    """For each exception, whether it shares a cause with others."""
    found = relation.exceptions
    return found.batched | (found.sharing >= 2 + (relation.held > 1000) + relation.held // 20_000)


def unexplained(relation: Relation, among: Mask) -> float:
    """How many separate departures these exceptions are. Those of one cause count for little."""
    shared = np.maximum(1 / relation.exceptions.sharing, 0.05)
    weights = np.where(clustered(relation), np.minimum(shared, 0.25), 1)
    return float(weights[among].sum() + 0.15 * relation.background)


def _logistic(odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-odds)))


def chance_of_mistake(
    relations: Sequence[Relation], cells: pd.DataFrame, mends: pd.DataFrame
) -> pd.DataFrame:
    """Add to each cell its `chance`, the `relation` that tells most, and whether any is `local`."""
    cell, number, against = (mends[name].to_numpy() for name in ("cell", "relation", "against"))
    facts = {name: cells[name].to_numpy()[cell] for name in ("mistake", "coincidence", "offset")}
    facts |= {"against": against, "stamp": cells["column"].str.contains(STAMP).to_numpy()[cell]}
    chances = np.full((len(relations), len(cells)), -1.0)
    for n in np.unique(number):
        own = number == n
        chances[n, cell[own]] = _chances(relations[n], {k: v[own] for k, v in facts.items()})
    # Relations of one kind tend to break together, so only those of different kinds add up.
    rules = np.array([relation.rule for relation in relations])
    best = np.array([chances[rules == rule].max(axis=0) for rule in np.unique(rules)])
    doubt = np.where(best >= 0.2, 1 - best, 1).prod(axis=0)
    # What the change would break speaks for the value as it stands.
    unconfirmed = _logistic(2 * (cells["gain"].to_numpy() - 0.5))
    telling = chances >= np.minimum(0.5, best.max(axis=0))
    return cells.assign(
        # The first that is sure enough speaks, so that ids do not change with counts.
        relation=telling.argmax(axis=0),
        local=np.asarray(telling[[relation.local for relation in relations]].any(axis=0)),
        chance=(1 - doubt) * unconfirmed,
    )


def _chances(relation: Relation, mends: Mapping[str, npt.NDArray[Any]]) -> Floats:
    mistakes, found = mends["mistake"], relation.exceptions
    which = position_in(found.offsets, mends["offset"])
    tested = relation.held + relation.broken
    coincidence = np.maximum(mends["coincidence"], relation.luck)
    slips, absent = coincidence < 1, np.isin(mistakes, [Mistake.BLANK, Mistake.TEXT])
    alike = np.bincount(mistakes, minlength=len(Mistake))[mistakes]
    others = np.ones(relation.broken, bool)
    others[which[slips | absent]] = False
    true = unexplained(relation, others)
    few = _well_under(np.where(absent, alike, true), relation.allowance)
    few = few * (absent | ~_one_sided(relation, others)[which])
    meant_as_is = relation.slips_only | (mends["stamp"] & ~absent)
    plain = few * np.where(clustered(relation)[which], 0.1, _UNEXPLAINED) * ~meant_as_is
    # Of the slips of one kind, those are taken off that true exceptions would give by chance.
    by_chance = coincidence * true * (1 - few)
    most = np.where(mistakes >= Mistake.LOOKALIKE, 0.3, 0.12)
    as_slip = np.clip(1 - 2 * by_chance / alike, 0, 1) * _well_under(alike, most * tested + 2)
    # People repeat a typo, and now and then a wrong year; a number that comes back is meant.
    repeats = np.select(
        [mistakes >= Mistake.TYPO, (mistakes >= Mistake.DAY_MONTH) | relation.repeats],
        [np.inf, 4 + 0.015 * tested],
        3 + tested // 5000,
    )
    meant = (found.sharing[which] >= repeats) | (found.batched[which] & (mistakes < Mistake.CASE))
    chance = np.maximum(plain, slips * as_slip * np.where(meant, 0.2, 1))
    firm = _logistic(mends["against"] - 1.5 + slips * LIKELIHOOD[mistakes] / 2)
    return np.asarray(chance * firm)


def _one_sided(relation: Relation, among: Mask) -> Mask:
    """Mistakes err both ways. Many rows that all fall short, as deliveries do, are meant."""
    found = relation.exceptions
    scattered = among & ~clustered(relation)
    if scattered.sum() >= _LEAST_ONE_SIDED:
        sides = relation.sides(View(relation.sheet, found.offsets))
        if sides is not None and abs(lean := np.nan_to_num(sides[scattered]).mean()) >= 0.9:
            return np.asarray(sides == np.sign(lean))
    return np.zeros(len(among), bool)


def _well_under(count: Codes | Floats, limit: float | Floats) -> Floats:
    return np.asarray(1 / (1 + (count / limit) ** 4))


def _in_a_batch(relation: Relation, offsets: Codes) -> Mask:
    """Exceptions that fill a group of another column, or lie side by side by key or date."""
    batch = np.zeros(len(offsets), bool)
    if len(offsets) < 3 or not relation.batches:
        return batch
    # The rows that it can judge may lie together themselves.
    tested = relation.held + relation.broken
    fields = [f for f in relation.sheet.fields.values() if f.name not in relation.blames]
    for field in [field for field in fields if not field.measure][:24]:
        codes = field.codes[offsets]
        order = np.argsort(codes)
        order = order[(codes[order] >= FIRST) & (codes[order] < field.size)]
        ordered = codes[order]
        together = np.searchsorted(ordered, ordered, "right") - np.searchsorted(ordered, ordered)
        batch[order] |= together >= np.maximum(0.6 * field.counts[ordered], 3)
        if field.keyed or field.sort == "date":
            # Chance packs a run of three, or of six, this tightly once in 5,000 times.
            for run, tightness in [(3, 0.02), (6, 0.5)]:
                spans = (
                    field.rows_up_to[ordered[run - 1 :]] - field.rows_up_to[ordered[: 1 - run] - 1]
                )
                starts = np.flatnonzero(spans * len(order) <= tightness * tested)
                batch[order[starts[:, None] + np.arange(run)]] = True
    return batch
