"""Records what runs write, so that a refactoring can be shown to change nothing.

    python -m benchmarks.recording OUTPUT_DIRECTORY [SOURCE...]

Runs the demo in both languages and each SOURCE (a database URL or a path), and writes every table
of each target as sorted text. Record before and after a change, on one day, and `diff -r` the two.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.harness import erpclean

# These columns differ between two runs of the same code.
VOLATILE_COLUMNS = {"started_at", "finished_at", "read_at", "timings", "config", "versions"}


def dump_target(target_path: Path, output_directory: Path) -> None:
    """Write one file for each table of the SQLite database `target_path`."""
    output_directory.mkdir(parents=True)
    with closing(sqlite3.connect(target_path)) as connection:
        connection.row_factory = sqlite3.Row
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        for (name,) in tables.fetchall():
            volatile = VOLATILE_COLUMNS if name.startswith("erpclean_") else set()
            rows = map(dict, connection.execute(f'SELECT * FROM "{name}"'))
            lines = (f"{[row[key] for key in row if key not in volatile]}\n" for row in rows)
            (output_directory / f"{name}.txt").write_text("".join(sorted(lines)), "utf-8")


def record_runs(output_directory: Path, sources: list[str]) -> None:
    """Record the two demos and each of `sources` in a subdirectory of `output_directory`."""
    commands = {f"demo-{language}": ["demo", "--language", language] for language in ("en", "zh")}
    for index, source in enumerate(sources):
        location = Path(source).absolute() if "://" not in source else source
        commands[f"source-{index}"] = ["run", location]
    for name, arguments in commands.items():
        with tempfile.TemporaryDirectory() as work_directory:
            erpclean(*arguments, cwd=Path(work_directory))
            [target_path] = Path(work_directory).rglob("erpclean.db")
            dump_target(target_path, output_directory / name)


if __name__ == "__main__":
    record_runs(Path(sys.argv[1]), sys.argv[2:])
