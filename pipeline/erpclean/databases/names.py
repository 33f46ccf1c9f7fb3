"""Names that the target can hold."""

import re
from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b

PREFIX = "clean_"
QUALITY = "_quality"


def fitting_names(
    wanted: Sequence[str], fits: Callable[[str], bool] | None, taken: Iterable[str] = ()
) -> list[str]:
    """Keep each name, unless it is too long or differs from another only in case.

    Such a name ends in a hash of itself, so that it is the same in every run.
    """
    used = {name.casefold() for name in taken}
    names = []
    for name in wanted:
        too_long = fits is not None and not fits(name)
        if too_long or not name.strip() or name != name.rstrip() or name.casefold() in used:
            suffix = "_" + short_hash(name)
            while fits is not None and not fits(name + suffix):
                name = name[:-1]
            name += suffix
        used.add(name.casefold())
        names.append(name)
    return names


def short_hash(name: str) -> str:
    return blake2b(name.encode(), digest_size=4).hexdigest()


def mentions(sql: str, name: str) -> bool:
    # A quoted identifier doubles the quote character inside it.
    pattern = re.sub('["`]', r"\g<0>{1,2}", re.escape(name))
    return re.search(rf"(?<!\w){pattern}(?!\w)", sql, re.IGNORECASE) is not None
