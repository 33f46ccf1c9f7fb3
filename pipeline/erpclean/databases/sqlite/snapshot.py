"""One moment's copy of a SQLite file that others may be writing."""

import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from erpclean.databases.timeouts import is_lock_timeout
from erpclean.storage.slices import SliceStore

# Below this, starting a process takes longer than it saves.
_LARGE_BYTES = 32 * 2**20
# Python handles no signal during one of SQLite's waits for a lock.
_MAX_BUSY_SECONDS = 0.5
# The source is open read-only, so these errors come from a temporary file.
WRITE_ERROR_NAMES = {
    "SQLITE_FULL",
    "SQLITE_IOERR_WRITE",
    "SQLITE_IOERR_TRUNCATE",
    "SQLITE_CANTOPEN",
}


def file_uri(path: Path) -> str:
    """SQLite takes a Windows share's server only as part of the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def take_copy(path: Path, store: SliceStore, timeout_seconds: float) -> Path:
    """Copy the database at `path` into the work directory, and return the copy's path."""
    to = store.new_file(".db")
    uri, busy_seconds = f"{file_uri(path)}?mode=ro", min(timeout_seconds, _MAX_BUSY_SECONDS)
    with closing(sqlite3.connect(uri, uri=True, timeout=busy_seconds)) as live:
        _acquire_read_lock(live, timeout_seconds)
        # Without a write-ahead log, the file is all there is, and no one can change it now.
        whole = live.execute("PRAGMA journal_mode").fetchall() != [("wal",)]
        if whole and path.stat().st_size >= _LARGE_BYTES and _copied_by_system(path, to):
            return to
        to.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(to)) as copy:
                copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                live.backup(copy)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname in WRITE_ERROR_NAMES:
                raise store.create_write_error(error) from None
            raise
    return to


def _acquire_read_lock(connection: sqlite3.Connection, timeout_seconds: float) -> None:
    """Wait at most `timeout_seconds` for a writer. `backup` alone would wait without limit."""
    deadline = time.monotonic() + timeout_seconds
    connection.execute("BEGIN")
    while True:
        try:
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
            return
        except sqlite3.OperationalError as error:
            if not is_lock_timeout(error) or time.monotonic() >= deadline:
                raise


def _copied_by_system(path: Path, to: Path) -> bool:
    """Three times as fast as `backup`. It fails on Windows while a writer is waiting.

    In a process of its own, since closing a file drops every lock that a process has on it.
    """
    code = "import shutil, sys; shutil.copyfile(*sys.argv[1:])"
    line = [sys.executable, "-I", "-S", "-c", code, str(path), str(to)]
    return subprocess.run(line, capture_output=True, check=False).returncode == 0
