"""The public `rule` decorator, for the files that the setting `plugins` names."""

from collections.abc import Callable
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal

from erpclean_rules.config.roles import roles
from erpclean_rules.core.errors import suggestion
from erpclean_rules.core.logs import get_logger
from erpclean_rules.core.messages import Text
from erpclean_rules.manufacturing.user_rules import Function, OwnRule

if TYPE_CHECKING:
    pass

logger = get_logger(__name__)


def rule(
    id: str,
    *,
    role: str,
    field: str,
    message: str,
    message_zh: str | None = None,
    severity: Literal["error", "warning"] = "warning",
) -> Callable[[Function], OwnRule]:
    """Mark a function that takes a role's rows and gives True for each one that is wrong."""
    said = Text(message, message_zh or message)
    fields = roles()[_known(role, roles())].fields
    _known(field, fields)
    _known(severity, ("error", "warning"))
    for _, name, _, _ in (part for text in (said.en, said.zh) for part in Formatter().parse(text)):
        _known(name or "value", [*fields, "value", "column"])
    return lambda function: OwnRule(id, role, field, said, severity, function)


def _known(name: str, names: Any) -> str:
    if name not in names:
        raise ValueError(f'"{name}" is unknown.{suggestion(name, names)}')
    return name
