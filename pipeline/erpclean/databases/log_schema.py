"""What the database backends need to know of the audit log, which lies in a higher layer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import sqlalchemy as sa

PREFIX = "erpclean_"
# MySQL makes a LONGTEXT of this. Naming that type would import its dialect in every run.
TEXT = (
    sa.Text().with_variant(sa.Text(2**24), "mysql", "mariadb").with_variant(sa.NVARCHAR(), "mssql")
)

PUBLISHED_TABLE = f"{PREFIX}table"
FINDING_TABLE = f"{PREFIX}finding"


class PublicationHistory(Protocol):
    """The tables that earlier runs published."""

    @property
    def next_run(self) -> int: ...

    @property
    def published(self) -> Mapping[str, sa.Row[Any]]: ...


@dataclass(frozen=True)
class AuditLogAccess:
    """The operations on the audit log that a target performs while it publishes."""

    # Creates the log, or migrates it to the current format.
    upgrade: Callable[[sa.Connection], None]
    read_history: Callable[[sa.Connection], PublicationHistory]
