"""The audit log's tables as they are today. `migrations/` brings an older log here.

A finding or a change is stored once for each state that it has been in, from `since_run` up to but
not including `until_run`. So the log grows with what changes, and any past run can be read back.
"""

import sqlalchemy as sa

from erpclean.databases.log_schema import FINDING_TABLE, PREFIX, PUBLISHED_TABLE, TEXT

VERSION_TABLE = f"{PREFIX}version"
HEAD = "0002"

metadata = sa.MetaData()

NAME = sa.Unicode(255)
COLUMN = sa.Unicode(1000)
WORD = sa.String(16)

run = sa.Table(
    f"{PREFIX}run",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("name", TEXT, nullable=False),
    # Times are in UTC.
    sa.Column("started_at", sa.DateTime, nullable=False),
    sa.Column("finished_at", sa.DateTime, nullable=False),
    sa.Column("as_of", sa.Date, nullable=False),
    sa.Column("language", WORD, nullable=False),
    sa.Column("errors", sa.Integer, nullable=False),
    sa.Column("warnings", sa.Integer, nullable=False),
    sa.Column("new_findings", sa.Integer, nullable=False),
    sa.Column("fixed_findings", sa.Integer, nullable=False),
    sa.Column("changes", sa.Integer, nullable=False),
    # These five hold JSON.
    sa.Column("config", TEXT, nullable=False),
    sa.Column("versions", TEXT, nullable=False),
    sa.Column("timings", TEXT, nullable=False),
    sa.Column("not_checked", TEXT, nullable=False),
    sa.Column("notes", TEXT, nullable=False),
)

run_table = sa.Table(
    f"{PREFIX}run_table",
    metadata,
    sa.Column("run_id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("table_name", NAME, primary_key=True),
    sa.Column("row_count", sa.BigInteger, nullable=False),
    sa.Column("read_at", sa.DateTime, nullable=False),
)

# The cleaned tables that erpclean created, and so may replace.
published = sa.Table(
    PUBLISHED_TABLE,
    metadata,
    sa.Column("table_name", NAME, primary_key=True),
    sa.Column("published_name", NAME, nullable=False),
    sa.Column("run_id", sa.Integer, nullable=False),
    sa.Column("row_count", sa.BigInteger, nullable=False),
    # JSON: the dialect, schema and name in the source, and the key.
    sa.Column("origin", TEXT, nullable=False),
    # JSON: each column's name, published name, kind and type.
    sa.Column("layout", TEXT, nullable=False),
)

finding = sa.Table(
    FINDING_TABLE,
    metadata,
    sa.Column("id", WORD, primary_key=True),
    sa.Column("since_run", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("until_run", sa.Integer),
    sa.Column("first_run", sa.Integer, nullable=False),
    sa.Column("status", WORD, nullable=False),
    sa.Column("table_name", NAME, nullable=False),
    sa.Column("column_name", COLUMN),
    sa.Column("row_key", TEXT, nullable=False),
    # Set only where the row has no key of its own.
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
    # What a person decided, and the check's own proposal, which `proposed` then gives way to.
    sa.Column("decision", WORD),
    sa.Column("suggestion", TEXT),
    # JSON: the row, as the source stores it.
    sa.Column("row_values", TEXT),
    # Hashes: of what a decision rests on, of the state, and of what may drift within a state.
    sa.Column("basis", WORD, nullable=False),
    sa.Column("state", WORD, nullable=False),
    sa.Column("detail", WORD, nullable=False),
)
# The review queue: whole, for one rule, and for one cause.
_waiting, _urgent = (finding.c.until_run, finding.c.settled), finding.c.priority.desc()
_check, _each = (finding.c.table_name, finding.c.rule), (finding.c.cause, finding.c.id)
sa.Index(f"{PREFIX}finding_queue", *_waiting, _urgent, *_check, *_each)
sa.Index(f"{PREFIX}finding_rule", *_waiting, *_check, _urgent, *_each)
sa.Index(f"{PREFIX}finding_cause", finding.c.cause)

change = sa.Table(
    f"{PREFIX}change",
    metadata,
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
    # JSON: the old value, the new value and the key, exactly as the source stores them.
    sa.Column("stored_values", TEXT, nullable=False),
    sa.Column("state", WORD, nullable=False),
)

# Append-only. A finding's latest decision is the one in force, unless it is an undo.
decision = sa.Table(
    f"{PREFIX}decision",
    metadata,
    sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("finding_id", WORD, nullable=False, index=True),
    sa.Column("action", WORD, nullable=False),
    sa.Column("value", TEXT),
    # The cell that a correction to a whole row's finding names, and its value as JSON.
    sa.Column("column_name", COLUMN),
    sa.Column("old_value", TEXT),
    sa.Column("basis", WORD, nullable=False),
    sa.Column("run_id", sa.Integer, nullable=False, index=True),
    sa.Column("decided_by", NAME, nullable=False),
    sa.Column("decided_at", sa.DateTime, nullable=False),
    sa.Column("reason", TEXT),
    # The newest record when the request was checked against the log. NULL in format 0001.
    sa.Column("seen_id", sa.Integer),
    # JSON: the ids of the decisions that this one ended, which its undo restores.
    sa.Column("replaced_ids", TEXT),
    # Set in the copy by which an undo restores an earlier decision.
    sa.Column("restored_id", sa.Integer),
)

# Each list of changes that was written for the ERP, so that it can be reversed at any time.
handover = sa.Table(
    f"{PREFIX}handover",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("line", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("run_id", sa.Integer, nullable=False),
    sa.Column("last_decision", sa.Integer, nullable=False),
    sa.Column("written_at", sa.DateTime, nullable=False),
    sa.Column("written_by", NAME, nullable=False),
    sa.Column("change_facts", TEXT, nullable=False),
)

# Where a frame's name is a reserved word in SQL, the log has another.
STORED_NAMES = {"table": "table_name", "column": "column_name", "key": "row_key"}
