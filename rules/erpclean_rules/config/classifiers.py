"""A `classify` entry, and what it shares with an `outliers` entry that trains a network."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from erpclean_rules.config.options import Names, Options
from erpclean_rules.core.errors import Invalid, suggestion
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "classifiers.messages.yaml")

Encoding = Literal["one-hot", "binary", "thermometer"]
_ENCODINGS = {"1/n": "one-hot", "onehot": "one-hot", "one_hot": "one-hot", "1-of-n": "one-hot"}
# In `encoding`, stands for each column that is not named.
EVERY_COLUMN = "*"


def per_column(given: object) -> dict[str, object]:
    """A mapping, "column=value", or a list of either, as one mapping."""
    if isinstance(given, Mapping):
        return dict(given)
    if isinstance(given, list | tuple):
        return {name: value for part in given for name, value in per_column(part).items()}
    column, _, value = str(given).partition("=")
    if not column.strip() or not value.strip():
        raise Invalid(words("not-per-column", given=given))
    return {column.strip(): value.strip()}


def _values(given: object) -> list[str]:
    if isinstance(given, list | tuple):
        return [str(value) for value in given]
    return [value.strip() for value in re.split("[,，]", str(given))]


def _ascending(edges: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(sorted(set(edges)))


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(values)) < len(values):
        raise Invalid(words("order-repeats"))
    return values


def _encodings(given: object) -> dict[str, str]:
    parts = given if isinstance(given, list | tuple) else [given]
    named = [{EVERY_COLUMN: p} if isinstance(p, str) and "=" not in p else p for p in parts]
    spelled = {column: str(name).lower() for column, name in per_column(named).items()}
    return {column: _ENCODINGS.get(name, name) for column, name in spelled.items()}


Listed = BeforeValidator(_values)
Edges = Annotated[tuple[float, ...], Field(min_length=1), Listed, AfterValidator(_ascending)]
Order = Annotated[tuple[str, ...], Field(min_length=2), Listed, AfterValidator(_distinct)]


class ModelSettings(Options):
    """How a column is predicted from others."""

    # Left out, every other column that can serve. TABLE.COLUMN names one of a referenced table.
    inputs: Names = Field(default=(), alias="from")
    bin: Annotated[dict[str, Edges], BeforeValidator(per_column)] = Field(default_factory=dict)
    order: Annotated[dict[str, Order], BeforeValidator(per_column)] = Field(default_factory=dict)
    encoding: Annotated[dict[str, Encoding], BeforeValidator(_encodings)] = Field(
        default_factory=dict
    )
    hidden: int = Field(default=15, ge=1, le=1000)
    epochs: int = Field(default=300, ge=1, le=100_000)
    # A table whose rows are trusted. Without one, the rows are judged by each other.
    train: str | None = None
    apply_above: float | None = Field(default=None, gt=0, le=1)
    seed: int = Field(default=0, ge=0, lt=2**32)

    @property
    def described(self) -> dict[str, str]:
        """Each column that `bin`, `order` or `encoding` names, with the key that names it."""
        keys: dict[str, Mapping[str, object]]
        keys = {"bin": self.bin, "order": self.order, "encoding": self.encoding}
        return {name: key for key, names in keys.items() for name in names if name != EVERY_COLUMN}

    @model_validator(mode="after")
    def _describes_its_inputs(self) -> Self:
        for name, key in self.described.items():
            if self.inputs and name not in self.inputs:
                hint = suggestion(name, self.inputs)
                raise Invalid(words("not-an-input", key=key, column=name, hint=hint))
        return self


class ClassifySettings(ModelSettings):
    column: str
    method: Literal["tree", "bp", "bayes", "auto"] = "tree"
    # Left out, a tree is pruned unless it fits a small, trusted table exactly.
    prune: bool | None = None

    @model_validator(mode="after")
    def _not_from_itself(self) -> Self:
        if self.column in (*self.inputs, *self.bin):
            raise Invalid(words("from-itself", column=self.column))
        return self
