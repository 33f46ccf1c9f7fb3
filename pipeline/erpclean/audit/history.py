"""The reconcile step: what earlier runs left, and how this run's findings and changes follow it."""

import binascii
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.frames import read_frame
from erpclean.audit.ranking import hash_numbers, priorities, ranked
from erpclean.audit.reading import in_batches, is_present, standing_decisions
from erpclean.audit.rechecking import (
    FIXED,
    NOT_RECHECKED,
    WITHDRAWN,
    mark_after_repair,
    recheck_findings,
)
from erpclean.audit.row_loss import create_row_loss_notes
from erpclean_rules.checks.findings import Note
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.engine.decisions import Decisions
from erpclean_rules.engine.identity import digest
from erpclean_rules.engine.repair import Repaired
from erpclean_rules.engine.snapshots import row_values
from erpclean_rules.engine.stored_ids import MATCH_FIELDS, StoredIds
from erpclean_rules.tables.keys import hashes, joined_text
from erpclean_rules.tables.stored import TEXT, Mask, Positions
from erpclean_rules.tables.table import Table, text_series

words = Catalogue(__file__)

_STATUSES = pa.array(["new", "open", "returned"])
_HASHED_AT_ONCE = 10_000
_STATE = ["basis", "severity", "repair", "applied", "settled", "decision", "applied_value"]
# A model's figures and a row's number drift. They are brought up to date in place.
_DETAIL = ["key", "sheet_row", "proposed", "confidence", "cause", "priority", "evidence"]
_DETAIL += ["message_en", "message_zh", "suggestion", "row_values"]
_CHANGE = ["table", "column", "key", "sheet_row", "reason", "stored_values"]


@dataclass(frozen=True)
class Revision:
    """How one table of the log is to change."""

    added: pd.DataFrame
    # Ids whose present state ends with this run, and ids whose present row `added` replaces.
    closed: Sequence[str]
    replaced: Sequence[str] = ()


@dataclass(frozen=True)
class Reconciled:
    run_id: int
    ledger: pd.DataFrame
    fixed: int
    findings: Revision
    changes: Revision
    notes: Sequence[Note]


