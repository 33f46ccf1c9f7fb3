"""What a run with little or no configuration takes, and what it takes the tables to be."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from erpclean.config.model import Config, TableConfig
from erpclean.storage.secret_columns import is_secret_name
from erpclean.storage.source import Source, UnreadableTable
from erpclean_rules.checks.findings import Note
from erpclean_rules.config.layouts import HEADERS, NONE
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.layouts.choosing import production_tables
from erpclean_rules.layouts.guessing import guess
from erpclean_rules.layouts.known import Columns, Match, find_layout
from erpclean_rules.layouts.reading import Entry, Reading
from erpclean_rules.tables.table import Table

words = Catalogue(__file__, "recognition.messages.yaml")

# A source of up to this many tables is taken whole.
SMALL_SOURCE = 100
# One in which nothing is recognised is taken whole up to this many, and refused beyond.
UNKNOWN_SOURCE = 1000


def choose_tables(
    source: Source, config: Config, asked: Collection[str], published: Collection[str]
) -> tuple[list[str], list[Note]]:
    """Those listed; else all of a small source; else production and its masters.

    The tables that earlier runs `published` are kept, however large the source grows.
    """
    if config.tables:
        return list(config.tables), []
    names, columns = source.names(), partial(_columns, source)
    if len(names) <= SMALL_SOURCE and config.source_location.url is None:
        return names, []
    match = _source_layout(source, config, names)
    in_layout = list(match.tables.values()) if match else []
    if len(names) <= SMALL_SOURCE:
        # The layout may add a view.
        return list(dict.fromkeys([*names, *in_layout])), []
    production = in_layout or production_tables(names, columns)
    if not production and len(names) <= UNKNOWN_SOURCE:
        return names, []
    masters = {master for name in production for master in _masters(source, name)}
    # Rows name their author, but a table of logins must not be copied to the target.
    masters = {name for name in masters if not any(map(is_secret_name, columns(name)))}
    taken = {*production, *masters, *asked, *published}
    chosen = [name for name in dict.fromkeys([*names, *in_layout]) if name in taken]
    if not chosen and not asked:
        raise ErpcleanError(words("nothing-recognised", count=len(names)))
    left = [name for name in names if name not in taken]
    said = words("left-out", taken=len(chosen), count=len(left), tables=listed(left, most=6))
    return chosen or names, [Note(None, said)] if left else []


def with_layout(source: Source, config: Config) -> Config:
    """The listed tables with their ERP's mappings, which say what else must be read."""
    if not _recognises(config) or all(own.role for own in config.tables.values()):
        return config
    match = _source_layout(source, config, source.names())
    return _filled(config, match.reading(), config.tables, {}) if match else config


def recognise(tables: Mapping[str, Table], config: Config) -> tuple[Config, list[Note]]:
    """Give roles to the tables that have none. Whatever the user declared stands."""
    open_tables = [n for n in config.tables or tables if n in tables and not _has_role(config, n)]
    if not open_tables or not _recognises(config):
        return config, []
    given = config
    notes: list[Note] = []
    match = _layout(config, tables, lambda name: tables[name].columns if name in tables else ())
    if match and not _contradicts(config, reading := match.reading()):
        # No plant uses every table of its ERP.
        for name in open_tables:
            own = reading.tables.get(name, {})
            if (
                not tables[name].length
                and not given.tables
                and own.get("role") not in ("item", "bom")
            ):
                reading.tables[name] = own | {"optional": True}
        config = _filled(config, reading, open_tables, tables)
        notes += _told(reading, open_tables)
        open_tables = [name for name in open_tables if name not in reading.tables]
        if any(own.role == "bom" for own in config.tables.values()):
            open_tables = []
    if open_tables and config.discover:
        declared = {
            name: [mapped for _, mapped in own.mappings()]
            for name, own in config.tables.items()
            if _has_role(config, name)
        }
        reading = guess(tables, open_tables, declared)
        config = _filled(config, reading, open_tables, tables)
        notes += _told(reading, open_tables)
    return config, notes


def role_title(role: str) -> Text:
    return words(f"role-{role}")


def _recognises(config: Config) -> bool:
    return config.layout != NONE and (config.discover or config.layout not in (None, HEADERS))


def _has_role(config: Config, name: str) -> bool:
    return any(config.table_config(name).mappings())


def _columns(source: Source, name: str) -> list[str]:
    try:
        return source.columns(name)
    except UnreadableTable:
        return []


