"""Whose BOM each line is in, where lines repeat a parent that their BOM's id already tells."""

import numpy as np
import pandas as pd

from erpclean_rules.manufacturing.mapping import OWN
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.lookup import filled, groups
from erpclean_rules.tables.stored import Mask, Positions

# With fewer BOMs, or fewer lines that agree with theirs, `bom` may be a version such as A.
_FEWEST_BOMS, _AGREEING = 5, 0.9


def _repeats_parent(bom: Records) -> Mask:
    found = np.zeros(len(bom), dtype=bool)
    for view, own in bom.each():
        fields, origin = view.binding.fields, view.binding.origin
        found[own] = "bom" in fields and {origin(s)[0] for s in fields.get("parent", ())} == {OWN}
    return found & filled(bom.code("bom")) if found.any() else found


def owners(
    bom: Records, parents: Positions, components: Positions, headers: Positions
) -> Positions:
    """For each line of a BOM whose rows disagree on their parent, the one borne out; else -1.

    `parents` and `headers` are the items that each line and its header name, or -1.
    """
    found, at = np.full(len(bom), -1), np.flatnonzero(_repeats_parent(bom))
    if not len(at):
        return found
    boms = groups(bom.groups("bom", "site"), bom.tables)[at]
    parent, component, header = parents[at], components[at], headers[at]
    named = np.full(boms.max() + 1, -1)
    np.maximum.at(named, boms, parent)
    disputed = np.isin(boms, boms[(parent != named[boms]) | ((header >= 0) & (header != parent))])
    if not disputed.any():
        return found
    # In an exploded BOM, the lines of a subassembly stand under the product's id.
    span = max(parent.max(), component.max()) + 1
    linked = disputed & (parent >= 0) & (component >= 0)
    nested = np.isin((boms * span + parent)[linked], (boms * span + component)[linked])
    disputed &= ~np.isin(boms, boms[linked][nested])
    owner = np.where(disputed, _elected(boms, parent, header, disputed)[boms], -1)
    outvoted = (owner >= 0) & (parent != owner) & ((parent >= 0) | (component != owner))
    if outvoted.mean() > 1 - _AGREEING or (
        len(np.unique(boms)) < _FEWEST_BOMS and header.max() < 0
    ):
        return found
    # Several lines of one parent may be that parent's BOM, under a shared change number.
    alike = groups(boms, parent)
    own_bom = outvoted & (parent >= 0) & (np.bincount(alike)[alike] > 1) & (header != owner)
    found[at] = np.where(own_bom | ((parent < 0) & ~outvoted), -1, owner)
    return found


def _elected(boms: Positions, parent: Positions, header: Positions, disputed: Mask) -> Positions:
    """Each line and the header have a vote. A tie goes to an item that has no other BOM."""
    lines = pd.DataFrame({"bom": boms, "item": parent, "votes": 4})
    headers = pd.DataFrame({"bom": boms, "item": header, "votes": 5}).drop_duplicates("bom")
    cast = pd.concat([lines, headers])
    votes = cast[cast["item"] >= 0].groupby(["bom", "item"], as_index=False).sum()
    votes["votes"] += 2 * ~votes["item"].duplicated(keep=False)
    votes = votes[votes["bom"].isin(boms[disputed])]
    most = votes[votes["votes"] == votes.groupby("bom")["votes"].transform("max")]
    most = most.drop_duplicates("bom", keep=False)
    found = np.full(boms.max() + 1, -1)
    found[most["bom"]] = most["item"]
    return found