class History:
    """An audit log as the last run left it. Without a connection, an empty one."""

    def __init__(self, connection: sa.Connection | None = None) -> None:
        self.connection = connection

    @cached_property
    def last_run(self) -> sa.Row[int, str] | None:
        query = sa.select(tables.run.c.id, tables.run.c.name).order_by(tables.run.c.id.desc())
        return self.connection.execute(query.limit(1)).first() if self.connection else None

    @property
    def next_run(self) -> int:
        return self.last_run.id + 1 if self.last_run else 1

    @cached_property
    def published(self) -> dict[str, sa.Row[Any]]:
        rows = self.connection.execute(sa.select(tables.published)) if self.connection else ()
        return {row.table_name: row for row in rows}

    def row_counts(self, read: Collection[str], narrowed: bool) -> dict[str, int]:
        """As last published: of these tables and, in a whole run, of any that it first misses."""
        missed = not narrowed and self.published.keys() - set(read)
        since = self._last_whole_run() if missed else self.next_run
        return {n: r.row_count for n, r in self.published.items() if n in read or r.run_id >= since}

    def _last_whole_run(self) -> int:
        log, number = tables.run.c, self.next_run - 1
        while self.connection:
            config = self.connection.scalar(sa.select(log.config).where(log.id == number))
            if not config or not json.loads(config)["only"]:
                break
            number -= 1
        return number

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(read_frame(self.connection, standing_decisions()))

    def refuse_other_owner(self, name: str, where: object) -> None:
        if self.last_run and self.last_run.name != name:
            text = words("other-owner", where=where, owner=self.last_run.name, name=name)
            raise ErpcleanError(text)

    def refuse_shrinkage(self, rows: Mapping[str, int], allowed: bool) -> None:
        for name, now in rows.items():
            before = self.published[name].row_count if name in self.published else 0
            if not allowed and ((before and not now) or (before >= 100 and now <= before / 2)):
                raise ErpcleanError(words("shrank", table=name, before=before, now=now))

    def read_stored_ids(self) -> StoredIds:
        log = tables.finding.c
        names = ["id", "table", "sheet_row", "row_values", *MATCH_FIELDS]
        query = sa.select(*(log[tables.STORED_NAMES.get(name, name)] for name in names))
        query = query.where(is_present(tables.finding), log.status != FIXED)
        return StoredIds(read_frame(self.connection, query.where(log.sheet_row.is_not(None))))

    def reconcile(self, repaired: Repaired, published: Mapping[str, int]) -> Reconciled:
        run_id = self.next_run
        log = tables.finding.c
        known = sa.select(log.id, log.status, log.since_run, log.first_run)
        known = known.add_columns(log.basis, log.state, log.detail)
        before = read_frame(self.connection, known.where(is_present(tables.finding)))
        unfixed = _where(before, before["status"] != FIXED)
        found = _where(repaired.findings, repaired.findings["table"].isin(list(published)))
        source = {name: replace(table, patches={}) for name, table in repaired.tables.items()}
        found = mark_after_repair(found).assign(
            row_values=row_values(found, source), is_new=_places(found, unfixed) < 0
        )
        absent = self._whole_rows(unfixed["id"][_places(unfixed, found) < 0].tolist())
        absent, is_published = absent.assign(row=-1), absent["table"].isin(list(published))
        decided_ids = self.decisions.standing["id"]
        read_counts = partial(self._read_previous_counts, table_names=list(source))
        result = recheck_findings(absent[is_published], found, repaired, decided_ids, read_counts)
        unknown_ids = result.current["id"][_places(result.current, before) < 0]
        withdrawn = self._read_withdrawn(unknown_ids.tolist() if self.last_run else [])
        now, revision = _follow(result.current, pd.concat([before, withdrawn]), run_id)
        rechecked, absent_revision = _revise_absent(
            absent.loc[result.statuses.index], result.statuses, self.decisions.standing, run_id
        )
        findings = Revision(
            pd.concat([revision.added, absent_revision.added]),
            [*revision.closed, *absent_revision.closed],
            [*revision.replaced, *absent_revision.replaced],
        )
        # The findings of a table that the run left out get their status when they are read.
        pending = pd.concat([absent[~is_published], rechecked[result.statuses == NOT_RECHECKED]])
        ledger = ranked(pd.concat([now, pending.assign(status=NOT_RECHECKED)]))
        ledger["lapsed"] = self._lapsed(before, ledger)
        changes = self._follow_changes(repaired.changes, list(published), run_id)
        previous_counts = {name: row.row_count for name, row in self.published.items()}
        notes = create_row_loss_notes(previous_counts, published, result.unconfirmed_counts)
        notes += _describe_orphaned_decisions(absent[is_published], decided_ids, source)
        fixed_count = int((result.statuses == FIXED).sum())
        return Reconciled(run_id, ledger, fixed_count, findings, changes, notes)

    def _read_withdrawn(self, ids: Sequence[str]) -> pd.DataFrame:
        """Return those of `ids`, which have no present state, that an earlier run reported."""
        log = tables.finding.c
        query = sa.select(log.id, log.first_run)
        frames = [read_frame(self.connection, query.where(log.id.in_(b))) for b in in_batches(ids)]
        withdrawn = pd.concat([read_frame(None, query), *frames]).sort_values("first_run")
        return withdrawn.drop_duplicates("id").assign(status=WITHDRAWN)

    def _read_previous_counts(self, findings: pd.DataFrame, table_names: list[str]) -> pd.DataFrame:
        """Return each table's row count as of the run that last saw each of `findings`."""
        last_published = findings["table"].map({n: r.run_id for n, r in self.published.items()})
        is_pending = findings["status"] == NOT_RECHECKED
        run_ids = last_published.mask(is_pending, findings["since_run"] - 1).fillna(0).astype(int)
        # Pruning keeps `erpclean_table`, which has the latest count of each table.
        queries = [
            sa.select(log.c.run_id, log.c.table_name, log.c.row_count)
            for log in (tables.published, tables.run_table)
        ]
        needs_history = run_ids.min() < self.next_run - 1
        counts = pd.concat(read_frame(self.connection, q) for q in queries[: 1 + needs_history])
        counts = counts.drop_duplicates().pivot(index="run_id", columns="table", values="row_count")
        counts = counts.astype(float).ffill().set_axis(counts.index.astype(int))
        counts = counts.reindex(columns=table_names).reindex(run_ids, method="ffill")
        return counts.set_axis(findings.index)

    def _lapsed(self, before: pd.DataFrame, ledger: pd.DataFrame) -> pd.Series[bool]:
        """Settled by a person until tonight, when the values that it rested on changed."""
        standing = self.decisions.standing
        if standing.empty:
            return pd.Series(False, ledger.index)
        settling = standing.loc[standing["action"].isin(["accept", "approve", "correct"])]
        held = before.loc[before["id"].isin(settling["id"])].merge(settling[["id", "basis"]])
        lapsed = ledger["id"].isin(held["id"]) & ledger["decision"].isna()
        return lapsed & ~ledger["state"].isin(held["state"])

    def _whole_rows(self, ids: Sequence[str]) -> pd.DataFrame:
        present = sa.select(tables.finding).where(is_present(tables.finding))
        parts = [present.where(tables.finding.c.id.in_(some)) for some in in_batches(ids)]
        frames = [read_frame(self.connection, part) for part in parts]
        return pd.concat(frames, ignore_index=True) if frames else read_frame(None, present)

    def _follow_changes(self, made: pd.DataFrame, published: list[str], run_id: int) -> Revision:
        log = tables.change.c
        known = sa.select(log.finding_id, log.table_name, log.state).where(log.until_run.is_(None))
        before = read_frame(self.connection, known)
        before = before[before["table"].isin(published)]
        now = made[made["table"].isin(published)].rename(columns={"id": "finding_id"})
        now = now.assign(
            state=digest(now, ["finding_id", *_CHANGE]),
            new_value=now["new_value"].where(now["new_value"] != ""),
            since_run=run_id,
            until_run=None,
        )
        closed = before["finding_id"][_places(before, now, "state") < 0]
        return Revision(_where(now, _places(now, before, "state") < 0), closed.tolist())


