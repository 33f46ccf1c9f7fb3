"""Registers each manufacturing rule: the functions and conditions that evaluate it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from erpclean_rules.manufacturing.plant import Plant
    from erpclean_rules.manufacturing.records import Flagged, Records, Skipped


type Verdicts = Iterable[Flagged | Skipped]
type Judging = Callable[[Plant, Records], Verdicts]


@dataclass(frozen=True)
class Part:
    """Judges one role for one or more rules.

    A need is a field, `role.field` of another role, or several of those joined by `|`.
    """

    rules: tuple[str, ...]
    roles: tuple[str, ...]
    needs: tuple[str, ...]
    judge: Judging


PARTS: list[Part] = []


def judges(rules: str, roles: str, needs: str = "") -> Callable[[Judging], Judging]:
    """Register a function. Each argument lists names, with blanks between."""

    def register(judge: Judging) -> Judging:
        PARTS.append(Part(tuple(rules.split()), tuple(roles.split()), tuple(needs.split()), judge))
        return judge

    return register
