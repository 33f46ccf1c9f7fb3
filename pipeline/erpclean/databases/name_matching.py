"""Rewrites a configuration's table and column names to the letter case of the source's catalog.

The catalog's spelling is the one in findings, cleaned tables and SQL scripts, so finding ids do
not depend on the letter case in the configuration.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import BaseModel

from erpclean.config.model import Config, TableConfig
from erpclean.databases.source import Database
from erpclean.storage.source import Source, UnreadableTable
from erpclean_rules.engine import planning

# The settings, at any depth, that can name columns. The others hold data values and keywords.
_COLUMN_SETTINGS = {"key", "unique", "columns", "column", "references", "to", "checks"}
_COLUMN_SETTINGS |= {"also", "fields", "joins", "match", "only", "when"}
_COLUMN_SETTINGS |= {
    "outliers",
    "classify",
    "inputs",
    "by",
    "direction",
    "bin",
    "order",
    "encoding",
}
# The keys of these mappings are not column names.
_SETTINGS_WITH_OWN_KEYS = {"fields", "joins"}
# A SQL string literal, or a name. A name that is followed by a dot is a table's.
_TOKEN = re.compile(r"'[^']*'|[\w$#]++(?!\.)|[\w$#]+\.")


def match_source_names(source: Source, config: Config) -> Config:
    """Return `config` with the source's spelling of each name, if the source ignores case.

    A name that matches nothing is left unchanged, and is reported by the usual checks.
    """
    if not isinstance(source, Database) or not source.catalog.ignores_name_case:
        return config

    @cache
    def get_column_names(table: str) -> list[str]:
        with suppress(UnreadableTable):
            return list(source.get_shape(table, config.table_config(table)).columns)
        return []

    # By configured table and setting: each name as written, and the spellings that it matches.
    matches: dict[str, dict[str, dict[str, set[str]]]] = defaultdict(lambda: defaultdict(dict))
    for use in planning.uses(config):
        owners = (name for name in config.tables if use.where.startswith(f"tables.{name}."))
        owner = max(owners, key=len, default=None)
        spelling = source.catalog.match_name(use.column, get_column_names(use.table))
        if owner is not None and spelling is not None:
            setting = re.split(r"\W", use.where.removeprefix(f"tables.{owner}."))[0]
            matches[owner][setting].setdefault(use.column, set()).add(str(spelling))
    tables = {
        name: _rewrite_table(source, name, options, matches[name])
        for name, options in config.tables.items()
    }
    return config.model_copy(update={"tables": tables})


def _rewrite_table(
    source: Database, name: str, options: TableConfig, matches: Mapping[str, Mapping[str, set[str]]]
) -> TableConfig:
    update: dict[str, Any] = {}
    for setting in matches.keys() & _COLUMN_SETTINGS:
        unambiguous = {old: min(new) for old, new in matches[setting].items() if len(new) == 1}
        update[setting] = _rewrite_setting(options, setting, unambiguous)
    if not options.query:
        with suppress(UnreadableTable):
            schema, table = source.catalog.find(name, options)
            # Foreign keys name their tables in the catalog's spelling.
            if (schema, table) != (options.schema_name, options.table or name):
                update |= {"schema_name": schema, "table": table}
    return options.model_copy(update=update)


def _rewrite_setting(model: BaseModel, setting: str, spellings: Mapping[str, str]) -> Any:
    value = getattr(model, setting)
    if setting in _SETTINGS_WITH_OWN_KEYS:
        return {key: _rewrite_names(entry, spellings) for key, entry in value.items()}
    return _rewrite_names(value, spellings)


def _rewrite_names(value: Any, spellings: Mapping[str, str]) -> Any:
    match value:
        case str() if value in spellings:
            return spellings[value]
        case str():
            return _TOKEN.sub(lambda token: spellings.get(token[0], token[0]), value)
        case tuple() | list():
            return type(value)(_rewrite_names(element, spellings) for element in value)
        case dict():
            return dict(_rewrite_names(item, spellings) for item in value.items())
        case BaseModel():
            settings = value.model_fields_set & _COLUMN_SETTINGS
            update = {key: _rewrite_setting(value, key, spellings) for key in settings}
            return value.model_copy(update=update)
    return value
