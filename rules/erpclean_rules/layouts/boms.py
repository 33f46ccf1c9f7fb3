"""Whether a table is a BOM, and in which shape: edges, header and lines, or indented."""

from collections.abc import Callable
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.core.messages import Catalogue, listed
from erpclean_rules.layouts.drafts import HEADER, Draft
from erpclean_rules.layouts.sheets import MOST, NEARLY_ALL, Sheet, best, share, united
from erpclean_rules.layouts.shelf import Shelf
from erpclean_rules.layouts.vocabulary import folded, mentions, vocabulary
from erpclean_rules.tables.lookup import index_in
from erpclean_rules.tables.stored import mask_of

words = Catalogue(__file__)

# Whether codes lie in the item master.
AreItems = Callable[[pa.Array], bool]
# What exports write for the parent of a top item.
_NO_PARENT = {"", "0", "root", "top", "none", "null", "na", "无", "顶层", "顶级"}
_OUTLINE = r"^\s*\d+(\.\d+)*\.?\s*$"
_SMALL = 12


def read_bom(sheet: Sheet, sheets: Shelf, are_items: AreItems) -> Draft | None:
    """A draft without fields carries the doubt for which the table was left alone."""
    draft = Draft(sheet, "bom")
    if not draft.options("component") or not _may_be_bom(sheet):
        return None
    _find_level(draft)
    shapes = (_with_header, _as_edges, _as_indented)
    if not any(shape(draft, sheets, are_items) or draft.doubts for shape in shapes):
        return None
    if draft.doubts:
        return Draft(sheet, "bom", doubts=draft.doubts)
    _complete(draft)
    return draft if _is_about_materials(draft, are_items) else None


def bom_between(sheet: Sheet, parent: str, component: str) -> Draft:
    """The rest of a BOM whose ends are known."""
    draft = Draft(sheet, "bom")
    draft.take("parent", parent)
    draft.take("component", component)
    _unset_markers(draft, "parent", component)
    _find_level(draft)
    _complete(draft)
    return draft


def _complete(draft: Draft) -> None:
    draft.fill(without=("parent", "level", "bom", "position"))
    _find_version(draft)
    _find_position(draft)


def _may_be_bom(sheet: Sheet) -> bool:
    if sheet.subject == "bom":
        return True
    # The lines of an order have a product, a material and a quantity too.
    is_order = sheet.has("workorder", "order work|purchase|sale?", "purchase|sale code|id")
    return sheet.subject in ("", "item") and not is_order


def _is_about_materials(draft: Draft, are_items: AreItems) -> bool:
    """A tree of staff or of categories has parents, children and levels as well."""
    sheet, fields = draft.sheet, draft.fields
    if sheet.subject == "bom" or draft.header or "low_level_code" in fields:
        # An item master that notes each item's level is no indented BOM.
        return sheet.subject != "item" or "quantity" in fields or "parent" in fields
    if any(mentions(column) & {"other"} for column in sheet.meanings) and "quantity" not in fields:
        return False
    (component,) = draft.own("component")
    names_goods = sheet.says(component, "item", "part", "product", "component")
    if "quantity" in fields:
        return names_goods
    if "parent" not in fields:
        return False
    if sheet.subject == "item" and sheet.identifies(component) and "level" not in fields:
        return False
    ends = [draft.origins[end] for end in ("parent", "component")]
    if all(are_items(table.codes(column)) for table, column in ends):
        return True
    # "Child" alone could be anything's.
    plain = all(
        folded(column).startswith(("parent", "child", "父", "子级", "上级", "下级"))
        for _, column in ends
    )
    goods = any(table.says(column, "item", "part", "product") for table, column in ends)
    return names_goods and (goods or not plain) and not sheet.has("category name?")


def _with_header(draft: Draft, sheets: Shelf, are_items: AreItems) -> bool:
    if 0 in draft.options("parent").values():
        return False
    if (
        draft.find_header(sheets, lambda other: bool(draft.options("parent", other)))
        and draft.header
    ):
        if _choose_ends(draft, draft.header, are_items):
            _take_bom(draft)
            return True
        draft.header, draft.joins = None, {}
    return False


