"""The audit log: runs, cleaned tables, findings, changes and decisions."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql, mysql

revision = "0001"
down_revision = None

TEXT = (
    sa.Text()
    .with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
    .with_variant(mssql.NVARCHAR(), "mssql")
)
NAME = sa.Unicode(255)
COLUMN = sa.Unicode(1000)
WORD = sa.String(16)
# MySQL's default collation would take two tables that differ in case for one.
OPTIONS: dict[str, Any] = {
    f"{dialect}_{option}": value
    for dialect in ("mysql", "mariadb")
    for option, value in {
        "engine": "InnoDB",
        "charset": "utf8mb4",
        "collate": "utf8mb4_bin",
    }.items()
}


def _create_table(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(name, *columns, **OPTIONS)


def upgrade() -> None:
    _create_table(
        "erpclean_run",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("finished_at", sa.DateTime, nullable=False),
        sa.Column("as_of", sa.Date, nullable=False),
        sa.Column("language", WORD, nullable=False),
        sa.Column("errors", sa.Integer, nullable=False),
        sa.Column("warnings", sa.Integer, nullable=False),
        sa.Column("new_findings", sa.Integer, nullable=False),
        sa.Column("fixed_findings", sa.Integer, nullable=False),
        sa.Column("changes", sa.Integer, nullable=False),
        sa.Column("config", TEXT, nullable=False),
        sa.Column("versions", TEXT, nullable=False),
        sa.Column("timings", TEXT, nullable=False),
        sa.Column("not_checked", TEXT, nullable=False),
        sa.Column("notes", TEXT, nullable=False),
    )
    _create_table(
        "erpclean_run_table",
        sa.Column("run_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("table_name", NAME, primary_key=True),
        sa.Column("row_count", sa.BigInteger, nullable=False),
        sa.Column("read_at", sa.DateTime, nullable=False),
    )
    _create_table(
        "erpclean_table",
        sa.Column("table_name", NAME, primary_key=True),
        sa.Column("published_name", NAME, nullable=False),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("row_count", sa.BigInteger, nullable=False),
        sa.Column("origin", TEXT, nullable=False),
        sa.Column("layout", TEXT, nullable=False),
    )
    _create_table(
        "erpclean_finding",
        sa.Column("id", WORD, primary_key=True),
        sa.Column("since_run", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("until_run", sa.Integer),
        sa.Column("first_run", sa.Integer, nullable=False),
        sa.Column("status", WORD, nullable=False),
        sa.Column("table_name", NAME, nullable=False),
        sa.Column("column_name", COLUMN),
        sa.Column("row_key", TEXT, nullable=False),
        sa.Column("sheet_row", sa.BigInteger),
        sa.Column("rule", NAME, nullable=False),
        sa.Column("variant", TEXT),
        sa.Column("kind", WORD, nullable=False),
        sa.Column("severity", WORD, nullable=False),
        sa.Column("value", TEXT),
        sa.Column("proposed", TEXT),
        sa.Column("repair", WORD, nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("applied", sa.SmallInteger, nullable=False),
        sa.Column("settled", sa.SmallInteger, nullable=False),
        sa.Column("cause", WORD, nullable=False),
        sa.Column("priority", sa.Double, nullable=False),
        sa.Column("message_en", TEXT, nullable=False),
        sa.Column("message_zh", TEXT, nullable=False),
        sa.Column("evidence", TEXT),
        sa.Column("decision", WORD),
        sa.Column("suggestion", TEXT),
        sa.Column("row_values", TEXT),
        sa.Column("basis", WORD, nullable=False),
        sa.Column("state", WORD, nullable=False),
        sa.Column("detail", WORD, nullable=False),
    )
    _create_table(
        "erpclean_change",
        sa.Column("finding_id", WORD, primary_key=True),
        sa.Column("since_run", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("until_run", sa.Integer),
        sa.Column("table_name", NAME, nullable=False),
        sa.Column("column_name", COLUMN, nullable=False),
        sa.Column("row_key", TEXT, nullable=False),
        sa.Column("sheet_row", sa.BigInteger),
        sa.Column("old_value", TEXT),
        sa.Column("new_value", TEXT),
        sa.Column("reason", WORD, nullable=False),
        sa.Column("stored_values", TEXT, nullable=False),
        sa.Column("state", WORD, nullable=False),
    )
    _create_table(
        "erpclean_decision",
        sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
        sa.Column("finding_id", WORD, nullable=False),
        sa.Column("action", WORD, nullable=False),
        sa.Column("value", TEXT),
        sa.Column("column_name", COLUMN),
        sa.Column("old_value", TEXT),
        sa.Column("basis", WORD, nullable=False),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("decided_by", NAME, nullable=False),
        sa.Column("decided_at", sa.DateTime, nullable=False),
        sa.Column("reason", TEXT),
    )
    _create_table(
        "erpclean_handover",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("line", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("last_decision", sa.Integer, nullable=False),
        sa.Column("written_at", sa.DateTime, nullable=False),
        sa.Column("written_by", NAME, nullable=False),
        sa.Column("change_facts", TEXT, nullable=False),
    )
    for column in ("finding_id", "run_id"):
        name = f"ix_erpclean_decision_{column}"
        op.create_index(name, "erpclean_decision", [column])
    urgent = sa.text("priority DESC")
    indexes: dict[str, list[str | sa.TextClause]] = {
        "queue": ["until_run", "settled", urgent, "table_name", "rule", "cause", "id"],
        "rule": ["until_run", "settled", "table_name", "rule", urgent, "cause", "id"],
        "cause": ["cause"],
    }
    for name, columns in indexes.items():
        op.create_index(f"erpclean_finding_{name}", "erpclean_finding", columns)
