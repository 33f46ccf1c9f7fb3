"""A table's declared key, columns, references and conditions."""

from datetime import datetime
from decimal import Decimal, InvalidOperation
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from erpclean_rules.config.options import Names, Options, one_or_many
from erpclean_rules.core import errors
from erpclean_rules.core.errors import Invalid
from erpclean_rules.tables.kinds import Kind
lazy from erpclean_rules.expressions.conditions import Condition

TypeName = Literal[
    "text", "string", "integer", "number", "decimal", "float", "date", "datetime", "boolean"
]
SemanticType = Literal[
    "identifier",
    "reference",
    "measure",
    "category",
    "flag",
    "date",
    "free_text",
    "structured",
    "technical",
    "secret",
]
_SYNONYMS = {"string": "text", "decimal": "number", "float": "number", "datetime": "date"}


def bound_value(text: str) -> Decimal | datetime:
    try:
        if (number := Decimal(text)).is_finite():
            return number
    except InvalidOperation:
        pass
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        raise Invalid(errors.words("bad-bound", value=text)) from None


def _bound(text: str) -> str:
    bound_value(text)
    return text


def _pattern(pattern: str) -> str:
    # RE2 runs in linear time, so no pattern can hang a run.
    try:
        pc.match_substring_regex(pa.array([""]), pattern)
    except pa.ArrowInvalid as error:
        reason = str(error).removeprefix("Invalid regular expression: ")
        raise Invalid(errors.words("bad-pattern", reason=reason)) from None
    return pattern


def _dotted(reference: str) -> str:
    table, _, column = reference.rpartition(".")
    if not table or not column:
        raise Invalid(errors.words("bad-reference", value=reference))
    return reference


def _written(value: object) -> object:
    return value if value is None or isinstance(value, list | dict) else str(value)


Written = Annotated[str, BeforeValidator(_written)]
Values = Annotated[tuple[Written | None, ...], BeforeValidator(one_or_many)]


class ColumnSettings(Options):
    type: TypeName | None = None
    semantic_type: SemanticType | None = None
    required: bool | None = None
    unique: bool = False
    min: Annotated[Written, AfterValidator(_bound)] | None = None
    max: Annotated[Written, AfterValidator(_bound)] | None = None
    values: Values | None = None
    pattern: Annotated[str, AfterValidator(_pattern)] | None = None
    references: Annotated[str, AfterValidator(_dotted)] | None = None
    # Markers such as 0 or 1900-01-01 that stand for "no value".
    unset: Values = ()

    @property
    def kind(self) -> Kind | None:
        return Kind(_SYNONYMS.get(self.type, self.type)) if self.type else None

    @property
    def bound_kind(self) -> Kind | None:
        bound = self.min or self.max
        if bound is None:
            return None
        return Kind.NUMBER if isinstance(bound_value(bound), Decimal) else Kind.DATE

    @model_validator(mode="after")
    def _bounds_agree(self) -> Self:
        bounds = [bound_value(text) for text in (self.min, self.max) if text is not None]
        declared = Kind.NUMBER if self.kind is Kind.INTEGER else self.kind
        if len(set(map(type, bounds))) > 1 or (bounds and declared not in (None, self.bound_kind)):
            raise Invalid(errors.words("bounds-mixed"))
        if bounds != sorted(bounds):
            raise Invalid(errors.words("bounds-reversed", low=self.min, high=self.max))
        return self


class ReferenceSettings(Options):
    """A reference of several columns. `to` may be left out where the names are the same."""

    columns: Names
    table: str
    to: Names = ()

    @model_validator(mode="after")
    def _same_width(self) -> Self:
        if self.to and len(self.to) != len(self.columns):
            raise Invalid(errors.words("reference-widths"))
        return self


def _safe(condition: str) -> str:
    Condition(condition)
    return condition


class SchemaSettings(Options):
    key: Names = ()
    unique: tuple[Names, ...] = ()
    columns: dict[str, ColumnSettings] = Field(default_factory=dict)
    references: Annotated[tuple[ReferenceSettings, ...], BeforeValidator(one_or_many)] = ()
    checks: Annotated[
        tuple[Annotated[str, AfterValidator(_safe)], ...], BeforeValidator(one_or_many)
    ] = ()
    # May be empty, or absent from the source.
    optional: bool = False
    # A control total: the number of rows that a complete extract has.
    rows: int | None = Field(default=None, ge=0)
