"""What the settings of every kind of check are built from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

if TYPE_CHECKING:
    from erpclean_rules.tables.kinds import Kind


class Options(BaseModel):
    """A mapping in the configuration. A validator refuses a value by raising `Invalid`."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )


def one_or_many(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


# `key: id` means `key: [id]`.
Names = Annotated[tuple[str, ...], BeforeValidator(one_or_many)]


@dataclass(frozen=True)
class Use:
    """A column that a setting names: it must exist, and is read as the kind that is needed.

    A "code" is never read as a decimal, so that 1.10 and 1.1 stay apart. An "operand" is a number
    or a date if most of its values are. In a "code" or a "reference", a stray blank counts.
    """

    where: str
    table: str
    column: str
    need: Kind | Literal["code", "reference", "operand"] | None = None
