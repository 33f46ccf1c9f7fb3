"""A master's codes, and the slips of the keyboard that part them from the rows that cite them."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from rapidfuzz.distance import OSA
lazy from rapidfuzz.process import cdist

from erpclean_rules.config.roles import roles
from erpclean_rules.core.caching import shared
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.matching.code_index import (
    MIN_CODE_LENGTH,
    CodeIndex,
    find_unique_indices,
    get_code_patterns,
    normalize_codes,
)
from erpclean_rules.matching.near_codes import visible
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.lookup import Lookup, arrow, index_in
from erpclean_rules.tables.stored import TEXT, Mask, Positions, mask_of
from erpclean_rules.tables.table import text_series

# A shape that more of a master's codes have than this, or than this share, is no slip.
_RARE, _RARE_SHARE = 2, 0.02
_MOST_PAIRS = 10_000_000


class Master:
    """The rows of a role that others refer to. Rules see a mistyped code as it was meant.

    `cited` gives the codes of every field that refers to the role.
    """

    def __init__(self, rows: Records, cited: Callable[[], Iterable[pa.Array]] | None) -> None:
        self.rows = rows
        self.field = roles()[rows.role].needs[0] if rows.views else "item"
        # For each row, how many others cite it by another spelling than its own.
        self.cited_otherwise = np.zeros(len(rows), dtype=np.int64)
        if cited and len(rows) and not rows.partial and self._is_text:
            self._mend(cited)

    @property
    def _is_text(self) -> bool:
        return any(view.column(self.field).kind is Kind.TEXT for view in self.rows.views)

    def _mend(self, cited: Callable[[], Iterable[pa.Array]]) -> None:
        """A code is the mistyped one if no row cites it or its shape, but rows cite a near one."""
        written = arrow(self.rows.written(self.field))
        shapes = get_code_patterns(written)
        ids = shapes.dictionary_encode(null_encoding="encode").indices.to_numpy()
        rare = np.bincount(ids)[ids] <= max(_RARE, _RARE_SHARE * len(ids))
        if not rare.any():
            return
        citing = pa.table({"code": pa.chunked_array(list(cited()), TEXT).drop_null()})
        counts = citing.group_by("code").aggregate([([], "count_all")])
        codes = arrow(counts["code"])
        at = index_in(codes, written)
        in_use = np.bincount(ids[at[at >= 0]], minlength=ids.max() + 1)[ids]
        odd = written.filter(rare & (in_use == 0)).drop_null().unique()
        missing = codes.filter(at < 0)
        if not len(odd) or not len(missing):
            return
        usual = mask_of(pc.is_in(get_code_patterns(missing), shapes.filter(in_use > 1).unique()))
        cleaned = index_in(visible(odd), missing)
        usual[cleaned[cleaned >= 0]] = True
        missing = missing.filter(usual)
        meant = _pairs(odd, missing)
        meant = missing.take(pa.array(meant, mask=meant < 0)).take(pc.index_in(written, odd))
        times = counts["count_all"].take(pc.index_in(meant, codes)).fill_null(0)
        self.cited_otherwise = times.to_numpy()
        self.rows.supply(self.field, text_series(pc.coalesce(meant, written)))

    @shared
    def lookup(self) -> Lookup:
        return Lookup(arrow(self.rows.code(self.field)))

    @shared
    def _code_index(self) -> CodeIndex:
        return CodeIndex(arrow(self.rows.code(self.field)))

    def meant(self, strays: pa.Array) -> tuple[pa.Array, Mask]:
        """The master's code for each that it lacks, if any; and whether that is only a guess."""
        return self._code_index.find_matches(strays)


def _pairs(odd: pa.Array, missing: pa.Array) -> Positions:
    """For each odd code, the one missing code that is a slip from it and from no other; or -1."""
    ours, theirs = normalize_codes(odd), normalize_codes(missing)
    found = find_unique_indices(ours, theirs)
    if (found < 0).any() and 0 < len(odd) * len(missing) <= _MOST_PAIRS:
        typed, cited = odd.to_pylist(), missing.to_pylist()
        near = cdist(typed, cited, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8) <= 1
        for number in np.flatnonzero((found < 0) & (near.sum(axis=1) == 1)):
            other = int(near[number].argmax())
            if _is_keystroke(typed[number], cited[other]):
                found[number] = other
    return np.where(np.bincount(found + 1)[found + 1] == 1, found, -1)


def _is_keystroke(typed: str, meant: str) -> bool:
    # A letter at the end marks a revision, and so another item.
    revision = typed[:-1] == meant and typed[-1].isalpha()
    return len(meant) >= MIN_CODE_LENGTH and not revision
