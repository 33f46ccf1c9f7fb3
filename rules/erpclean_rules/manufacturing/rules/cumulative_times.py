"""Cumulative lead times: an item's own, plus the longest path of its materials."""

from functools import partial

import numpy as np

from erpclean_rules.manufacturing.numbering import Numbering
from erpclean_rules.manufacturing.plant import MARGIN, Plant, words
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.trails import along, arrowed, longest_paths, named
from erpclean_rules.tables.lookup import Numbers, highest
from erpclean_rules.tables.stored import Mask, Positions

STORED = "cumulative_lead_time"
PHANTOM, PURCHASE = "phantom_lead_time", "purchase_lead_time"


def supplier_times(plant: Plant) -> Numbers:
    """For each item, the longest lead time of a live source."""
    sources = plant.whole("source")
    ids = np.where(plant.live(sources), plant.items.of(sources), -1)
    return highest(ids, sources.number("lead_time"), plant.items.count)


class Times:
    """The cumulative times of these rows at one site, under one reading of the conventions."""

    def __init__(
        self,
        plant: Plant,
        rows: Records,
        site: str | None,
        phantom: str,
        purchase: str,
        future: bool,
    ) -> None:
        self.plant, self.rows, self.site = plant, rows, site
        items, lines, bom = plant.items, plant.lines, plant.bom
        bought = items.bought(site)
        self._timeless = (items.phantom & (phantom == "ignored")) | (
            bought & (purchase == "ignored")
        )
        lead = items.number("lead_time", site)
        lead = np.where(
            bought & (np.nan_to_num(lead) == 0), np.fmax(lead, supplier_times(plant)), lead
        )
        self.of_items = np.where(self._timeless, 0, lead)
        graph, edges = lines.graph(site)
        kept = lines.selected & (future | lines.periods.current)
        kept = kept if len(edges) == len(kept) else kept[edges]
        if (bought & items.assemblies).any():
            kept = kept & ~bought[graph.tails]
        self.upward, self.edges = graph.reversed(kept), edges if kept.all() else edges[kept]
        if bom.has("lead_time"):
            self.weights = np.nan_to_num(self._own(bom, lines.component)[self.edges])
        else:
            self.weights = np.nan_to_num(self.of_items)[self.upward.tails]
        if bom.has("lead_time_offset"):
            self.weights -= bom.number("lead_time_offset", 0)[self.edges]
        self.ids = items.of(rows)
        self.own = self._own(rows, self.ids)
        self.below = np.append(self.upward.longest(self.weights), np.nan)
        self.right: Numbers = (np.nan_to_num(self.own) + self.below[self.ids]).round(6)

    def _own(self, rows: Records, ids: Positions) -> Numbers:
        """A row's own lead time goes before its item's."""
        if not rows.has("lead_time"):
            return self.of_items[ids]
        lead, usual = rows.number("lead_time"), self.of_items[ids]
        return np.where(
            self._timeless[ids] | (np.nan_to_num(lead) == 0), np.fmax(lead * 0, usual), lead
        )

    @property
    def fits(self) -> Mask:
        """An ERP may round to whole days, up or down."""
        stored = self.rows.number(STORED)
        gap = np.abs(stored - self.right)
        return np.asarray((gap < 0.0051) | ((gap < 1) & (stored == np.floor(stored))))

    def doubtful(self) -> Mask:
        """The rows at or above a lead time or a line that is missing or in error."""
        items, lines, bom = self.plant.items, self.plant.lines, self.plant.bom
        fields = ("item", "lead_time", "lead_time_offset", "made", "phantom")
        flawed = lines.doubtful | lines.lost | (lines.live & bom.in_error(*fields))
        if bom.has("lead_time") or not (self.of_items[:-1] >= 0).all():
            flawed[self.edges[~(self._own(bom, lines.component)[self.edges] >= 0)]] = True
        start = items.marked(lines.parent[flawed]) | items.in_error(*fields) | items.lack_bom
        return self.above(start) | ~(self.own >= 0) | self.rows.in_error(STORED, *fields)

    def above(self, items: Mask) -> Mask:
        """The rows of these items, and of all that they go into."""
        return np.asarray(np.append(self.upward.reach(items[:-1]), False)[self.ids])


