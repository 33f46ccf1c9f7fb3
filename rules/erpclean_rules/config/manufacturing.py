"""How a user's tables map to roles, the plant's conventions, and which rules run."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from erpclean_rules.config.constraints import Values, Written, _safe
from erpclean_rules.config.options import Names, Options, one_or_many
from erpclean_rules.core.errors import Invalid
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "manufacturing.messages.yaml")


Sql = Annotated[str, AfterValidator(_safe)]


class Conventions(Options):
    """What is left out is inferred from the data, or takes its usual value."""

    top_level: int | None = Field(default=None, ge=0, le=1)
    top_code: int | None = Field(default=None, ge=0, le=1)
    levels_count_expired: bool | None = None
    phantom_lead_time: Literal["ignored", "counted"] | None = None
    purchase_lead_time: Literal["ignored", "counted"] | None = None
    end_date: Literal["inclusive", "exclusive"] | None = None
    scrap_unit: Literal["percent", "fraction"] | None = None
    scrap_formula: Literal["multiply", "divide"] | None = None
    discount: Literal["percent", "fraction", "payable"] | None = None
    negative_by_products: bool | None = None
    negative_stock: bool | None = None
    parallel_sequences: bool | None = None
    newest_bom_wins: bool | None = None
    newest_price_wins: bool | None = None
    amounts_computed: bool | None = None


def _switch(value: object) -> object:
    if str(value).lower() in ("false", "off", "no", "true", "on", "yes"):
        return {"enabled": value}
    return {"severity": value} if isinstance(value, str) else value


class RuleSettings(Options):
    enabled: bool = True
    severity: Literal["error", "warning"] | None = None
    # List the rows even where most of them break the rule.
    every_row: bool = False
    # Thresholds. Each rule takes only its own, which `erpclean rules` lists.
    days: float | None = Field(default=None, ge=0)
    ratio: float | None = Field(default=None, gt=1)
    score: float | None = Field(default=None, gt=0)
    peers: int | None = Field(default=None, ge=2)
    percent: float | None = Field(default=None, ge=0)

    @property
    def thresholds(self) -> dict[str, float]:
        return self.model_dump(exclude={"enabled", "severity", "every_row"}, exclude_none=True)


class PlantSettings(Options):
    conventions: Conventions = Field(default_factory=Conventions)
    rules: dict[str, Annotated[RuleSettings, BeforeValidator(_switch)]] = Field(
        default_factory=dict
    )
    # Python files or modules that hold the user's own rules.
    plugins: Names = ()


class FieldSource(Options):
    """Where a field's value comes from: a column, a condition or a constant."""

    column: str | None = None
    unset: Values = ()
    # For a flag: the column's values that set it, or those that do not. "" is a blank.
    among: Values | None = None
    not_among: Values | None = None
    when: Sql | None = None
    # The join whose columns `when` names.
    of: str | None = None
    value: Written | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        given = [part for part in (self.column, self.when, self.value) if part is not None]
        if len(given) != 1 or (self.of and not self.when):
            raise Invalid(words("one-origin"))
        lists = [values for values in (self.among, self.not_among) if values is not None]
        if len(lists) > (self.column is not None):
            raise Invalid(words("one-list"))
        return self

    @property
    def is_test(self) -> bool:
        """It says yes or no of each row, and no cell holds the answer."""
        return any(part is not None for part in (self.when, self.among, self.not_among))


def sources(field: Any) -> tuple[FieldSource, ...]:
    parts = field if isinstance(field, list | tuple) else [field]
    return tuple(
        FieldSource(column=str(part))
        if isinstance(part, str | int)
        else FieldSource.model_validate(part)
        for part in parts
    )


def _checked(field: Any) -> str | tuple[FieldSource, ...]:
    if field in (None, [], ()):
        raise Invalid(words("one-origin"))
    return str(field) if isinstance(field, str | int) else sources(field)


class Join(Options):
    """Reaches another table's columns, which fields then name as `join.column`."""

    # The join's own name, by default.
    table: str | None = None
    # The joined table's column to the one that it equals; a list where both have one name.
    match: dict[str, str] | Names
    only: Sql | None = None
    # A row that matches nothing is no fault.
    optional: bool = False

    @property
    def pairs(self) -> dict[str, str]:
        if isinstance(self.match, dict):
            return self.match
        return {name.rpartition(".")[2]: name for name in self.match}


class Mapped(Options):
    role: str | None = None
    # A column's name stays text; anything else becomes a tuple of `FieldSource`.
    fields: dict[str, Annotated[Any, AfterValidator(_checked)]] = Field(default_factory=dict)
    joins: dict[str, Join] = Field(default_factory=dict)
    # The rows that have the role.
    only: Sql | None = None


class RoleSettings(Mapped):
    # Further roles of the same table.
    also: Annotated[tuple[Mapped, ...], BeforeValidator(one_or_many)] = ()

    def mappings(self) -> Iterator[tuple[str, Mapped]]:
        """Each of the table's roles, with its place in the configuration."""
        if self.role or self.fields:
            yield "", self
        yield from ((f".also[{number}]", more) for number, more in enumerate(self.also))
