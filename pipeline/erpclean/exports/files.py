"""Chooses the names of output files, and refuses those that would replace an input."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from erpclean.audit.reading import find_run, open_log, published_tables
from erpclean.config.locations import locate
from erpclean.config.model import Config
from erpclean.databases.names import fitting_names, short_hash
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|\.{2,}')


def refuse_inputs(paths: Iterable[Path], config: Config) -> None:
    """No output may replace the audit log, the configuration or a file of the source."""
    if not (existing := [path for path in paths if path.is_file()]):
        return
    with open_log(config.target_location) as connection:
        last = json.loads(find_run(connection).config)
        read = {table.origin["table"] for table in published_tables(connection).values()}
    source = locate(last["source"], config.folder).path
    files = [Path(file).resolve() for file in (source, config.file, last.get("file")) if file]
    for path in existing:
        whole = path.resolve()
        if whole == config.target_location.path:
            raise ErpcleanError(words("is-the-target", path=path))
        names = {whole.name, whole.stem, Path(whole.stem).stem}
        if whole in files or (source in whole.parents and names & read):
            raise ErpcleanError(words("is-an-input", path=path))


def file_names(names: Sequence[str]) -> list[str]:
    """Names that are safe and distinct on any system. One that had to change ends in a hash."""

    def safe(name: str) -> str:
        plain = _UNSAFE.sub("_", name)
        return name if plain == name else f"{plain}_{short_hash(name)}"

    return fitting_names([safe(name) for name in names], lambda name: len(name.encode()) <= 120)