def _follow(
    found: pd.DataFrame, before: pd.DataFrame, run_id: int
) -> tuple[pd.DataFrame, Revision]:
    """Give each finding its status, and pick those whose stored row no longer describes it."""
    now = found.assign(
        priority=priorities(found),
        applied_value=found["proposed"].where(found["applied"]),
        until_run=None,
    ).reset_index(drop=True)
    now = now.assign(state=digest(now, _STATE), detail=_drift(now))
    old = before.reset_index(drop=True).reindex(_places(now, before)).reset_index(drop=True)
    has_ended = old["status"].isin([FIXED, WITHDRAWN])
    seen = old["status"].notna().to_numpy(int) + has_ended.to_numpy(int)
    decided = now["decision"].isin(["accepted", "approved"])
    now["status"] = now["decision"].where(decided, text_series(_STATUSES.take(seen)))
    now["first_run"] = old["first_run"].fillna(run_id)
    same = (now["state"] == old["state"]) & ~has_ended & (old["status"] != NOT_RECHECKED)
    drifted = same & (now["detail"] != old["detail"])
    now["since_run"] = old["since_run"].where(same, run_id)
    added = _where(now.assign(status=old["status"].where(same, now["status"])), ~same | drifted)
    closed = now["id"][~same & old["status"].notna()]
    return now, Revision(added, closed.tolist(), now["id"][drifted].tolist())


def _revise_absent(
    absent: pd.DataFrame, statuses: pd.Series[str], decisions: pd.DataFrame, run_id: int
) -> tuple[pd.DataFrame, Revision]:
    """Return `absent` with `statuses` and the active `decisions` applied, and its revision."""
    acceptances = decisions[decisions["action"] == "accept"]
    is_accepted = (absent["id"] + absent["basis"]).isin(acceptances["id"] + acceptances["basis"])
    is_decision_changed = is_accepted != (absent["decision"] == "accepted")
    is_status_changed = absent["status"] != statuses
    # The table was published again without the finding, and so without its change.
    is_reverted = absent["applied"] & is_status_changed & (statuses == NOT_RECHECKED)
    is_still_settled = absent["settled"] & ~is_decision_changed & ~is_reverted
    revised = absent.assign(
        status=statuses,
        applied=absent["applied"] & ~is_reverted,
        proposed=absent["proposed"].mask(is_reverted, absent["suggestion"]),
        # A new decision keeps `since_run`, which tells which run last saw the finding.
        since_run=absent["since_run"].mask(is_status_changed, run_id),
        decision=absent["decision"].mask(is_decision_changed).mask(is_accepted, "accepted"),
        settled=is_still_settled | is_accepted | (statuses == FIXED),
    )
    return revised, Revision(
        revised[(is_status_changed | is_decision_changed) & (statuses != WITHDRAWN)],
        absent["id"][is_status_changed].tolist(),
        absent["id"][is_decision_changed & ~is_status_changed].tolist(),
    )


def _describe_orphaned_decisions(
    absent: pd.DataFrame, decided_ids: pd.Series[str], source: Mapping[str, Table]
) -> list[Note]:
    """Return a note for each column that has decisions in force, and that `source` has lost."""
    counts = absent[absent["id"].isin(decided_ids)].value_counts(["table", "column"]).reset_index()
    return [
        Note(table_name, words("decisions-orphaned", column=column_name, count=count))
        for table_name, column_name, count in counts.itertuples(index=False)
        if column_name not in source[table_name].columns
    ]


def _where(frame: pd.DataFrame, chosen: pd.Series[bool] | Mask) -> pd.DataFrame:
    """pandas would copy every message even to keep them all."""
    return frame if chosen.all() else frame[chosen]


def _places(rows: pd.DataFrame, among: pd.DataFrame, name: str = "id") -> Positions:
    """Where each row's hash is among the others', or -1."""
    wanted, known = (pd.Index(hash_numbers(frame[name])) for frame in (rows, among))
    return np.asarray(known.get_indexer(wanted), np.int64)


def _drift(findings: pd.DataFrame) -> pd.Series[str]:
    """Far quicker than `digest`. Should an upgrade change it, the details are written once more."""
    details = pa.Table.from_pandas(findings[_DETAIL], preserve_index=False, nthreads=1)
    parts = [np.empty(0, np.uint64)]
    for some in details.to_batches(_HASHED_AT_ONCE):
        parts.append(hashes(joined_text([c.cast(TEXT).fill_null("\0") for c in some.columns])))
    digits = pa.py_buffer(binascii.hexlify(np.concatenate(parts).tobytes()))
    text = pa.Array.from_buffers(pa.binary(16), len(findings), [None, digits])
    return text_series(text, findings.index)
