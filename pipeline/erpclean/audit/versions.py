"""The audit log's format version, and creating a log or bringing an older one up to date."""

from pathlib import Path

import sqlalchemy as sa
lazy from alembic import command
lazy from alembic.config import Config

from erpclean.audit.tables import HEAD, VERSION_TABLE, metadata
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)

# As Alembic makes it.
_version = sa.Table(
    VERSION_TABLE,
    sa.MetaData(),
    sa.Column("version_num", sa.String(32), nullable=False),
    sa.PrimaryKeyConstraint("version_num", name=f"{VERSION_TABLE}_pkc"),
)
# MySQL's default collation would take two tables that differ in case for one.
_MYSQL = {"mysql_engine": "InnoDB", "mysql_charset": "utf8mb4", "mysql_collate": "utf8mb4_bin"}


def stored_version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    version = connection.scalar(sa.select(_version))
    if version is not None and version > HEAD:
        raise ErpcleanError(words("newer-log", version=version))
    return None if version is None else str(version)


def upgrade(connection: sa.Connection) -> None:
    version = stored_version(connection)
    if version is None:
        _create(connection)
    elif version != HEAD:
        migrate(connection)


def _create(connection: sa.Connection) -> None:
    """MariaDB and Oracle cannot roll DDL back, so a first attempt may have left some of it."""
    for table in (*metadata.tables.values(), _version):
        if connection.dialect.name == "mysql":
            table.dialect_kwargs.update(_MYSQL)
        table.create(connection, checkfirst=True)
        for index in table.indexes:
            index.create(connection, checkfirst=True)
    connection.execute(_version.insert().values(version_num=HEAD))


def migrate(connection: sa.Connection) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries the migrations inside the package; a checkout has them at its top.
    folder = next(p for p in (package, package.parents[1]) if (p / "migrations").is_dir())
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder / "migrations").replace("%", "%%"))
    command.upgrade(config, "head")
