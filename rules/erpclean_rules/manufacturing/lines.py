"""The BOM's lines as the edges of one graph: which are live, and which of those consume."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from erpclean_rules.core.caching import lock_attributes, once, shared
from erpclean_rules.manufacturing.graph import Graph, loop_days, strong_groups
from erpclean_rules.manufacturing.items import at_site
from erpclean_rules.manufacturing.mapping import OWN
from erpclean_rules.manufacturing.periods import Periods
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.lookup import Numbers, among, filled, groups, total
from erpclean_rules.tables.stored import Mask, Positions

if TYPE_CHECKING:
    from erpclean_rules.manufacturing.plant import Plant

# The fields that decide whether a line is an edge, and between which items.
STRUCTURE = (
    *("parent", "component", "site", "active", "by_product", "do_not_explode", "recursive"),
    *("valid_from", "valid_to", "bom_valid_from", "bom_valid_to", "row", "parent_row"),
)


class Lines:
    def __init__(self, plant: Plant) -> None:
        self.plant, self.items, self.rows = plant, plant.items, plant.bom
        self.parent, self.component = self.items.parents, self.items.components
        self.periods = Periods(plant, self.rows, lambda: self.slots)
        # A line whose header is missing has no parent, yet is no top item's own row.
        headless = plant.indentation.adrift | plant.indentation.unordered
        for view, own in self.rows.each():
            sources = view.binding.fields.get("parent", ())
            headless[own] |= any(view.binding.origin(source)[0] != OWN for source in sources)
        self.has_missing_parent = self._find_missing_parents((self.parent < 0) & ~headless)
        self.top: Mask = (self.parent < 0) & ~headless & ~self.has_missing_parent
        self.live: Mask = self.periods.live & ((self.parent >= 0) | self.top)
        self.linked: Mask = (self.parent >= 0) & (self.component >= 0)
        self.output: Mask = self.rows.yes("by_product")
        if plant.settings.conventions.negative_by_products:
            self.output |= self.rows.number("quantity") < 0
        self.consuming: Mask = self.live & self.linked & ~self.output
        self._followed = self.linked & ~self.output & ~self.rows.yes("do_not_explode", "recursive")
        self.edges: Mask = self.live & self._followed
        lock_attributes(self)

    def _find_missing_parents(self, has_no_parent: Mask) -> Mask:
        """Return the rows of `has_no_parent` that are lines, rather than a top item's own row."""
        rows, items, indentation = self.rows, self.items, self.plant.indentation
        is_blank = has_no_parent & self.periods.live & (self.component >= 0)
        is_blank &= rows.mapped("parent") & ~indentation.explicit
        if not is_blank.any():
            return is_blank
        is_linked = self.periods.live & (self.parent >= 0)
        is_root = items.marked(self.parent[is_linked]) & ~items.marked(self.component[is_linked])
        is_top = indentation.levels < np.nanmin(indentation.levels[is_linked], initial=np.inf)
        for view, row_slice in rows.each():
            if is_blank[row_slice].any():
                # A declared marker, such as 0 or ROOT, states that the item has no parent.
                is_top[row_slice] |= (view.own_text([view.column("parent").name]) != "").to_numpy()
        is_leaf = ~items.assemblies[self.component]
        top_row_count = np.count_nonzero(is_blank & (is_top | is_root[self.component]))
        other_count = np.count_nonzero(is_root & ~items.marked(self.component[is_blank]))
        other_count += np.count_nonzero(is_blank & ~is_top & is_leaf)
        if top_row_count > other_count or (is_blank & is_top).any():
            # The table lists top items. Such a row has lines below it, or no quantity of its own.
            is_blank &= is_leaf & ~np.isin(rows.number("quantity", 1), (0, 1))
        return np.asarray(is_blank & ~is_top)

    @shared
    def in_use(self) -> Mask:
        """The items at either end of an edge."""
        if self.edges.all():
            return self.items.assemblies | self.items.parts
        ends = (self.items.marked(ids[self.edges]) for ids in (self.parent, self.component))
        return np.logical_or(*ends)

    @shared
    def wanted(self) -> Mask:
        """The consuming lines of active items."""
        return np.asarray(self.consuming & ~self.items.no("active")[self.parent])

    @shared
    def boms(self) -> Positions:
        """A number for each BOM: one parent's version or alternative, at one site."""
        return groups(self.parent, self.rows.groups("site", "bom"), self.rows.tables)

    @shared
    def slots(self) -> Positions:
        """A number for each place in a BOM, which one revision of a line fills after another."""
        rows = self.rows
        unnumbered = np.where(filled(rows.code("position")), -1, self.component)
        alike = rows.groups("position", "operation", "lot_from", "lot_to")
        return groups(self.boms, unnumbered, alike)

    @shared
    def usage(self) -> Numbers:
        """The quantity for one of the parent."""
        per = self.rows.number("denominator", 1) * self.rows.number("base_quantity", 1)
        return self.rows.number("quantity") / np.where(per > 0, per, np.nan)

    @shared
    def selected(self) -> Mask:
        """All but the alternatives that planning passes over and no line asks for."""
        rows = self.rows
        if not rows.has("default"):
            return np.ones(len(rows), dtype=bool)
        default = rows.yes("default")
        has_default = total(groups(self.parent, rows.groups("site")), default & self.live) > 0
        pinned = among(rows.code("bom"), rows.code("child_bom")[self.live])
        return np.asarray(default | ~has_default | pinned)

    @shared
    def doubtful(self) -> Mask:
        """Lines that have an error in what makes them an edge."""
        flawed = self.rows.in_error(*STRUCTURE) | self.items.unmatched | self.items.guessed
        return (flawed & self.live) | self.periods.reversed

    @shared
    def lost(self) -> Mask:
        """Lines that would be edges, if both of their items or their dates could be told."""
        unknown = self.items.unknown
        blank = (self.component < 0) & ~self.rows.yes("reference_only")
        astray = blank | self.items.guessed
        if unknown.any():
            astray |= unknown[self.parent] | unknown[self.component]
        is_detached = self.plant.indentation.adrift | self.has_missing_parent
        return np.asarray((self.live & astray) | is_detached | self.periods.reversed)

    def sites(self, rows: Records) -> Iterator[tuple[str | None, Mask]]:
        """These rows site by site, if they and the BOM both name one; otherwise all at once."""
        if not (rows.has("site") and self.rows.has("site")):
            yield None, np.ones(len(rows), dtype=bool)
            return
        for site in sorted(rows.code("site").dropna().unique()):
            yield site, (rows.code("site") == site).to_numpy()
        if rows.code("site").hasnans:
            yield None, ~filled(rows.code("site"))

    def graph(self, site: str | None = None, expired: bool = False) -> tuple[Graph, Positions]:
        """The graph from parents to components, and the line behind each of its edges."""
        return once(self, (site, expired), lambda: self._without_idle_loops(site, expired))

    def _without_idle_loops(self, site: str | None, expired: bool) -> tuple[Graph, Positions]:
        chosen = self._followed & ~self.rows.no("active") if expired else self.edges
        lines = np.flatnonzero(chosen & at_site(self.rows, site))
        graph = self._graph(lines)
        if not graph.settled.all():
            # Lines that never hold together close no loop. Today's are the ones to keep.
            idle = ~(self.periods.current & self.selected) & np.isnan(self.loops)
            if idle[lines].any():
                lines = lines[~idle[lines] | (strong_groups(graph.tails, graph.heads) < 0)]
                graph = self._graph(lines)
        return graph, lines

    def _graph(self, lines: Positions) -> Graph:
        chosen = lines if len(lines) < len(self.rows) else slice(None)
        return Graph.of(self.items.count, self.parent[chosen], self.component[chosen])

    @shared
    def loops(self) -> Numbers:
        """For each line, the first day on which it lies on a loop; NaN for most."""
        found = np.full(len(self.rows), np.nan)
        first, last = np.maximum(self.periods.first, self.plant.today), self.periods.last
        suspects = np.flatnonzero(self.edges & self.selected)
        suspects = suspects[strong_groups(self.parent[suspects], self.component[suspects]) >= 0]
        sites = self.rows.code("site").iloc[suspects].dropna().unique()
        for site in list(sites) or [None]:
            own = suspects[at_site(self.rows, site)[suspects]]
            days = loop_days(self.parent[own], self.component[own], first[own], last[own])
            found[own] = np.fmin(found[own], days)
        return found

    def has_loops(self) -> bool:
        """Cheap for a sound BOM, whose graph is needed anyway."""
        graph, lines = self.graph()
        sound = graph.settled.all() and len(lines) == np.count_nonzero(self.edges)
        return not sound and not np.isnan(self.loops).all()
