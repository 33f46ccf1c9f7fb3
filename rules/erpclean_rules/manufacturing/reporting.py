"""From a rule's flagged rows to findings on the user's own tables and columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.catalog import BLOCKER, rules
from erpclean_rules.checks.coverage import AffectedRows
from erpclean_rules.checks.findings import (
    WHOLE_TABLE,
    Findings,
    Message,
    NotChecked,
    Scope,
    flag,
    shown,
)
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Flagged, Records, Skipped, dated, part
from erpclean_rules.manufacturing.views import Place, View
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.lookup import arrow
from erpclean_rules.tables.stored import Positions, text_scalar

# Fewer findings than this are read sooner than a question is answered.
_FLOOD = 25
# Rules whose findings can never be a plant's way of working.
_NO_CONVENTION = {"bom-cycle"}
# The roles that a planning run reads.
_PLANNED = {"item", "bom", "operation", "unit", "unit_conversion"}


class _Given(Catalogue):
    """A catalogue of one entry, so that a user's own message is worded like any other."""

    def __init__(self, text: Text) -> None:
        self.text = text

    def template(self, key: str) -> Text:
        return self.text


def placed(
    rows: Records, offsets: Positions, name: str | None, at_source: bool = False
) -> Iterator[tuple[View, Place, Positions, Positions]]:
    """Each table and column, with which of `offsets` go there and at what positions."""
    for view, own in rows.each():
        inside = np.flatnonzero((offsets >= own.start) & (offsets < own.stop))
        if len(inside) and (name is None or name in view.binding.fields):
            for place in view.narrowed(offsets[inside] - own.start).places(name, at_source):
                if place.chosen.any():
                    yield view, place, inside[place.chosen], place.positions[place.chosen]


def findings(plant: Plant, flagged: Flagged, rule: str) -> Iterator[Findings]:
    rows, known = flagged.records, rules().get(rule)
    for view, place, chosen, positions in placed(
        rows, flagged.offsets, flagged.field, flagged.at_source
    ):
        template = flagged.say if isinstance(flagged.say, Text) else words.template(flagged.say)
        names = [name for _, name, _, _ in Formatter().parse(template.en + template.zh) if name]
        values = {name: _quoted(flagged, view, name, chosen) for name in names}
        said = Message(_Given(template), "", **values)
        inputs = [v for v in values.values() if isinstance(v, np.ndarray | pa.Array)]
        if flagged.rests_on is not None:
            inputs = [part(flagged.rests_on, chosen)]
        texts = [arrow(shown(value, positions)).fill_null("") for value in inputs]
        cause = part(flagged.cause, chosen)
        if cause is not None:
            cause = joined_text([text_scalar(rule), arrow(shown(cause, positions))], " ")
        yield flag(
            place.table,
            positions,
            rule,
            said,
            column=flagged.column or place.column,
            severity=part(flagged.severity, chosen)
            if flagged.severity is not None
            else rules()[rule].severity,
            proposed=part(flagged.proposed, chosen) if place.editable else None,
            derived=part(flagged.derived, chosen),
            confidence=_confidence(flagged, place, chosen),
            cause=cause,
            rests_on=joined_text(texts) if texts else None,
            impact=_impact(plant, rows, flagged.offsets[chosen])
            + BLOCKER * bool(known and known.blocks and rows.role in _PLANNED),
            evidence=part(flagged.evidence, chosen),
        )


def _confidence(flagged: Flagged, place: Place, chosen: Positions) -> Any:
    """A rule is sure of a fault. Its guess at the right value is less than sure."""
    if flagged.proposed is None or not place.editable:
        return 1.0
    unproposed = shown(part(flagged.proposed, chosen), chosen).isna().to_numpy()
    return np.where(unproposed | part(flagged.derived, chosen), 1.0, 0.8)


