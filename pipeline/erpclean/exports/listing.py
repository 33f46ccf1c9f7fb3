"""A run's findings as JSON or CSV, a slice at a time."""

from collections.abc import Sequence
from typing import IO

import pandas as pd
import pyarrow as pa

from erpclean.audit.ranking import ranking
from erpclean.audit.reading import Ledger
from erpclean.audit.runs import FINDING_FIELDS
from erpclean.audit.tables import STORED_NAMES
from erpclean.exports.csv_files import write_csv
from erpclean.storage.slices import in_advance
from erpclean_rules.engine.snapshots import json_objects, json_values
from erpclean_rules.tables.keys import prefixed
from erpclean_rules.tables.stored import TEXT, all_bytes, unchunked

_SLICE = 20_000


def listed_findings(
    ledger: Ledger, language: str, with_fixed: bool, also: Sequence[str] = ()
) -> pa.RecordBatch:
    """Ranked, with the Contract's fields and these."""
    names = [*FINDING_FIELDS, *also]
    in_log = STORED_NAMES | {"message": f"message_{language}"}
    frame = ledger.frame([in_log.get(name, name) for name in names], with_fixed)
    frame = frame.rename(columns={in_log["message"]: "message"})
    order = ranking(frame)

    def in_order(column: pd.Series) -> pa.Array:
        return unchunked(pa.array(column, from_pandas=True)).take(order)

    # Each column leaves the frame as it is copied, so that they are not all held twice.
    return pa.record_batch(list(in_advance(in_order, map(frame.pop, names))), names)


def _slices(findings: pa.RecordBatch) -> list[pa.RecordBatch]:
    return [findings.slice(start, _SLICE) for start in range(0, len(findings), _SLICE)]


def findings_as_csv(out: IO[bytes], findings: pa.RecordBatch) -> None:
    write_csv(out, FINDING_FIELDS, _slices(findings), lambda part: part.columns)


def findings_as_json(out: IO[bytes], findings: pa.RecordBatch) -> None:
    def lines(part: pa.RecordBatch) -> bytes:
        members = {
            name: values.cast(TEXT) if name in ("key", "applied") else json_values(values)
            for name, values in zip(FINDING_FIELDS, part.columns, strict=True)
        }
        return all_bytes(prefixed(",\n", json_objects(members)))

    parts = in_advance(lines, _slices(findings))
    out.write(b"[" + next(parts, b"").removeprefix(b","))
    out.writelines(parts)
    out.write(b"\n]\n" if len(findings) else b"]\n")


WRITERS = {"csv": findings_as_csv, "json": findings_as_json}
