"""Numbers written as text."""

import re
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.tables.kinds import Mark, Spelling
from erpclean_rules.tables.stored import TEXT, all_bytes, byte_view, matches, text_scalar

_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
_CANONICAL = r"^(0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9])$"
# Between thousands, whatever the decimal mark: three kinds of space, and the Swiss apostrophe.
_GAPS = " \u00a0\u202f'’"


class Parsed(NamedTuple):
    # Each number as a program writes it, digit for digit; null where the text is no number.
    plain: pa.Array
    floats: pa.Array


def parse_numbers(text: pa.Array, spelling: Spelling) -> Parsed:
    if bare := parse_bare(text, spelling.decimal):
        return bare
    text = pc.utf8_trim_whitespace(text)
    plain = _plain_or_null(text, spelling.decimal)
    if spelling.saved and plain.null_count > text.null_count:
        rest = pc.and_(plain.is_null(), text.is_valid())
        plain = pc.replace_with_mask(plain, rest, _undressed(text.filter(rest), spelling))
    return Parsed(plain, plain.cast(pa.float64()))


def parse_bare(text: pa.Array, mark: Mark) -> Parsed | None:
    """The quick way, open where every cell is a number of digits, a minus and this mark."""
    others = b"0123456789-" + mark.encode()
    if all_bytes(text[:100]).translate(None, others) or all_bytes(text).translate(None, others):
        return None
    plain = text if mark == "." else pc.replace_substring(text, ",", ".")
    try:
        # A cast that fails is slow, so a few cells go first.
        plain[:100].cast(pa.float64())
        return Parsed(plain, plain.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _plain_or_null(text: pa.Array, mark: Mark) -> pa.Array:
    if mark == ",":
        # The point is spoilt, so that 1.234 is not taken for a fraction.
        text = pc.replace_substring(pc.replace_substring(text, ".", "?"), ",", ".")
    return pc.if_else(pc.match_substring_regex(text, _NUMBER), text, text_scalar(None))


def _undressed(text: pa.Array, spelling: Spelling) -> pa.Array:
    """Numbers less what a spreadsheet's format adds: a symbol, a sign's place, and thousands."""
    percent = spelling.symbol == "%" and pc.ends_with(text, "%")
    if spelling.symbol:
        symbol = f"[{_GAPS}]?{re.escape(spelling.symbol)}[{_GAPS}]?"
        text = pc.replace_substring_regex(text, rf"^([-(]?){symbol}|{symbol}(\)?)$", r"\1\2")
    text = pc.replace_substring_regex(text, r"^(?:−(.+)|(.+?) ?-|\((.+)\))$", r"-\1\2\3")
    mark, gap = spelling.decimal, f"[{_GAPS}{',' if spelling.decimal == '.' else '.'}]"
    grouped = pc.match_substring_regex(text, rf"^[+-]?[1-9]\d?\d?({gap}\d{{3}})+([{mark}]\d*)?$")
    text = pc.if_else(grouped, pc.replace_substring_regex(text, gap, ""), text)
    plain = _plain_or_null(text, mark)
    if percent is False:
        return plain
    hundredths = pc.binary_join_element_wise(plain, text_scalar("e-2"), text_scalar(""))
    return _plain_or_null(pc.if_else(percent, hundredths, plain), ".")


def canonical_numbers(plain: pa.Array) -> pa.Array:
    """Plain numbers with no exponent, plus sign, or leading or trailing zeros."""
    if not all_bytes(plain).translate(None, b"0123456789") and not zero_padded(plain):
        return plain
    plain = pc.if_else(
        pc.match_substring_regex(plain, r"^-?\d+\.\d*$"),
        pc.utf8_rtrim(pc.utf8_rtrim(plain, "0"), "."),
        plain,
    )
    odd = pc.invert(pc.match_substring_regex(plain, _CANONICAL)).fill_null(False)
    distinct = plain.filter(odd).dictionary_encode()
    mended = pa.array([canonical_number(text) for text in distinct.dictionary.to_pylist()], TEXT)
    return pc.replace_with_mask(plain, odd, mended.take(distinct.indices))


def are_canonical_floats(text: pa.Array) -> bool:
    """Of floats as Arrow writes them, only an exponent, a word or -0 needs more work."""
    return not (
        all_bytes(text).translate(None, b"0123456789.-") or pc.any(pc.equal(text, "-0")).as_py()
    )


def zero_padded(text: pa.Array) -> int:
    """How many cells begin as 007 does."""
    data, edges = byte_view(text)
    long = np.flatnonzero(np.diff(edges) > 1)
    return int(matches(text.take(long[data[edges[long]] == ord("0")]), r"^0\d").sum())


def canonical_number(number: str | int | float | Decimal) -> str:
    text = format(Decimal(str(number)), "f")
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def spelled_number(canonical: str, spelling: Spelling) -> str:
    """With the column's decimal mark and symbol. Text that is no number stays as it is."""
    if not re.match(_NUMBER, canonical):
        return canonical
    if spelling.symbol == "%":
        canonical = canonical_number(Decimal(canonical).scaleb(2))
    text = canonical.replace(".", spelling.decimal)
    leads = spelling.example.lstrip("-(").startswith(spelling.symbol)
    return spelling.symbol + text if leads else text + spelling.symbol
