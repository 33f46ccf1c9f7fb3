"""The levels of BOM rows. Level and code are both recomputed, so the wrong one is flagged."""

from collections.abc import Iterator

import numpy as np

from erpclean_rules.manufacturing.depths import Depths
from erpclean_rules.manufacturing.numbering import CODE, EXCEEDS, Numbering
from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Flagged, Records
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.rules.low_level_codes import HAS_CODES, code_verdicts
from erpclean_rules.manufacturing.trails import named
from erpclean_rules.tables.lookup import Numbers, filled, groups, picked, total
from erpclean_rules.tables.stored import Mask


@judges("bom-level-inconsistent", "bom", "level")
def level_follows_parent(plant: Plant, bom: Records) -> Verdicts:
    """Flag a level at which the line's parent does not lie one higher."""
    numbering, indented = Numbering.of(plant), plant.indentation
    unread = indented.adrift & indented.by_order & filled(bom.code("component"))
    yield bom.flag(unread & filled(bom.code("level")), "level", "level-unreadable")
    if indented.unordered.any():
        unplaced = numbering.written & indented.unordered & ~numbering.known
        yield bom.skip(unplaced, "level", words("no-structure"))
    if (excused := numbering.unfit & ~numbering.wrong & ~indented.unordered).any():
        is_detached = numbering.known | plant.lines.has_missing_parent
        yield bom.skip(excused & ~is_detached, "level", words("below-loop"))
        yield bom.skip(excused & is_detached, "level", words("line-lost"))
    yield from _wrong_levels(numbering, numbering.wrong & ~numbering.exceeds, "")


@judges(EXCEEDS, "bom", f"level {HAS_CODES}")
def level_within_code(plant: Plant, bom: Records) -> Verdicts:
    """Flag 所在层次 > 低层码, on whichever of the two is wrong."""
    numbering, lines = Numbering.of(plant), plant.lines
    if not numbering.exceeds.any():
        return
    yield from _wrong_levels(numbering, numbering.wrong & numbering.exceeds, "-above-code")
    unexplained = numbering.exceeds & ~numbering.wrong
    for verdict in code_verdicts(plant):
        if verdict.rule == EXCEEDS:
            yield verdict
            if verdict.records is bom:
                unexplained[verdict.offsets] = False
            else:
                stale = plant.items.marked(plant.items.of_rows[verdict.offsets])
                unexplained &= bom.mapped(CODE) | ~stale[lines.component]
    if unexplained.any() and lines.has_loops():
        unexplained &= np.isnan(lines.loops)
    yield bom.flag(unexplained, "level", "level-above-code", code=numbering.line_codes)


def _right_levels(numbering: Numbering, wrong: Mask) -> tuple[Numbers, Mask]:
    """The nearest level that each wrong row could have, and whether it is the only one."""
    bom, indented, (ids, step) = numbering.bom, numbering.indented, numbering.anchors

    def nearest(depths: Depths) -> Numbers:
        found = np.full(len(bom), np.nan)
        found[wrong] = depths.nearest(ids[wrong], (numbering.level - step)[wrong])
        return np.asarray(found + step)

    right = numbering.by_site(bom, nearest)
    right = np.where(indented.by_order, picked(numbering.level, indented.parent_rows) + 1, right)
    if indented.explicit.any():
        right = np.where(indented.explicit, numbering.row_depths, right)
    single = numbering.by_site(bom, lambda depths: depths.only_once(ids)) | indented.explicit
    return np.where(numbering.lines.top, 0, right), single | numbering.lines.top


def _is_listed_at_valid_level(numbering: Numbering) -> Mask:
    """The lines that occur again at a valid level: the other level may stem from a missing line."""
    lines = numbering.lines
    line_ids = groups(lines.slots, lines.component)
    has_valid_copy = total(line_ids, numbering.written & ~numbering.unfit) > 0
    return np.asarray(has_valid_copy & ~numbering.indented.explicit)


def _wrong_levels(numbering: Numbering, wrong: Mask, suffix: str) -> Iterator[Flagged]:
    if not wrong.any():
        return
    bom, lines, indented = numbering.bom, numbering.lines, numbering.indented
    right, single = _right_levels(numbering, wrong)
    derived = numbering.is_derivable(bom, numbering.anchors[0], "level", numbering.level > right)
    derived &= ~_is_listed_at_valid_level(numbering)
    derived &= single & numbering.top_sure & ~lines.doubtful & ~numbering.misplaced
    # Where row order alone gives the parent, the row may be misplaced rather than misnumbered.
    derived &= ~indented.by_order
    plain = bom.code("level").str.fullmatch(r"-?\d+(\.0*)?").to_numpy(dtype=bool)
    proposable = plain | (np.isnan(numbering.level) & ~indented.by_order)
    ends = np.where(wrong[:, None], np.column_stack([lines.parent, lines.component]), -1)
    paths = named(ends, numbering.items.codes)
    placed = ~numbering.misplaced
    for say, kind in (
        ("level-or-parent", numbering.misplaced),
        (f"level-of-top{suffix}", lines.top & placed),
        (f"level-of-item{suffix}", indented.unordered),
        (f"level-of-line{suffix}", ~lines.top & ~indented.unordered & placed),
    ):
        yield bom.flag(
            wrong & kind,
            "level",
            say,
            proposed=np.where(proposable, right + numbering.top, np.nan),
            derived=derived & proposable,
            out_of=int(numbering.written.sum()),
            right=right + numbering.top,
            above=right + numbering.top - 1,
            code=numbering.line_codes,
            evidence={"path": paths, "first_level": right + numbering.top - (lines.parent >= 0)},
        )
