"""The checks that the tables' roles call for."""

from collections.abc import Iterator, Mapping

import numpy as np

from erpclean_rules.checks.catalog import all_rules, rules
from erpclean_rules.checks.protocol import Check, Dataset
from erpclean_rules.config.constraints import ColumnSettings
from erpclean_rules.config.manufacturing import words
from erpclean_rules.config.options import Use
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import Problem, suggestion
from erpclean_rules.manufacturing import mapping, user_rules
from erpclean_rules.manufacturing.mapping import Binding, bindings
from erpclean_rules.tables.table import Table
lazy from erpclean_rules.expressions.evaluation import ConditionError
lazy from erpclean_rules.manufacturing.running import PlantCheck, Setup
lazy from erpclean_rules.manufacturing.views import Reader


def uses(settings: Settings) -> Iterator[Use]:
    for binding in bindings(settings):
        yield from binding.uses()


def problems(settings: Settings) -> Iterator[Problem]:
    """What is wrong with the roles, the plugins and the settings of rules."""
    yield from mapping.problems(settings)
    paths, broken = user_rules.locate(settings)
    yield from broken
    known = {*all_rules(), *(own.id for path in paths for own in user_rules.load(path))}
    for name, own in settings.rules.items():
        if name not in known:
            yield Problem(f"rules.{name}", words("no-rule", hint=suggestion(name, sorted(known))))
            continue
        allowed = rules()[name].thresholds if name in rules() else {}
        for threshold in own.thresholds.keys() - allowed.keys():
            text = words("no-threshold", rule=name, hint=suggestion(threshold, allowed))
            yield Problem(f"rules.{name}.{threshold}", text)


def with_unset_markers(settings: Settings, tables: Mapping[str, Table]) -> Settings:
    """A field's placeholder is no value to the schema's checks either."""
    own = dict(settings.tables)
    for binding in bindings(settings):
        for source in (s for sources in binding.fields.values() for s in sources if s.unset):
            join, column = binding.split(source.column or "")
            name = binding.table_of(join)
            if name in own and name in tables and column in tables[name].columns:
                declared = own[name].columns.get(column, ColumnSettings(required=False))
                marked = declared.model_copy(update={"unset": declared.unset + source.unset})
                columns = own[name].columns | {column: marked}
                own[name] = own[name].model_copy(update={"columns": columns})
    return settings.model_copy(update={"tables": own})


def checks(data: Dataset) -> Iterator[Check | Problem]:
    own, _ = user_rules.locate(data.settings)
    # An optional table may be absent, and with it the roles that are reached through it.
    present = [b for b in bindings(data.settings) if set(b.tables) <= data.tables.keys()]
    if not present:
        return
    for binding in present:
        yield from _clashes(binding, data)
    masters = [binding.table for binding in present if not binding.sliced]
    setup = Setup(present, own)
    yield PlantCheck((masters or [present[0].table])[0], setup)
    yield from (PlantCheck(binding.table, setup, binding) for binding in present if binding.sliced)


def _clashes(binding: Binding, data: Dataset) -> Iterator[Problem]:
    """Try each condition on no rows, so that a clash of types is known before anything runs."""
    for where, table, text in binding.conditions():
        try:
            Reader(binding, data).holds(text, data.tables[table].take(np.empty(0, np.int64)))
        except ConditionError as error:
            yield Problem(where, words("condition-clashes", reason=error))