def _quoted(flagged: Flagged, view: View, name: str, chosen: Positions) -> Any:
    """`{column}` and `{value}` are the flagged field's; `{x_column}` is the user's name for x."""
    if name in flagged.values:
        return part(flagged.values[name], chosen)
    if name == "column":
        return flagged.column or view.label(flagged.field or "")
    stem = name.removesuffix("_column")
    own = {"value": flagged.field or "", **flagged.values.get("quotes", {})}.get(stem, stem)
    if stem != name:
        return view.label(own)
    values = part(flagged.records.values(own), flagged.offsets[chosen])
    return dated(values) if view.binding.field(own).kind == "date" else values


def _impact(plant: Plant, rows: Records, offsets: Positions) -> Any:
    items = plant.items
    if rows is items.bom:
        parents = items.parents[offsets]
        return plant.reach[np.where(parents < 0, items.components[offsets], parents)]
    name = "item" if rows.has("item") else "component"
    return plant.reach[items.of(rows, name)[offsets]] if rows.has(name) else 0.0


def skips(skipped: Skipped, rule: str) -> Iterator[NotChecked]:
    for _, place, _, positions in placed(skipped.records, skipped.offsets, skipped.field):
        scope = Scope(place.table, rule)
        yield NotChecked(scope, skipped.reason, np.unique(positions), skipped.has_failed)


@dataclass
class Tally:
    """One rule's findings on one field of one role, over all slices."""

    rule: str
    table: str = ""
    column: str | None = None
    flagged: int = 0
    derived: int = 0
    out_of: int = 0
    severity: str = "warning"
    found: list[Findings] = field(default_factory=list)
    # The indices of the flagged rows, by table name.
    row_indices: dict[str, list[Positions]] = field(default_factory=dict)

    def count(self, own: list[Flagged]) -> None:
        """`own` is all that the rule flagged on this field in one slice."""
        rows, name = own[0].records, own[0].field
        eligible = int(rows.mapped(name).sum()) if name else len(rows)
        self.out_of += max(eligible if one.out_of is None else one.out_of for one in own)
        for one in own:
            for _, place, chosen, positions in placed(rows, one.offsets, name, one.at_source):
                self.row_indices.setdefault(place.table, []).append(positions)
                self.table, self.column = place.table, one.column or place.column
                self.flagged += len(chosen)
                self.derived += int(np.broadcast_to(part(one.derived, chosen), len(chosen)).sum())
                severity = rules()[self.rule].severity if one.severity is None else one.severity
                if np.any(np.asarray(part(severity, chosen)) == "error"):
                    self.severity = "error"

    def floods(self, plant: Plant) -> bool:
        settings = plant.settings.rules.get(self.rule)
        if self.rule in _NO_CONVENTION or self.rule not in rules():
            return False
        if settings and settings.every_row:
            return False
        doubted = self.flagged - self.derived
        return doubted >= _FLOOD and doubted > self.out_of / 2

    def question(self) -> Iterator[Findings | NotChecked | AffectedRows]:
        said = Message(
            words,
            "question",
            count=self.flagged,
            total=max(self.out_of, self.flagged),
            table=".".join(filter(None, [self.table, self.column])),
            flags=rules()[self.rule].flags,
            rule=self.rule,
        )
        where = np.array([WHOLE_TABLE])
        yield flag(self.table, where, self.rule, said, column=self.column, severity=self.severity)
        scope = Scope(self.table, self.rule, self.column)
        yield NotChecked(scope, words("asked-instead"))
        yield AffectedRows(scope, {n: np.concatenate(p) for n, p in self.row_indices.items()})


def one_for_each_cell(found: list[Findings]) -> Findings:
    """A join may bring a cell before a rule twice. Which finding stays must not be chance."""
    data = Findings.concat(found).data
    cell = ["table", "row", "column", "rule"]
    if len(data.group_by(cell).aggregate([])) == len(data):
        return Findings(data)
    order = [(name, "ascending") for name in ("severity", "message_en", "proposed", "cause")]
    data = data.take(pc.sort_indices(data, [*order, ("impact", "descending")]))
    return Findings(data.filter(~data.select(cell).to_pandas().duplicated().to_numpy()))