def _take_bom(draft: Draft) -> None:
    link = list(draft.joins[HEADER]["match"].values())
    draft.take("bom", link[0])
    draft.fields["bom"] = link if len(link) > 1 else link[0]


def _as_edges(draft: Draft, sheets: Shelf, are_items: AreItems) -> bool:
    if not _choose_ends(draft, draft.sheet, are_items):
        return False
    sheet, (parent, component) = draft.sheet, draft.own("parent", "component")
    nests = share(sheet.codes(parent), sheet.codes(component)) > 0
    rows = best(sheet.candidates(vocabulary().row_id, "code"))
    length = sheet.table.length
    if not nests and rows and not are_items(sheet.codes(parent)):
        points_at_rows = share(sheet.codes(parent), sheet.codes(rows[0])) >= NEARLY_ALL
        if points_at_rows and sheet.is_integer(parent) != sheet.is_integer(component):
            draft.drop("parent")
            draft.take("row", rows[0])
            draft.take("parent_row", parent)
            _unset_markers(draft, "parent_row", rows[0])
            return True
    if not nests and "level" in draft.fields and sheet.distinct(*draft.own("level")) > 2:
        # Three levels, yet no parent is a component: the column names the end product.
        draft.drop("parent")
        draft.drop("component")
        return False
    if length > _SMALL / 2 and sheet.distinct(parent) == sheet.filled(parent) < MOST * length:
        draft.doubts.append(words("parent-once", column=parent))
    _unset_markers(draft, "parent", component)
    # Lines that repeat their parent may still have a header, with the base quantity and status.

    def is_header(other: Sheet) -> bool:
        return other.subject == "bom" and bool(draft.options("parent", other))

    if not draft.doubts and draft.find_header(sheets, is_header) and draft.header:
        _take_bom(draft)
        parents = sheet.codes(parent)
        for column in draft.options("parent", draft.header):
            if share(parents, draft.header.codes(column)) >= NEARLY_ALL:
                draft.fields["header_parent"] = f"{HEADER}.{column}"
                break
    return True


def _unset_markers(draft: Draft, name: str, ids: str) -> None:
    sheet, column = draft.origins[name]
    values, known = sheet.counts(column)["value"], sheet.counts(ids)["value"]
    short = values.filter(pc.less_equal(pc.utf8_length(values), 4))
    strays = short.filter(index_in(short, known) < 0).to_pylist()
    if markers := sorted(v for v in strays if folded(v) in _NO_PARENT or v == "-1"):
        draft.fields[name] = {"column": column, "unset": markers}


def _choose_ends(draft: Draft, upper: Sheet, are_items: AreItems) -> bool:
    """The best pair of parent and component, which must be of one sort: both ids, or both codes."""
    lower, ranks = draft.sheet, {}
    parents, components = draft.options("parent", upper), draft.options("component")
    rivals = len(parents) * len(components) > 1
    for (parent, high), (component, low) in product(parents.items(), components.items()):
        above, below = upper.codes(parent), lower.codes(component)
        confirmed = are_items(above) and are_items(below)
        if upper is lower and not _may_be_parent(lower, parent, component, confirmed):
            continue
        unlike = any(upper.says(parent, m) != lower.says(component, m) for m in ("id", "name"))
        opaque = upper.says(parent, "id")
        ranks[parent, component] = (
            not confirmed,
            high,
            low,
            unlike,
            rivals and not share(above, below),
            opaque,
        )
    found = best(ranks)
    for side, (name, sheet) in enumerate((("parent", upper), ("component", lower))):
        columns = list(dict.fromkeys(pair[side] for pair in found))
        if len(columns) > 1 and not sheet.alike(columns):
            draft.doubts.append(words("two-columns", field=name, columns=listed(columns)))
    if found:
        draft.take("parent", found[0][0], upper)
        draft.take("component", found[0][1])
    return bool(found)


