"""Tables that hold the same rows in one role, such as a table and its backup."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np

from erpclean_rules.layouts.drafts import Draft
from erpclean_rules.layouts.sheets import MOST, share
from erpclean_rules.layouts.shelf import Pool

# What tells rows apart, in any role.
_IDENTITY = (
    "parent", "component", "item", "order", "work_order", "routing", "sequence", "site", "location",
    "supplier", "customer", "work_centre", "partner", "list", "from_unit", "to_unit",
)  # fmt: skip


def rivals(drafts: Sequence[Draft]) -> Iterator[tuple[Draft, Draft]]:
    pairs = ((drafts[first], drafts[second]) for first, second in sorted(_overlapping(drafts)))
    return (pair for pair in pairs if _adds_nothing(*pair))


def _overlapping(drafts: Sequence[Draft]) -> set[tuple[int, int]]:
    """The pairs of which one has most of the other's rows, by the fields that both have."""
    kinds: dict[tuple[str, ...], list[int]] = {}
    for number, draft in enumerate(drafts):
        kinds.setdefault((draft.role, *filter(draft.own, _IDENTITY)), []).append(number)
    found = set()
    for ours, theirs in combinations_with_replacement(kinds, 2):
        names = [name for name in ours[1:] if name in theirs[1:]]
        if ours[0] != theirs[0] or not names or len({*kinds[ours], *kinds[theirs]}) < 2:
            continue
        rows = {n: drafts[n].combinations(*names) for n in (*kinds[ours], *kinds[theirs])}
        pool, others = Pool([rows[n] for n in kinds[theirs]]), np.array(kinds[theirs])
        for number in kinds[ours]:
            most = pool.shared(rows[number]) >= MOST * np.minimum(pool.sizes, len(rows[number]))
            found |= {
                (min(number, n), max(number, n)) for n in others[most].tolist() if n != number
            }
    return found


def _adds_nothing(first: Draft, second: Draft) -> bool:
    """Otherwise each adds something, as planning data does to an item master."""
    if first.fields.keys() == second.fields.keys() or first.sheet.is_copy or second.sheet.is_copy:
        return True
    numbered = first.role == "item" and first.sheet.is_integer(*first.own("item"))
    if not (numbered and first.own("name") and second.own("name")):
        return False
    # One id for two different things.
    ours, theirs = (draft.combinations("item", "name") for draft in (first, second))
    return max(share(ours, theirs), share(theirs, ours)) < MOST
