"""Every rule that a run can report, with what `catalog.yaml` says of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.core.resources import read_yaml

if TYPE_CHECKING:
    from erpclean_rules.config.manufacturing import PlantSettings

words = Catalogue(__file__, "catalog.messages.yaml")


def all_rules() -> dict[str, Rule]:
    topic = "Discovered patterns"
    learned = {
        name: Rule(topic, "warning", "suggested", says, "")
        for name, says in DISCOVERY_RULES.items()
    }
    return rules() | learned


# The impact of a fault that stops planning: more than any number of products and orders adds.
BLOCKER = 100.0


@dataclass(frozen=True)
class Rule:
    topic: str
    severity: str
    repair: str
    flags: Text
    spares: str
    thresholds: Mapping[str, float] = field(default_factory=dict)
    # It stops the planning run, and so ranks first.
    blocks: bool = False
    # It checks a value that the ERP calculates from other cells, and that any change may outdate.
    calculated: bool = False
    # It flags a row that should not exist, which a correct value reveals rather than causes.
    redundant_row: bool = False


@cache
def rules() -> dict[str, Rule]:
    return {
        name: Rule(topic, **facts | {"flags": Text(**facts["flags"])})
        for topic, listed in read_yaml(__file__).items()
        for name, facts in listed.items()
    }


def enabled(settings: PlantSettings, rule: str) -> bool:
    return rule not in settings.rules or settings.rules[rule].enabled


def threshold(settings: PlantSettings, rule: str, name: str) -> float:
    own = settings.rules[rule].thresholds if rule in settings.rules else {}
    return own.get(name, rules()[rule].thresholds[name])


DISCOVERY_RULES = {
    rule: words(rule)
    for rule in (
        *("formula-broken", "dependency-broken", "date-unusual", "number-unusual"),
        *("spelling-variant", "pattern-broken", "value-not-plain", "value-unexpectedly-blank"),
        *("reference-unmatched", "key-repeated"),
    )
}
