"""Opens a target together with its audit log."""

from contextlib import AbstractContextManager

import sqlalchemy as sa

from erpclean.audit.history import History
from erpclean.audit.versions import stored_version, upgrade
from erpclean.config.model import Config
from erpclean.databases.log_schema import AuditLogAccess
from erpclean.databases.target import Target
from erpclean.databases.targets import connect_target
from erpclean.storage.slices import SliceStore


def open_target(config: Config, store: SliceStore, writing: bool) -> AbstractContextManager[Target]:
    """Return a context for the target that `config` names. With `writing`, it holds the lock."""
    return connect_target(config, store, writing, AuditLogAccess(upgrade, _read_history))


def read_history(target: Target) -> History:
    """Return the audit log of `target` as the last run left it; an empty one if it has none."""
    return _read_history(target.connection) if target.exists else History()


def _read_history(connection: sa.Connection) -> History:
    # A run reads only columns of format 0001. `Target.transaction` upgrades the log, and a dry run
    # never calls that.
    return History() if stored_version(connection) is None else History(connection)
