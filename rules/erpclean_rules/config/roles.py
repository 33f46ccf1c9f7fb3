"""The roles that a table can have, and their fields, as `roles.yaml` lists them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

from erpclean_rules.core.resources import read_yaml

FieldKind = Literal["code", "text", "number", "date", "flag"]


@dataclass(frozen=True)
class Field:
    kind: FieldKind
    meaning: str
    # The role whose rows this field names.
    refers: str | None = None


@dataclass(frozen=True)
class Role:
    about: str
    # The first of these is what other roles refer to.
    needs: tuple[str, ...]
    fields: Mapping[str, Field]


@cache
def roles() -> dict[str, Role]:
    return {
        name: Role(
            role["about"],
            tuple(role["needs"]),
            {field: Field(*facts) for field, facts in role["fields"].items()},
        )
        for name, role in read_yaml(__file__).items()
    }
