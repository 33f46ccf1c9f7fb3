"""Writes output files and directories that only their owner can access."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "files.messages.yaml")

_FILE_MODE, _DIRECTORY_MODE = 0o600, 0o700


def create_private_directory(path: Path) -> None:
    """Create `path` and its missing parents with mode 0700. Existing ones keep their modes."""
    path.mkdir(_DIRECTORY_MODE, parents=True, exist_ok=True, parent_mode=_DIRECTORY_MODE)


def create_private_file(path: Path) -> None:
    """Create `path` as an empty file with mode 0600. An existing file is not opened."""
    # Closing a descriptor would release the POSIX locks that this process holds on the file.
    if not path.exists():
        path.touch(_FILE_MODE)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a stream whose content then replaces `path`, with no access for others."""
    # A device, such as /dev/stdout, is written to and never replaced.
    device = path.exists() and not path.is_file()
    final = path if device else path.resolve()
    draft = final if device else final.with_name(f".{os.getpid()}-{final.name}")
    try:
        if not device:
            draft.unlink(missing_ok=True)
            create_private_file(draft)
        with draft.open("wb") as out:
            yield out
        if not device:
            # A mode that shares the file with its group alone was chosen by the user, and stays.
            if final.exists() and not (mode := final.stat().st_mode) & stat.S_IRWXO:
                draft.chmod(mode)
            draft.replace(final)
    except OSError as error:
        key = "locked" if isinstance(error, PermissionError) else "unwritable"
        raise ErpcleanError(words(key, path=path, reason=error.strerror)) from None
    finally:
        if not device and draft.exists():
            draft.unlink()