def _may_be_parent(sheet: Sheet, parent: str, component: str, confirmed: bool) -> bool:
    if parent == component or sheet.says(parent, "name") != sheet.says(component, "name"):
        return False
    if sheet.says(parent, "parent"):
        return True
    # "Item" may be a line's number, and "product" another code of the same row.
    if not confirmed and sheet.is_integer(parent) and not sheet.is_integer(component):
        return False
    if sheet.says(component, "component"):
        return True
    repeats = sheet.distinct(parent) < sheet.distinct(parent, component)
    is_material = sheet.says(component, "part", "item") and (
        sheet.says(parent, "product") or not sheet.says(parent, "part")
    )
    return (
        repeats
        and is_material
        and (sheet.subject == "bom" or sheet.has("usage quantity? unit?") or confirmed)
    )


def _as_indented(draft: Draft, sheets: Shelf, are_items: AreItems) -> bool:
    sheet = draft.sheet
    if "level" not in draft.fields:
        return False
    options = draft.options("component")
    columns = best({c: (not are_items(sheet.codes(c)), rank) for c, rank in options.items()})
    if not columns:
        return False
    if len(columns) > 1 and not sheet.alike(columns):
        draft.doubts.append(words("two-columns", field="component", columns=listed(columns)))
    draft.take("component", columns[0])
    if draft.options("low_level_code") or _is_in_indented_order(sheet, *draft.own("level")):
        return True
    if sheet.subject == "bom":
        draft.doubts.append(words("not-indented", column=draft.fields["level"]))
    return False


def _find_level(draft: Draft) -> None:
    """A level column or, without one, line numbers such as 1.2.1."""
    sheet = draft.sheet

    def part(column: str, pattern: str) -> float:
        counts = sheet.counts(column)
        fits = mask_of(pc.match_substring_regex(counts["value"].combine_chunks(), pattern))
        return float(counts["rows"].to_numpy()[fits].sum() / sheet.filled(column))

    levels = [c for c in draft.options("level") if part(c, r"^[\s.*+_·…-]*[\d.]+\s*$") >= MOST]
    numbering = vocabulary().patterns(["position|sequence|counter|item", "code"])
    outlines = (
        column
        for column in sheet.candidates(numbering, "code")
        if part(column, _OUTLINE) == 1 and 0 < part(column, r"^\s*\d+\.\d") < 1
    )
    if column := next(iter(levels), None) or next(outlines, None):
        draft.take("level", column)


def _is_in_indented_order(sheet: Sheet, column: str) -> bool:
    """Each row is at most one deeper than the last, and the list is not merely sorted by level."""
    text = sheet.table.whole().raw(column).dropna().str.strip().str.rstrip(".")
    if text.str.match(r"\d+\.0*[1-9]").any():
        depths = text.str.count(r"\.").to_numpy(float)
    else:
        depths = text.str.extract(r"(\d+)")[0].dropna().to_numpy(float)
    steps = np.diff(depths)
    if not (steps == 1).any() or (steps > 1).sum() > max(1, (1 - NEARLY_ALL) * (steps > 0).sum()):
        return False
    return bool((steps < 0).any() or len(depths) <= _SMALL or (depths < depths.max()).sum() < 3)


def _find_version(draft: Draft) -> None:
    """A column that tells a parent's BOMs apart, unlike a row's id or a component's revision."""
    if "bom" in draft.fields or not (ends := draft.own("parent", "component"))[1:]:
        return
    sheet = draft.sheet
    for column in draft.options("bom"):
        groups = sheet.distinct(ends[0], column)
        separates = sheet.distinct(*ends, column) > sheet.distinct(*ends)
        versioned = sheet.says(column, "version", "revision", "alternative")
        if groups <= 1.2 * sheet.distinct(ends[0]) or (
            separates and (versioned or groups < sheet.table.length)
        ):
            draft.take("bom", column)
            return


def _find_position(draft: Draft) -> None:
    """A line's number in its BOM. One that counts through the whole table says nothing."""
    sheet = draft.sheet
    for column in draft.options("position"):
        within = [*draft.own("parent", "bom"), column]
        numbers_lines = sheet.distinct(*within) >= MOST * sheet.table.length
        if within[1:] and numbers_lines and not sheet.identifies(column):
            draft.take("position", column)
            return


def ends_of(draft: Draft) -> pa.Array:
    return united(draft.codes(end) for end in ("parent", "component") if end in draft.origins)
