"""Approximate lookup of mistyped codes among the codes of a master table."""

import string
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.matching.near_codes import folded, near_matches
from erpclean_rules.tables.lookup import index_in
from erpclean_rules.tables.stored import TEXT, Mask, Positions, mask_of
lazy from erpclean_rules.matching.near_codes import LOOKALIKES

# Shorter codes differ by one character by coincidence.
MIN_CODE_LENGTH = 4
_PATTERN_TABLE = bytes.maketrans(
    (string.ascii_uppercase + string.ascii_lowercase + string.digits).encode()
    + bytes(range(128, 256)),
    b"A" * 26 + b"a" * 26 + b"9" * 10 + b"?" * 128,
)


class CodeIndex:
    """The distinct codes of a master table, with their normalised forms and patterns."""

    def __init__(self, codes: pa.Array) -> None:
        self._codes = codes.drop_null().unique()
        self._normalized_codes = normalize_codes(self._codes)
        self._patterns = get_code_patterns(self._codes).unique()

    def find_matches(self, unmatched_codes: pa.Array) -> tuple[pa.Array, Mask]:
        """Return the master code for each of `unmatched_codes`, or null, and a mask of guesses.

        A match is a guess unless the codes differ only in whitespace, case, width or zeros.
        """
        normalized = normalize_codes(unmatched_codes)
        is_candidate = pc.is_in(self._normalized_codes, normalized)
        candidates = self._codes.filter(is_candidate)
        matches = near_matches(unmatched_codes, candidates)
        indices = find_unique_indices(normalized, self._normalized_codes.filter(is_candidate))
        # A code whose pattern occurs in the master may be a valid code whose row is missing.
        has_known_pattern = mask_of(pc.is_in(get_code_patterns(unmatched_codes), self._patterns))
        is_guess = (indices >= 0) & mask_of(matches.is_null()) & ~has_known_pattern
        is_guess &= mask_of(pc.greater_equal(pc.utf8_length(unmatched_codes), MIN_CODE_LENGTH))
        return pc.coalesce(matches, candidates.take(pa.array(indices, mask=~is_guess))), is_guess


def get_code_patterns(codes: pa.Array) -> pa.Array:
    """Replace each letter with A or a, and each digit with 9."""
    return _translate_bytes(codes, _PATTERN_TABLE)


def normalize_codes(codes: pa.Array) -> pa.Array:
    """Remove case, width, separators and leading zeros, and map homoglyphs such as O to digits."""
    stripped = pc.replace_substring_regex(folded(codes), r"\.0+$|[\s\p{P}]", "")
    return pc.utf8_ltrim(_translate_bytes(stripped, _get_homoglyph_table()), "0")


def find_unique_indices(keys: pa.Array, values: pa.Array) -> Positions:
    """Return the index of each key in `values`, or -1 unless it occurs exactly once."""
    first, last = index_in(keys, values), len(values) - 1 - index_in(keys, values[::-1])
    return np.where(first == last, first, -1)


def _translate_bytes(codes: pa.Array, table: bytes) -> pa.Array:
    validity, offsets, data = codes.buffers()
    buffers = [validity, offsets, pa.py_buffer(data.to_pybytes().translate(table))]
    return pa.Array.from_buffers(TEXT, len(codes), buffers, offset=codes.offset)


@cache
def _get_homoglyph_table() -> bytes:
    letters, digits = "".join(LOOKALIKES).lower(), "".join(LOOKALIKES.values())
    return bytes.maketrans(letters.encode(), digits.encode())
