"""A run's private folder. The next run clears one whose own run has died."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import filelock

from erpclean.config.model import Config
from erpclean.output.files import create_private_directory
from erpclean.storage.slices import SliceStore
from erpclean.storage.termination import clean_up_on_termination

_PREFIX = "erpclean-work-"
_LOCK, _MARK = "run.lock", "run.started"


@contextmanager
def workspace(config: Config) -> Iterator[SliceStore]:
    chosen = config.work_folder and config.folder / Path(config.work_folder).expanduser()
    parent = Path(chosen or tempfile.gettempdir())
    create_private_directory(parent)
    for left in parent.glob(f"{_PREFIX}*/{_MARK}"):
        _clear_if_dead(left.parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        with clean_up_on_termination(partial(_discard, folder)), filelock.FileLock(folder / _LOCK):
            # Only now, or another run could take the lock first and think this one dead.
            (folder / _MARK).touch()
            yield SliceStore(folder, config.slice_rows, config.slice_memory)
    finally:
        _remove(folder)


def _discard(directory: Path) -> None:
    """Remove `directory` while threads still use it. Once it is renamed, they can add no file."""
    with suppress(OSError):
        directory = directory.rename(f"{directory}-ended")
    _remove(directory)


def _clear_if_dead(folder: Path) -> None:
    # A lock that is held raises a kind of OSError too.
    with suppress(OSError):
        ours = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
        if ours and not folder.is_symlink():
            with filelock.FileLock(folder / _LOCK, timeout=0):
                pass
            _remove(folder)


def _remove(folder: Path) -> None:
    """Windows keeps a file that is still mapped. The mark then stays too, for the next run."""
    for path in set(folder.glob("*")) - {folder / _LOCK, folder / _MARK}:
        with suppress(OSError):
            path.unlink()
    if not any(path.suffix in (".arrow", ".db") for path in folder.glob("*")):
        shutil.rmtree(folder, ignore_errors=True)
