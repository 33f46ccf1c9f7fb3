"""Codes that differ only in how they were typed or exported."""

import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.tables.stored import TEXT, is_plain, matches

INVISIBLE = r"[\p{Cc}\p{Cf}]"


def trimmed(codes: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(codes)


def visible(codes: pa.Array) -> pa.Array:
    return trimmed(pc.replace_substring_regex(codes, INVISIBLE, ""))


def folded(text: pa.Array) -> pa.Array:
    """For matching only: NFKC makes M² into M2, so this is never what gets stored."""
    if is_plain(text):
        return pc.ascii_lower(text)
    return pc.utf8_lower(visible(pc.utf8_normalize(text, "NFKC")))


def _unpadded(codes: pa.Array) -> pa.Array:
    codes = folded(codes)
    if not matches(codes, r"^\d").any():
        return codes
    return pc.replace_substring_regex(codes, r"^0*(\d+)(\.0+)?$", r"\1")


def near_matches(codes: pa.Array, known: pa.Array) -> pa.Array:
    """For each code, the one known code that it equals but for blanks, case, width or zeros."""
    if not len(codes) or not len(known):
        return pa.nulls(len(codes), TEXT)
    wanted, plain = _unpadded(codes), _unpadded(known)
    alike = pc.is_in(plain, wanted.drop_null())
    known, plain = known.filter(alike), plain.filter(alike)
    counts = pc.value_counts(plain)
    alone = counts.field("values").filter(pc.equal(counts.field("counts"), 1))
    loosely = pc.index_in(alone.take(pc.index_in(wanted, alone)), plain, skip_nulls=True)
    return known.take(pc.coalesce(pc.index_in(trimmed(codes), known, skip_nulls=True), loosely))


# The letters that are typed for digits, the likelier last.
LOOKALIKES = {"o": "0", "O": "0", "l": "1", "I": "1", "S": "5", "B": "8", "Z": "2"}
