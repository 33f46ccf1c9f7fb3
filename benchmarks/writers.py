"""The obvious script that writes a query's rows to a file. It imports no more than it needs."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd


def write_query(folder, query, path):
    with closing(sqlite3.connect(Path(folder, "erpclean.db"))) as connection:
        frame = pd.read_sql(query, connection)
    if path.endswith("json"):
        frame.to_json(path, orient="records")
    elif path.endswith("xlsx"):
        frame.to_excel(path, index=False, engine="xlsxwriter")
    elif path.endswith("parquet"):
        frame.to_parquet(path, index=False)
    else:
        frame.to_csv(path, index=False)
