"""The steps of routings, and the BOM lines that name them."""

import numpy as np

from erpclean_rules.manufacturing.graph import strong_groups
from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Records, key
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.tables.lookup import Codes, among, filled, index_in, total
from erpclean_rules.tables.stored import Mask

_ROUTING = ("routing", "bom", "item", "site")


def _step(codes: Codes) -> Codes:
    """0010 is step 10, and 0 is no step."""
    plain = codes.str.strip().str.lstrip("0")
    return plain.where(plain != "")


def routed(plant: Plant, chosen: Mask) -> Mask:
    """The items that these steps make, themselves or through their BOM."""
    steps, lines = plant.whole("operation"), plant.lines
    by_bom = lines.live & among(plant.bom.code("bom"), steps.code("bom")[chosen])
    return plant.items.marked(np.concatenate([plant.items.of(steps)[chosen], lines.parent[by_bom]]))


@judges("routing-sequence-invalid", "operation", "routing|bom|item")
def steps_are_in_sequence(plant: Plant, steps: Records) -> Verdicts:
    periods, number = plant.periods(steps), _step(steps.code("sequence"))
    owned = np.logical_or.reduce([filled(steps.code(name)) for name in _ROUTING[:3]])
    routing, name = steps.groups(*_ROUTING), steps.key(*_ROUTING)
    plain = periods.live & owned & ~steps.yes("parallel")
    numbered = total(routing, plain & filled(number)) > 0
    # A routing may count from zero.
    zero = filled(steps.code("sequence")) & ~filled(number)
    unset = plain & ~filled(number) & ~(zero & (total(routing, plain & zero) == 1))
    yield steps.flag(unset & numbered, "sequence", "step-unnumbered")
    place = key(name, number)
    if not plant.settings.conventions.parallel_sequences:
        slots = index_in(place, place)
        earlier, later = periods.successions(slots, plain & filled(number), place)
        together = periods.first[later] <= periods.last[earlier]
        repeated = np.isin(np.arange(len(steps)), [earlier[together], later[together]])
        yield steps.flag(repeated, "sequence", "step-repeated", cause=place)
    if steps.has("next_sequence"):
        following = _step(steps.code("next_sequence"))
        leads = periods.live & owned & filled(following)
        target = index_in(key(name, following), place.where(periods.live))
        yield steps.flag(
            leads & (target < 0) & (not steps.partial), "next_sequence", "step-dangles"
        )
        at = np.flatnonzero(leads & plain & (target >= 0))
        at = at[strong_groups(index_in(place, place.where(periods.live))[at], target[at]) >= 0]
        yield steps.flag(at, "next_sequence", "steps-loop", cause=name.iloc[at])


@judges("bom-operation-missing", "bom", "operation operation.item|operation.bom")
def lines_name_real_steps(plant: Plant, bom: Records) -> Verdicts:
    steps, lines = plant.whole("operation"), plant.lines
    wanted = _step(bom.code("operation"))
    offered = _step(steps.code("operation" if steps.has("operation") else "sequence"))
    by_bom = steps.has("bom") and bom.has("bom")
    owner, owners = bom.code("bom"), steps.code("bom")
    if not by_bom:
        owner, owners = plant.items.code(lines.parent), plant.items.meant(steps)
    # An item without any routing has its own finding.
    judged = (
        lines.consuming & filled(wanted) & among(owner, owners) & ~plant.items.phantom[lines.parent]
    )
    missing = judged & ~among(key(owner, wanted), key(owners, offered)[plant.live(steps)])
    if steps.partial:
        yield bom.skip(missing, "operation", words("extract-partial", table=steps.name))
    else:
        yield bom.flag(
            missing, "operation", "no-such-step", table=steps.name, out_of=int(judged.sum())
        )
