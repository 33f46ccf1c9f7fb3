"""The names of files and columns, and matching one that the configuration spells differently."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from erpclean.config.encodings import encoding_of
from erpclean.files.grid import Row
from erpclean_rules.tables.table import SHEET_ROW

_INVISIBLE = "\ufeff\u200b\0"


def file_name(path: Path) -> str:
    """As text, also where a zip file from Chinese Windows left its name in GB18030."""
    name = os.fsencode(path.name)
    escaped = re.search("[\ud800-\udfff]", path.name)
    return unicodedata.normalize(
        "NFC", name.decode(encoding_of(name), "replace") if escaped else path.name
    )


def folded(name: str) -> str:
    """Less its case, width, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The name itself if it is there, else those that differ only as `folded` allows."""
    near = [name for name in names if folded(name) == folded(wanted)]
    return [wanted] if wanted in near else near


def column_names(header: Row, wanted: Iterable[str] = ()) -> tuple[list[str], list[dict[str, str]]]:
    """A distinct name for each column, and the facts about each repeat that had to be renamed."""
    given = [(cell or "").strip().strip(_INVISIBLE).strip() for cell in header]
    names: list[str] = []
    renamed = []
    taken, seen = set(given), {"", SHEET_ROW}
    for number, name in enumerate(given, 1):
        new = name
        if name in seen:
            stem, count = (name, 2) if name else ("column", number)
            while (new := f"{stem}_{count}") in taken:
                count += 1
            renamed += [{"name": name, "new": new}] * bool(name)
        names.append(new)
        taken.add(new)
        seen.add(new)
    asked = set(wanted)
    for name in sorted(asked - taken):
        if len(near := matching(name, names)) == 1 and near[0] not in asked:
            names[names.index(near[0])] = name
    return names, renamed