def _masters(source: Source, name: str) -> Collection[str]:
    try:
        return source.masters(name, TableConfig()).keys()
    except UnreadableTable:
        return ()


def _layout(config: Config, names: Collection[str], columns: Columns) -> Match | None:
    if config.layout in (NONE, HEADERS):
        return None
    in_source = {name: config.table_config(name).table or name for name in names}
    return find_layout(in_source, columns, config.layout, config.tables)


def _source_layout(source: Source, config: Config, names: Sequence[str]) -> Match | None:
    renamed = {_in_source(name, own) for name, own in config.tables.items()}
    names = [*config.tables, *(name for name in names if name not in renamed)]

    def columns(name: str) -> list[str]:
        own = config.table_config(name)
        return [] if own.query else _columns(source, _in_source(name, own))

    match = _layout(config, names, columns)
    # A source lists no views, but some ERPs keep their item master in one.
    views = [view for view in match.layout.views if view not in match.tables] if match else []
    return _layout(config, [*names, *views], columns) if views else match


def _in_source(name: str, own: TableConfig) -> str:
    return ".".join(filter(None, [own.schema_name, own.table or name]))


def _contradicts(config: Config, reading: Reading) -> bool:
    """Items declared by their code would meet none of the ids that the layout's BOM gives."""
    return any(
        own.role == "item" and own.fields.get("item") != known["fields"]["item"]
        for name, own in config.tables.items()
        if (known := reading.tables.get(name, {})).get("role") == "item"
    )


def _filled(
    config: Config, reading: Reading, open_tables: Collection[str], tables: Mapping[str, Table]
) -> Config:
    entries = dict(config.tables)
    for name, entry in reading.tables.items():
        if name in open_tables and not _has_role(config, name):
            own = config.table_config(name)
            added = _undeclared(entry, own, tables.get(name))
            if added:
                found = TableConfig.model_validate(added)
                update = {key: getattr(found, key) for key in added}
                update |= {
                    k: (*getattr(own, k), *update[k])
                    for k in ("references", "unique")
                    if k in added
                }
                entries[name] = own.model_copy(update=update)
    if entries == config.tables:
        return config
    stated = config.conventions.model_dump(exclude_none=True)
    found_now = Config.model_validate(
        {"conventions": reading.conventions | stated, "rules": reading.rules}
    )
    rules = found_now.rules | config.rules
    return config.model_copy(
        update={"tables": entries, "conventions": found_now.conventions, "rules": rules}
    )


def _undeclared(entry: Entry, own: TableConfig, table: Table | None) -> Entry:
    """The part of an entry on which neither the user nor the database has spoken."""
    added = dict(entry)
    key = tuple(added.pop("key", ()))
    if key and not own.key and not (table and table.key):
        added["key"] = key
    elif (
        key
        and entry.get("role") in ("item", "work_order")
        and key != (own.key or (table and table.key))
    ):
        added["unique"] = [*added.get("unique", ()), key]
    spoken: set[tuple[str, ...]]
    spoken = {(name,) for name, column in own.columns.items() if column.references}
    spoken |= {reference.columns for reference in own.references}
    spoken |= {reference.columns for reference in (table.references if table else ())}
    added["references"] = [
        r for r in entry.get("references", ()) if tuple(r["columns"]) not in spoken
    ]
    return {key: value for key, value in added.items() if value}


def _told(reading: Reading, open_tables: Collection[str]) -> Iterator[Note]:
    found = {n: e for n, e in reading.tables.items() if n in open_tables and "role" in e}
    if found:
        titles = [words("table-as", table=n, role=role_title(e["role"])) for n, e in found.items()]
        key = "by-layout" if reading.title else "by-headers"
        yield Note(None, words(key, title=reading.title, tables=listed(titles, most=30)))
    elif reading.title and not reading.notes:
        yield Note(None, words("layout-unmet", title=reading.title))
    yield from (note for note in reading.notes if note.table in (None, *open_tables))
    for name, entry in () if reading.title else found.items():
        fields = [f"{field} = {_shown(source)}" for field, source in entry["fields"].items()]
        yield Note(name, words("fields", fields=listed(fields, most=40)), quiet=True)


def _shown(source: str | list[Entry] | Entry) -> str:
    if isinstance(source, list):
        return " + ".join(map(_shown, source))
    return source if isinstance(source, str) else source["column"]