def _reading(plant: Plant, rows: Records, judged: Mask) -> dict[str, str]:
    """The conventions that matter here: as declared, or those that fit the most rows."""
    items = plant.items
    reading: dict[str, str] = {}

    def fit(name: str, value: str) -> int:
        tried = reading | {name: value}
        sites = plant.lines.sites(rows)
        return sum(int((_times(plant, rows, s, tried).fits & judged & at).sum()) for s, at in sites)

    def infer(name: str, usual: str, other: str, margin: int) -> str:
        enough = fit(name, usual) + margin
        return other if judged.sum() >= enough and fit(name, other) >= enough else usual

    if (items.phantom & (items.number("lead_time") > 0)).any():
        guess = partial(infer, PHANTOM, "ignored", "counted", 1)
        reading[PHANTOM] = plant.convention(PHANTOM, rows, guess)
    guess = partial(
        infer, PURCHASE, "counted", "ignored", MARGIN if items.bought().any() else len(rows) + 1
    )
    reading[PURCHASE] = plant.convention(PURCHASE, rows, guess)
    return reading


def _times(
    plant: Plant, rows: Records, site: str | None, reading: dict[str, str], future: bool = True
) -> Times:
    how = (site, reading.get(PHANTOM, "ignored"), reading.get(PURCHASE, "counted"), future)
    return plant.once((rows.role, *how), lambda: Times(plant, rows, *how))


def _has_common_cause(paths: Positions, has_valid_time: Mask) -> Mask:
    """Return which longest `paths` share an item with the path of another stale item.

    One wrong lead time or line at that item would explain both stored times. An item in
    `has_valid_time` confirms the rest of its path.
    """
    item_count = len(has_valid_time) - 1
    is_suspect = (paths >= 0) & (paths < item_count) & ~has_valid_time[paths]
    is_suspect[:, 0] = True
    suspects = np.where(np.logical_and.accumulate(is_suspect, axis=1), paths, -1)
    # Several rows may store the time of one item.
    distinct = suspects[np.unique(paths[:, 0], return_index=True)[1]]
    path_counts = np.bincount(distinct[distinct >= 0], minlength=item_count + 1)
    return np.asarray((path_counts[suspects] > 1).any(axis=1))


@judges(
    "item-cumulative-lead-time-stale",
    "item bom",
    f"{STORED} item.lead_time|bom.lead_time bom.component",
)
def cumulative_times(plant: Plant, rows: Records) -> Verdicts:
    """Flag a stored time that is not the longest path. Siblings are never summed."""
    items, lines, ids = plant.items, plant.lines, plant.items.of(rows)
    judged = ~np.isnan(rows.number(STORED)) & plant.live(rows) & (ids >= 0) & ~items.unknown[ids]
    if not lines.linked.any():
        yield rows.skip(judged, STORED, words("no-structure"))
        return
    reading = _reading(plant, rows, judged)
    inputs = (items.master, plant.bom, plant.whole("source"))
    whole = plant.declared(*reading) and not any(own.partial for own in inputs)
    for site, there in lines.sites(rows):
        own = _times(plant, rows, site, reading)
        yield rows.skip(judged & there & np.isnan(own.right), STORED, words("above-loop"))
        stale = judged & there & ~own.fits & ~np.isnan(own.right)
        if stale.any() and (lines.edges & ~lines.periods.current).any():
            # An ERP may count only the lines that hold today.
            stale &= ~_times(plant, rows, site, reading, future=False).fits
        if not stale.any():
            continue
        misplaced = np.zeros(len(plant.bom), dtype=bool)
        if plant.bom.has("level"):
            misplaced = Numbering.of(plant).misplaced
        displaced = stale & own.above(items.marked(lines.parent[misplaced]))
        yield rows.skip(displaced, STORED, words("line-misplaced"))
        stale &= ~displaced
        doubtful, longer = own.doubtful(), rows.number(STORED) > own.right
        yield rows.skip(stale & doubtful & longer, STORED, words("time-unknown"))
        at = np.flatnonzero(stale & ~(doubtful & longer))
        downward = longest_paths(own.upward, own.below, own.weights, ids[at], items.codes)
        paths = named(downward, items.codes)
        # A missing line or lead time always explains a longer stored time.
        is_derived = (whole & ~doubtful & ~longer)[at]
        is_derived &= ~_has_common_cause(downward, items.marked(ids[judged & there & own.fits]))
        yield rows.flag(
            at,
            STORED,
            "cumulative-stale",
            proposed=own.right[at],
            derived=is_derived,
            out_of=int(judged.sum()),
            code=items.code(ids[at]),
            right=own.right[at],
            path=arrowed(paths),
            rests_on=own.right[at],
            evidence={"path": paths, "days": along(downward, np.nan_to_num(own.of_items))},
        )
