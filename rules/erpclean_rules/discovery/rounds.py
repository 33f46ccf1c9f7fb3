"""Blame in rounds, so that a mistake which shows in several tables is reported once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby

import numpy as np
import numpy.typing as npt
import pandas as pd

from erpclean_rules.checks.findings import Findings
from erpclean_rules.discovery.blame import blame, scan
from erpclean_rules.discovery.citing import Cited
from erpclean_rules.discovery.fields import Floats
from erpclean_rules.discovery.links import Link
from erpclean_rules.discovery.relations import Relation
from erpclean_rules.discovery.reporting import report
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.tables.stored import Mask

# A cell is reported when it is more likely wrong than not.
THRESHOLD = 0.5
_ROUNDS = 4
# Master data is looked at more often than its lines, so a tie goes against the line.
_MASTERS_BENEFIT = 2.5


@dataclass(frozen=True)
class Model:
    sheet: Sheet
    relations: Sequence[Relation]
    links: Sequence[Link]
    # The offsets of the rows that have a finding.
    blamed: list[int] = field(default_factory=list)


def judge(models: Sequence[Model]) -> Iterator[Findings]:
    """Blame what a row's own cells show; then, with those mended, what only other rows show.

    There a line and its master may each explain the other's break, and the likelier goes first.
    The caller must first pass the relations of `models` to `count`.
    """
    for model in models:
        if len(cells := _likely(model, [own for own in model.relations if own.local])):
            yield _settled(model, cells[cells["local"]])
    due = models
    for left in reversed(range(_ROUNDS)):
        found = _across_rows(due)
        waiting = _outweighed(models if left else (), found)
        for model in [model for model in due if model.sheet.name in found]:
            yield _settled(model, found[model.sheet.name][~waiting[model.sheet.name]])
        due = [model for model in due if np.any(waiting.get(model.sheet.name, False))]


def count(relations: Iterable[Relation]) -> None:
    """Scan each. What a master sees of a relation comes after that relation."""
    ordered = sorted(relations, key=lambda relation: isinstance(relation, Cited))
    for sheet, own in groupby(ordered, lambda relation: relation.sheet):
        whole = sheet.whole()
        for relation in own:
            scan(relation, whole)


def _likely(model: Model, chosen: Sequence[Relation]) -> pd.DataFrame:
    """The likely mistakes in the rows that these relations suspect."""
    offsets = np.concatenate([np.empty(0, np.int64), *(own.suspects for own in chosen)])
    cells = blame(model.sheet, model.relations, np.setdiff1d(offsets, model.blamed))
    return cells[cells["chance"] >= THRESHOLD] if len(cells) else cells


def _across_rows(models: Sequence[Model]) -> dict[str, pd.DataFrame]:
    chosen = [[r for r in model.relations if not r.local and r.broken] for model in models]
    for model, own in zip(models, chosen, strict=True):
        for relation in model.relations if own else ():
            relation.refresh()
    count(chain(*chosen))
    found = {}
    for model, own in zip(models, chosen, strict=True):
        if len(cells := _likely(model, own)):
            cells = cells[[model.relations[n] in own for n in cells["relation"]]]
            found[model.sheet.name] = _one_of_rivals(model, cells)
    return found


def _one_of_rivals(model: Model, cells: pd.DataFrame) -> pd.DataFrame:
    """Keep the likeliest, which is as sure as its share of the odds."""
    for number in cells["relation"].unique():
        own = cells[cells["relation"] == number]
        rivals = model.relations[number].rivals(View(model.sheet, own["offset"].to_numpy()))
        if rivals is not None:
            own = own.assign(rivals=rivals, drawn=model.sheet.hashes[own["offset"]])
            own = own.sort_values(["score", "drawn"])
            odds = np.exp(own["score"] - own.groupby("rivals")["score"].transform("max"))
            total = odds.groupby(own["rivals"]).transform("sum")
            sure = ["sure_of_value", "sure_of_cell"]
            cells = cells.assign(
                **cells[sure].div(total.reindex(cells.index, fill_value=1), axis=0)
            )
            cells = cells.drop(own.index[own.duplicated("rivals", keep="last")])
    return cells


def _outweighed(models: Sequence[Model], found: Mapping[str, pd.DataFrame]) -> dict[str, Mask]:
    """The cells that must wait, since one in a linked row is likelier and may explain them."""
    waiting = {name: np.zeros(len(cells), bool) for name, cells in found.items()}
    for model in models:
        links = [k for k in model.links if k.master.name in found and k.master is not model.sheet]
        if not links:
            continue
        name = model.sheet.name
        own = found.get(name, pd.DataFrame({"offset": [0], "score": [0.0]})[:0])
        broken = [r.exceptions.offsets for r in model.relations if not r.local]
        lines = View(model.sheet, np.concatenate([own["offset"].to_numpy(), *broken]))
        # The best explanation of each line's break: a cell of its own, or one in a master.
        scores = np.full(len(lines), -np.inf)
        scores[: len(own)] = own["score"] + _MASTERS_BENEFIT
        best, keyless = scores, np.zeros(len(lines), bool)
        for link in links:
            masters, cited = found[link.master.name], link.rows(lines)
            best = np.maximum(best, _highest(masters["offset"], masters["score"], link)[cited])
            keyless |= (cited < 0) & masters["column"].isin([*link.columns.values()]).any()
        if name in found:
            waiting[name] |= ((best > scores) | keyless)[: len(own)]
        for link in links:
            masters = found[link.master.name]
            rivals = _highest(link.rows(lines), best, link)[masters["offset"]]
            waiting[link.master.name] |= rivals > masters["score"].to_numpy()
    return waiting


def _highest(rows: npt.ArrayLike, scores: npt.ArrayLike, link: Link) -> Floats:
    """For each row of the master, and last for none."""
    highest = np.full(link.master.length + 1, -np.inf)
    np.maximum.at(highest, np.asarray(rows), np.asarray(scores))
    return highest


def _settled(model: Model, cells: pd.DataFrame) -> Findings:
    """Report these mistakes, and mend them in the sheet for the rounds to come."""
    findings = report(model.sheet, model.relations, cells)
    model.blamed.extend(cells["offset"])
    for column, own in cells.groupby("column"):
        model.sheet.fields[str(column)].mend(own["offset"].to_numpy(), own["code"].to_numpy())
    return findings
