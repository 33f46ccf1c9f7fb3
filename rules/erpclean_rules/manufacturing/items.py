"""Every item under one number, with what the item tables and the BOM say about it."""

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.core.caching import lock_attributes, once, shared
from erpclean_rules.core.threads import are_many, side_by_side
from erpclean_rules.manufacturing.masters import Master
from erpclean_rules.manufacturing.owners import owners
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.lookup import (
    Codes,
    Lookup,
    Numbers,
    arrow,
    filled,
    highest,
    index_in,
    numbered,
    picked,
    total,
)
from erpclean_rules.tables.stored import TEXT, Mask, Positions, mask_of, replaced
from erpclean_rules.tables.table import text_series

# A BOM table may say these of each line's component.
_ON_LINES = {"made", "phantom", "lead_time", "low_level_code"}


class Items:
    """An array of facts has one more entry, a blank, so that the id -1 can index it."""

    def __init__(self, listing: Master, bom: Records) -> None:
        self._listing, self.master, self.bom = listing, listing.rows, bom
        known = self.master.code("item")
        (self.of_rows, parents, codes), (_, components, others) = side_by_side(
            lambda end: numbered(known, bom.code(end)),
            ("parent", "component"),
            are_many(len(bom)),
        )
        # Codes are numbered as they are met, so the master's come first on both sides.
        listed = int(self.of_rows.max(initial=-1)) + 1
        if len(others) > listed:
            _, strays, more = numbered(codes[listed:], others[listed:])
            components = _renumbered(components, listed, listed + strays)
            codes = pa.concat_arrays([codes[:listed], more])
        listed = listed if len(known) else len(codes)
        # The BOM lines that name a code which the master lacks, as it is written.
        self.unmatched: Mask = np.zeros(len(bom), dtype=bool)
        # Those whose items are only the likeliest ones.
        self.guessed = misspelt = self.unmatched
        if listed < len(codes):
            misspelt = parents >= listed
            self.unmatched = misspelt | (components >= listed)
            # A mistyped code still stands for its item, or all below would seem wrong.
            spelled, guessed = listing.meant(codes[listed:])
            guessed = np.concatenate([np.zeros(listed, dtype=bool), guessed, [False]])
            self.guessed = guessed[parents] | guessed[components]
            meant = index_in(spelled, codes[:listed])
            new = meant < 0
            meant[new] = listed + np.arange(new.sum())
            parents, components = (_renumbered(ids, listed, meant) for ids in (parents, components))
            codes = pa.concat_arrays([codes[:listed], codes[listed:].filter(new)])
        self.parents, self.components = parents, components
        self.codes: Codes = text_series(codes)
        self.count = len(codes)
        # Without an item master, no code is unknown.
        self.unknown: Mask = np.append(np.arange(self.count) >= listed, False)
        # The lines that name another parent than their BOM's, and those whose header does.
        self.strayed = self.misheaded = np.zeros(len(bom), dtype=bool)
        if bom.has("bom"):
            self._settle_owners(misspelt)
        lock_attributes(self)

    def _settle_owners(self, misspelt: Mask) -> None:
        bom, named = self.bom, np.where(self.unknown[self.parents], -1, self.parents)
        headers = index_in(bom.code("header_parent"), self.codes)
        owner = owners(bom, named, self.components, np.where(self.unknown[headers], -1, headers))
        self.misheaded = (owner >= 0) & (headers != owner) & filled(bom.code("header_parent"))
        # A code that the master lacks has its own finding.
        self.strayed = (owner >= 0) & (self.parents != owner) & ~misspelt
        if self.strayed.any():
            self.parents = np.where(self.strayed, owner, self.parents)
            self.guessed = self.guessed | self.strayed
            bom.supply("parent", bom.code("parent").mask(self.strayed, self.code(self.parents)))

    @shared
    def repeated(self) -> Mask:
        """Rows of one table for one item, site and revision, which its key does not judge."""
        master, found = self.master, np.zeros(len(self.master), dtype=bool)
        for view, own in master.each():
            table, name, ids = view.rows.table, view.column("item").name, self.of_rows[own]
            keyed = any(name in columns for columns in (table.key, *table.unique))
            if not keyed and not view.binding.joins and np.bincount(ids + 1)[1:].max(initial=0) > 1:
                alike = master.groups("item", "site", "revision")[own]
                found[own] = (total(alike, np.ones(len(ids))) > 1) & (ids >= 0)
        return found

    def in_error(self, *fields: str) -> Mask:
        """The items that the master has twice, or with an error in one of these fields."""
        flawed = self.repeated | self.master.in_error("item", *fields)
        return self.marked(self.of_rows[flawed | (self._listing.cited_otherwise > 0)])

    def ids(self, codes: Codes) -> Positions:
        """A mistyped code has the id of the item that was meant."""
        return self._with_meant(codes, self._lookup.first(arrow(codes)))

    @shared
    def _lookup(self) -> Lookup:
        return Lookup(arrow(self.codes))

    def _with_meant(self, codes: Codes, ids: Positions) -> Positions:
        if len(self.master) and (strays := (ids < 0) & filled(codes)).any():
            distinct = arrow(codes).filter(strays).dictionary_encode()
            meant, _ = self._listing.meant(distinct.dictionary)
            ids[strays] = self._lookup.first(meant)[distinct.indices.to_numpy()]
        return ids

    def _cited(self, rows: Records, field: str) -> tuple[npt.NDArray[np.int32], Positions]:
        """Kept, at four bytes a row, since several rules go through the same slices."""

        def look_up() -> tuple[npt.NDArray[np.int32], Positions]:
            codes = rows.code(field)
            ids = self._lookup.first(arrow(codes))
            strays = np.flatnonzero(((ids < 0) & filled(codes)) | self.unknown[ids])
            return self._with_meant(codes, ids).astype(np.int32), strays

        return once(self, (field, *(view.extent for view in rows.views)), look_up)

    def of(self, rows: Records, field: str = "item") -> Positions:
        """The item that each row is about: on a BOM line, its component."""
        if rows is self.master and field == "item":
            return self.of_rows
        if rows is self.bom:
            return self.parents if field == "parent" else self.components
        return self._cited(rows, field)[0].astype(np.int64)

    def strays(self, rows: Records, field: str) -> Positions:
        """The rows whose field holds a code that the master lacks, as it is written."""
        if not len(self.master):
            return np.flatnonzero(filled(rows.code(field)))
        if rows is not self.bom:
            return self._cited(rows, field)[1]
        at = np.flatnonzero(self.unmatched)
        codes = arrow(rows.code(field)).take(at)
        return at[mask_of(codes.is_valid()) & (self._listing.lookup.first(codes) < 0)]

    def meant(self, rows: Records) -> Codes:
        """Each row's item, as the master spells it."""
        codes, at = rows.code("item"), self._cited(rows, "item")[1]
        if not len(at) or not len(self.master):
            return codes
        meant = pc.coalesce(arrow(self.code(self.of(rows)[at])), arrow(codes).take(at))
        return text_series(replaced(arrow(codes), at, meant))

    def code(self, ids: Positions) -> Codes:
        codes: Codes = picked(self.codes, ids)
        return codes

    def titles(self, ids: Positions) -> Codes:
        """Each code with the item's name, for a message: an id alone tells a reader little."""
        codes = self.code(ids)
        return (codes + " (" + self.text("name", ids) + ")").fillna(codes)

    def marked(self, ids: Positions) -> Mask:
        found = np.zeros(self.count + 1, dtype=bool)
        found[ids] = True
        found[-1] = False
        return found

    def number(self, field: str, site: str | None = None) -> Numbers:
        """Of an item's rows the highest value counts, but any table can make it inactive."""
        return once(self, (field, site), lambda: self._number(field, site))

    def _number(self, field: str, site: str | None) -> Numbers:
        found = np.broadcast_to(np.nan, self.count + 1)
        for view, own in self.master.each():
            if field in view.binding.fields:
                ids = np.where(at_site(self.master, site), self.of_rows, -1)[own]
                values = highest(ids, self.master.number(field)[own], self.count)
                found = (np.fmin if field == "active" else np.fmax)(found, values)
        if field in _ON_LINES and self.bom.has(field):
            values = highest(self.components, self.bom.number(field), self.count)
            found = np.where(np.isnan(found), values, found)
        return found

    def yes(self, *fields: str) -> Mask:
        return np.asarray(np.logical_or.reduce([self.number(name) == 1 for name in fields]))

    def no(self, field: str) -> Mask:
        return np.asarray(self.number(field) == 0)

    @shared
    def phantom(self) -> Mask:
        return self.yes("phantom") | self.marked(self.parents[self.bom.yes("kit")])

    @shared
    def lack_bom(self) -> Mask:
        """The made items of which the BOM has no line: it may hold only some of the products."""
        return self.yes("made") & ~self.assemblies

    @shared
    def assemblies(self) -> Mask:
        return self.marked(self.parents)

    @shared
    def parts(self) -> Mask:
        return self.marked(self.components)

    def bought(self, site: str | None = None) -> Mask:
        made_anyway = self.phantom | self.yes("subcontracted")
        return np.asarray((self.number("made", site) == 0) & ~made_anyway)

    def text(self, field: str, ids: Positions) -> Codes:
        """An item's unit, family and so on. If its rows disagree, the first in the alphabet."""
        if not self.master.has(field):
            return text_series(pa.nulls(len(ids), TEXT))
        rows = once(self, ("rows of", field), lambda: self._rows_with(field))
        codes: Codes = picked(self.master.code(field), rows[ids])
        return codes

    def _rows_with(self, field: str) -> Positions:
        codes = self.master.code(field)
        at = np.flatnonzero(filled(codes) & (self.of_rows >= 0))
        if np.bincount(self.of_rows[at], minlength=1).max() > 1:
            at = at[pc.sort_indices(arrow(codes).take(at)).to_numpy()]
            at = at[np.unique(self.of_rows[at], return_index=True)[1]]
        rows = np.full(self.count + 1, -1)
        rows[self.of_rows[at]] = at
        return rows


def _renumbered(ids: Positions, start: int, new: Positions) -> Positions:
    """With `new` in place of the numbers from `start` on."""
    at = np.flatnonzero(ids >= start)
    ids[at] = new[ids[at] - start]
    return ids


def at_site(rows: Records, site: str | None) -> Mask:
    """The rows that hold at a site. One that names none holds everywhere."""
    if site is None or not rows.has("site"):
        return np.ones(len(rows), dtype=bool)
    return ((rows.code("site") == site) | rows.code("site").isna()).to_numpy()
