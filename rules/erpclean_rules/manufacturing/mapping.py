"""A table's role as configured: the columns that it needs, and what is wrong with it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from erpclean_rules.config.manufacturing import FieldSource, Join, Mapped, sources, words
from erpclean_rules.config.options import Use
from erpclean_rules.config.roles import Field, roles
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import Problem, suggestion
from erpclean_rules.tables.kinds import Kind
lazy from erpclean_rules.expressions.conditions import Condition

# Stands for the table itself, among the names of its joins.
OWN = ""
# For these fields a list of columns makes one code. For any other, the first filled one counts.
COMPOSITE = {"bom", "child_bom", "routing", "order", "work_order", "location", "position"}
# Orders and ledgers, which are too long to be held whole.
_SLICED = {"work_order", "order_step", "requirement", "movement", "reservation", "purchase", "sale"}
_NEEDS: dict[str, Kind | Literal["code"]] = {
    "code": "code",
    "number": Kind.NUMBER,
    "date": Kind.DATE,
}


@dataclass(frozen=True, eq=False)
class Binding:
    table: str
    role: str
    where: str
    fields: Mapping[str, tuple[FieldSource, ...]]
    joins: Mapping[str, Join]
    only: str | None

    @property
    def subject(self) -> str:
        """The role, but the steps of orders are kept apart from routings."""
        of_orders = self.role == "operation" and "work_order" in self.fields
        return "order_step" if of_orders else self.role

    @property
    def sliced(self) -> bool:
        return self.subject in _SLICED

    @property
    def tables(self) -> list[str]:
        return [self.table, *map(self.table_of, self.joins)]

    def field(self, name: str) -> Field:
        return roles()[self.role].fields[name]

    def table_of(self, join: str) -> str:
        return self.table if join == OWN else self.joins[join].table or join

    def split(self, name: str) -> tuple[str, str]:
        """The join and the column. A column's own name may hold a dot."""
        for join in self.joins:
            if name.startswith(f"{join}."):
                return join, name.removeprefix(f"{join}.")
        return OWN, name

    def origin(self, source: FieldSource) -> tuple[str, str | None]:
        """The join and the column that a user would edit."""
        if source.column is not None:
            return self.split(source.column)
        names = list(_operands(source.when))
        return source.of or OWN, names[0] if len(names) == 1 else None

    def first_hop(self, join: str) -> str:
        """The join that starts at the table itself, on the way to this one."""
        before = [self.split(ours)[0] for ours in self.joins[join].pairs.values()] if join else []
        return next((self.first_hop(other) for other in reversed(before) if other != OWN), join)

    def link(self, join: str) -> str:
        """The table's own column that leads to a join."""
        return list(self.joins[self.first_hop(join)].pairs.values())[-1]

    def uses(self, without: frozenset[str] = frozenset()) -> Iterator[Use]:
        yield from self._condition_uses(f"{self.where}.only", OWN, self.only)
        matched = set()
        for name, join in self.joins.items():
            at = f"{self.where}.joins.{name}"
            yield from self._condition_uses(f"{at}.only", name, join.only)
            for theirs, ours in join.pairs.items():
                before, column = self.split(ours)
                matched |= {(name, theirs), (before, column)}
                yield Use(at, self.table_of(name), theirs, "code")
                yield Use(at, self.table_of(before), column, "code")
        for name in (name for name in self.fields if name not in without):
            at = f"{self.where}.fields.{name}"
            for source in self.fields[name]:
                yield from self._condition_uses(at, source.of or OWN, source.when)
                if source.column is not None:
                    before, column = self.split(source.column)
                    kind = self.field(name).kind
                    # Read as a number on one side of a join only, 01 would no longer match 01.
                    joins_on = kind == "number" and (before, column) in matched
                    yield Use(
                        at, self.table_of(before), column, None if joins_on else _NEEDS.get(kind)
                    )

    def _condition_uses(self, at: str, join: str, text: str | None) -> Iterator[Use]:
        for name, as_text in _operands(text).items():
            yield Use(at, self.table_of(join), name, None if as_text else "operand")

    def conditions(self) -> Iterator[tuple[str, str, str]]:
        """Each SQL condition: its place in the configuration, its table and its text."""
        if self.only:
            yield f"{self.where}.only", self.table, self.only
        for name, join in self.joins.items():
            if join.only:
                yield f"{self.where}.joins.{name}.only", self.table_of(name), join.only
        for name, own in self.fields.items():
            at = f"{self.where}.fields.{name}"
            yield from ((at, self.table_of(s.of or OWN), s.when) for s in own if s.when)


def _operands(text: str | None) -> dict[str, bool]:
    if not text:
        return {}
    return Condition(text).columns


def _mappings(settings: Settings) -> Iterator[tuple[str, str, Mapped]]:
    for table, own in settings.tables.items():
        yield from ((table, f"tables.{table}{at}", mapped) for at, mapped in own.mappings())


def bindings(settings: Settings) -> list[Binding]:
    """Every mapping, less the parts of it that `problems` reports."""
    found = []
    for table, where, mapped in _mappings(settings):
        if mapped.role in roles():
            given = {name: sources(field) for name, field in mapped.fields.items()}
            fields = {
                name: own
                for name, own in given.items()
                if name in roles()[mapped.role].fields
                and all(source.of in (None, *mapped.joins) for source in own)
            }
            found.append(Binding(table, mapped.role, where, fields, mapped.joins, mapped.only))
    return found


def problems(settings: Settings) -> Iterator[Problem]:
    for _, where, mapped in _mappings(settings):
        if mapped.role not in roles():
            hint = suggestion(mapped.role or "", roles())
            text = words("no-role" if mapped.role else "role-needed", role=mapped.role, hint=hint)
            yield Problem(f"{where}.role", text)
            continue
        yield from _field_problems(where, mapped.role, mapped)
        names = list(mapped.joins)
        for number, (name, join) in enumerate(mapped.joins.items()):
            later = tuple(f"{other}." for other in names[number:])
            if not join.pairs or any(ours.startswith(later) for ours in join.pairs.values()):
                yield Problem(f"{where}.joins.{name}.match", words("join-order"))


def _field_problems(where: str, name: str, mapped: Mapped) -> Iterator[Problem]:
    role = roles()[name]
    needed = [field for field in role.needs if field not in mapped.fields]
    if name == "bom" and not {"parent", "level", "parent_row"} & mapped.fields.keys():
        needed.append("parent")
    for field in needed:
        yield Problem(f"{where}.fields", words("field-needed", role=name, field=field))
    for field, given in mapped.fields.items():
        at = f"{where}.fields.{field}"
        if field not in role.fields:
            yield Problem(at, words("no-field", role=name, hint=suggestion(field, role.fields)))
            continue
        for source in sources(given):
            if source.of and source.of not in mapped.joins:
                hint = suggestion(source.of, mapped.joins)
                yield Problem(at, words("no-join", join=source.of, hint=hint))
            if source.is_test and role.fields[field].kind != "flag":
                yield Problem(at, words("not-a-flag", field=field))
