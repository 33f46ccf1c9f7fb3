"""Plans each cleaned table from what the target has, and what the log says that it had."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import sqlalchemy as sa

from erpclean.audit.history import History
from erpclean.audit.runs import Reshaped
from erpclean.databases.cleaned import Alteration, CleanedTable
from erpclean.databases.connections import Declared
from erpclean.databases.names import PREFIX, QUALITY, fitting_names, mentions
from erpclean.databases.quality import grade_rows, unsettled_rows
from erpclean.databases.target import Target
from erpclean.databases.types import Holding
from erpclean.steps.extraction import Extraction
from erpclean_rules.checks.findings import Note
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue, listed
from erpclean_rules.engine.repair import Repaired
from erpclean_rules.tables.stored import TEXT

words = Catalogue(__file__, "publish.messages.yaml")

Layout = list[dict[str, Any]]
_spelling = cache(asdict)


def plan_tables(
    target: Target, history: History, extraction: Extraction, repaired: Repaired
) -> list[CleanedTable]:
    names = _published_names(target, history, extraction.published)
    existing = {name.casefold() for name in target.relations()}
    planned, waiting = [], unsettled_rows(repaired.findings, repaired.affected_rows)
    for name, published in names.items():
        table, origin = repaired.tables[name], extraction.extracts[name].origin
        taken = [QUALITY, *target.reserved_columns]
        column_names = [target.normalize_name(column) for column in table.columns]
        columns = fitting_names(column_names, target.column_fits, taken)
        renamed = dict(zip(table.columns, columns, strict=True))
        types, key = target.types.choose(table, origin)
        holdings = dict(zip(columns, types, strict=True)) | {QUALITY: Holding(sa.String(7), TEXT)}
        grades = grade_rows(table, waiting)
        key = tuple(renamed[column] for column in key)
        cleaned = CleanedTable(
            table, origin, grades, target.dialect, published, holdings, key, None
        )
        if published.casefold() in existing:
            _compare_layouts(target, cleaned, recorded_layout(history, name))
        planned.append(cleaned)
    return planned


def recorded_layout(history: History, name: str) -> Layout | None:
    return json.loads(history.published[name].layout) if name in history.published else None


def _published_names(target: Target, history: History, names: Sequence[str]) -> dict[str, str]:
    known = {name: row.published_name for name, row in history.published.items()}
    new = [name for name in names if name not in known]
    prefixed = [PREFIX + target.normalize_name(name) for name in new]
    fitted = fitting_names(prefixed, target.table_fits, known.values())
    known |= dict(zip(new, fitted, strict=True))
    return {name: known[name] for name in names}


def _compare_layouts(target: Target, cleaned: CleanedTable, recorded: Layout | None) -> None:
    """Refuses to replace a table or view that erpclean did not create."""
    present = target.column_types(cleaned.published) if recorded is not None else {}
    if recorded is None or QUALITY not in present:
        raise ErpcleanError(words("not-ours", table=cleaned.published, where=target.location))
    made = {
        c["published"]: c["type"] for c in recorded if c["reported"] == present.get(c["published"])
    }
    wanted = {name: holding.written(target.dialect) for name, holding in cleaned.holdings.items()}
    made[QUALITY] = wanted[QUALITY]
    gone = [name for name in present if name not in wanted]
    views = target.views_of(cleaned.published) if gone else []
    used = [
        name
        for name in gone
        if any(mentions(view, name) for view in views) and not _clashes(name, wanted)
    ]
    old_key = target.catalog.key(None, cleaned.published)
    retired = {name: Holding(Declared(present[name]), None) for name in used}
    cleaned.holdings = {**cleaned.holdings, **retired}
    cleaned.reported = present
    cleaned.alteration = Alteration(
        added=tuple(name for name in wanted if name not in present),
        dropped=tuple(name for name in gone if name not in used),
        retyped=tuple(n for n in wanted if n in present and made.get(n) != wanted[n]),
        old_key=None if old_key == cleaned.key else old_key,
    )


def _clashes(name: str, others: Mapping[str, str]) -> bool:
    return name.casefold() in map(str.casefold, others)


def layout_of(cleaned: CleanedTable) -> Layout:
    return [
        {
            "name": column.name,
            "published": published,
            "kind": column.kind,
            "spelling": _spelling(column.spelling),
            "source_type": cleaned.origin.get_source_type(column.name),
            "type": cleaned.declared[published],
            "reported": cleaned.reported[published],
            "required": column.name in cleaned.origin.not_null,
            "secret": column.secret,
            "key": cleaned.key.index(published) if published in cleaned.key else None,
        }
        for published, column in zip(cleaned.sources, cleaned.table.columns.values(), strict=True)
    ]


def reshaped_tables(history: History, planned: Sequence[CleanedTable]) -> dict[str, Reshaped]:
    """The tables whose columns in the source differ from the last run's."""
    reshaped = {}
    for cleaned in (table for table in planned if table.name in history.published):
        before = {c["name"]: c["source_type"] for c in recorded_layout(history, cleaned.name) or []}
        now = {name: cleaned.origin.get_source_type(name) for name in cleaned.table.columns}
        if before != now:
            reshaped[cleaned.name] = Reshaped(
                added=tuple(name for name in now if name not in before),
                removed=tuple(name for name in before if name not in now),
                retyped=tuple(name for name in now if before.get(name, now[name]) != now[name]),
            )
    return reshaped


def layout_notes(planned: Sequence[CleanedTable]) -> list[Note]:
    return [
        Note(table.name, words("retired", table=table.published, columns=listed(table.retired)))
        for table in planned
        if table.retired
    ]
