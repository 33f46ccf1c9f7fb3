"""Keys and rules as people read them."""

import json
from datetime import UTC, datetime
from functools import cache

from erpclean_rules.core.messages import Catalogue, listed

words = Catalogue(__file__, "phrases.messages.yaml")
_titles = Catalogue(__file__, "rules.messages.yaml")


def key_text(key: str, language: str) -> str:
    parts: dict[str, str | None] = json.loads(key)
    if list(parts) == ["_row"]:
        return words.template("sheet-row")[language].format(row=parts["_row"])
    if not parts:
        return words("whole-table")[language]
    shown = [f"{name} = {value or ''}" for name, value in parts.items()]
    return shown[0] if len(shown) == 1 else listed(shown, 99)[language]


@cache
def label(name: str, language: str) -> str:
    """A status or the like, for a cell. In English it is the name that every other format has."""
    return name if language == "en" else words(f"is-{name}")[language]


def rule_title(rule: str, language: str) -> str:
    try:
        return _titles.template(rule)[language]
    except KeyError:
        return rule


def local_time(moment: datetime) -> str:
    return moment.replace(tzinfo=UTC).astimezone().strftime("%Y-%m-%d %H:%M")
