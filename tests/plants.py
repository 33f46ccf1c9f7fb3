"""Small plants, written as text.

A table is named after its role, and a column after its field; any other column stays unmapped. A
row that starts with ! should get an error, and one with ? a warning. `=> 5` after it is the
suggested value, and `==> 5` the derived one. A ␣ is a blank, and # starts a remark.
"""

import re

import pandas as pd

import erpclean
from erpclean_rules.config.roles import roles

TODAY = "2026-06-30"
_ROW = re.compile(r"([!?]?)\s*(.*?)\s*(?:(=?=>)\s*(\S+))?\s*(?:#\s.*)?")


def parse(text):
    """The table, with a key `n` that counts from 1, and the findings that its marks ask for."""
    header, *lines = (line.strip() for line in text.strip().splitlines())
    names, rows, marks = [name.strip() for name in header.split(",")], [], []
    for number, line in enumerate(lines, 1):
        mark, cells, arrow, value = _ROW.fullmatch(line).groups()
        values = [cell.strip().replace("␣", " ") or None for cell in cells.split(",")]
        rows.append([str(number), *values, *[None] * (len(names) - len(values))])
        if mark:
            repair = {"=>": "suggested", "==>": "derived", None: "none"}[arrow]
            marks.append((number, "error" if mark == "!" else "warning", repair, value))
    return pd.DataFrame(rows, columns=["n", *names], dtype=object), marks


def configure(frames, tables=None, **settings):
    own = {}
    for name, frame in frames.items():
        own[name] = {"key": "n"}
        if (role := name.rstrip("0123456789")) in roles():
            fields = {field: field for field in frame if field in roles()[role].fields}
            own[name] |= {"role": role, "fields": fields}
        own[name] |= (tables or {}).get(name, {})
    return {"discover": False, "as_of": TODAY, "tables": own} | settings


def judge(texts, tables=None, **settings):
    frames = {name: parse(text)[0] for name, text in texts.items()}
    return erpclean.check(frames, configure(frames, tables, **settings))


def listing(run, *fields, rule=None):
    """Sorted (table, row number, *fields); 0 stands for the whole table."""
    frame = run.findings.astype(object).where(run.findings.notna(), None)
    rows = [
        (row["table"], int(row["key"].get("n", 0)), *(row[field] for field in fields))
        for row in frame.to_dict("records")
        if rule in (None, row["rule"])
    ]
    return sorted(rows, key=lambda row: (row[:2], str(row)))


def skipped(run, rule):
    """The numbers of the rows that a rule did not check."""
    own = [skip for skip in run.not_checked if skip.scope.rule == rule and skip.rows is not None]
    return sorted({(skip.scope.table, int(row) + 1) for skip in own for row in skip.rows})
