"""Cells as the source holds them.

A stored column is int64, float64, text, bytes or MIXED. Decimals, dates and all other types travel
as their exact text, so an unchanged cell never passes through a float or a parser.
"""

import json
import math
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

Mask = npt.NDArray[np.bool_]
Positions = npt.NDArray[np.int64]

TEXT = pa.large_string()
BYTES = pa.large_binary()
NATIVE = frozenset({pa.int64(), pa.float64()})
# SQLite lets each cell of a column have a type of its own.
MIXED = pa.struct({"integer": pa.int64(), "real": pa.float64(), "text": TEXT, "blob": BYTES})
_TYPES = {int: pa.int64(), float: pa.float64(), str: TEXT, bytes: BYTES}


def from_python(values: Sequence[object]) -> pa.Array:
    """Store what a driver or a DataFrame gave, without changing any value."""
    types = set(map(type, values)) - {type(None)}
    if len(types) <= 1 and types <= _TYPES.keys():
        try:
            return pa.array(values, _TYPES[types.pop()] if types else TEXT)
        except OverflowError:
            return pa.array([None if value is None else str(value) for value in values], TEXT)
    plain = [_plain(value) for value in values]
    if len(set(map(type, plain)) - {type(None)}) == 1:
        return from_python(plain)
    parts = [pa.array([v if type(v) is t else None for v in plain], a) for t, a in _TYPES.items()]
    return pa.StructArray.from_arrays(parts, fields=list(MIXED))


def _plain(value: Any) -> int | float | str | bytes | None:
    match value:
        case None:
            return None
        case int() | np.integer() | np.bool_():
            return int(value) if -(2**63) <= int(value) < 2**63 else str(value)
        case float() | np.floating():
            return float(value)
        case bytes() | bytearray() | memoryview():
            return bytes(value)
        case Decimal():
            return format(value, "f")
        case datetime():
            return value.isoformat(" ")
        case date() | time():
            return value.isoformat()
        case dict() | list():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def from_arrow(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Bring an array of any Arrow type to one of the stored types."""
    array = unchunked(values)
    kind = array.type
    if pa.types.is_dictionary(kind):
        return from_arrow(array.dictionary_decode())
    if kind in (pa.int64(), pa.float64(), TEXT, BYTES, MIXED):
        return array
    if pa.types.is_boolean(kind) or (pa.types.is_integer(kind) and kind != pa.uint64()):
        return array.cast(pa.int64())
    if pa.types.is_floating(kind):
        # Through text, so that a float32 0.1 stays 0.1.
        return array.cast(TEXT).cast(pa.float64())
    if pa.types.is_timestamp(kind) and kind.tz:
        # Writing a zone needs a database of zones, which Arrow lacks on Windows.
        in_utc = array.cast(pa.timestamp(kind.unit)).cast(TEXT)
        return pc.binary_join_element_wise(in_utc, text_scalar("Z"), text_scalar(""))
    if kind in (pa.binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind):
        return array.cast(BYTES)
    if isinstance(kind, pa.BaseExtensionType):
        # Such as a UUID, whose bytes are no text.
        return from_python(array.to_pylist())
    if pa.types.is_nested(kind) or pa.types.is_duration(kind) or pa.types.is_decimal(kind):
        return from_python(array.to_pylist())
    return array.cast(TEXT)


def unchunked(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(values, pa.ChunkedArray):
        return values
    # Combining copies even a single chunk.
    return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()


def to_python(array: pa.Array) -> list[Any]:
    if array.type != MIXED:
        return list(array.to_pylist())
    parts = zip(*(part.to_pylist() for part in array.flatten()), strict=True)
    return [next((value for value in cell if value is not None), None) for cell in parts]


def as_text(array: pa.Array) -> pa.Array:
    """Each cell as text: floats in their shortest exact form, bytes as hex."""
    if array.type == TEXT:
        return array
    if array.type == MIXED:
        return pc.coalesce(*(as_text(part) for part in array.flatten()))
    if array.type == BYTES:
        return pa.array([v if v is None else v.hex() for v in array.to_pylist()], TEXT)
    return array.cast(TEXT)


def joined(arrays: Sequence[pa.Array]) -> pa.Array:
    """Join one column's slices, which need not be stored alike."""
    if len(arrays) == 1:
        return arrays[0]
    types = {array.type for array in arrays if array.null_count < len(array)} or {arrays[0].type}
    common = types.pop() if len(types) == 1 else MIXED
    return pa.concat_arrays([widened(array, common) for array in arrays])


def widened(array: pa.Array, to: pa.DataType) -> pa.Array:
    """The same cells as MIXED or, if they are all null, as any type."""
    if array.type == to:
        return array
    if to != MIXED:
        return pa.nulls(len(array), to)
    array = as_text(array) if pa.types.is_timestamp(array.type) else array
    parts = [array if f.type == array.type else pa.nulls(len(array), f.type) for f in MIXED]
    return pa.StructArray.from_arrays(parts, fields=list(MIXED))


def replaced(array: pa.Array, positions: Positions, values: pa.Array) -> pa.Array:
    order = np.arange(len(array))
    order[positions] = len(array) + np.arange(len(positions))
    return joined([array, values]).take(order)


def number_from(text: str) -> int | float | str:
    """A new value for a column of numbers, or the text itself where no number holds it exactly."""
    for convert in (int, float):
        try:
            number = convert(text)
        except ValueError:
            continue
        if abs(number) < 2**63 and math.isfinite(number) and Decimal(repr(number)) == Decimal(text):
            return number
    return text


def mask_of(flags: pa.Array) -> Mask:
    """An Arrow boolean array as a NumPy mask, in which null is false."""
    flags = flags.fill_null(False) if flags.null_count else flags
    flags = unchunked(flags)
    if not len(flags):
        return np.zeros(0, dtype=bool)
    # Ten times as fast as `to_numpy`, which goes bit by bit.
    skipped, bit = divmod(flags.offset, 8)
    bits = np.frombuffer(flags.buffers()[1], np.uint8)[skipped:]
    return np.unpackbits(bits, count=bit + len(flags), bitorder="little")[bit:].view(bool)


def matches(text: pa.Array, pattern: str) -> Mask:
    return mask_of(pc.match_substring_regex(text, pattern))


def _buffers(text: pa.Array) -> tuple[npt.NDArray[np.uint8], Positions]:
    _, offsets, data = (text if text.type == TEXT else text.cast(TEXT)).buffers()
    if not len(text) or data is None:
        return np.zeros(0, np.uint8), np.zeros(len(text) + 1, np.int64)
    edges = np.frombuffer(offsets, np.int64, len(text) + 1, text.offset * 8)
    return np.frombuffer(data, np.uint8)[edges[0] : edges[-1]], edges


def byte_view(text: pa.Array) -> tuple[npt.NDArray[np.uint8], Positions]:
    """The UTF-8 of all cells, end to end, and where each starts and the last ends.

    One look at these bytes often spares a regular expression on every cell.
    """
    data, edges = _buffers(text)
    return data, edges - edges[0]


def all_bytes(text: pa.Array) -> bytes:
    return _buffers(text)[0].tobytes()


def is_plain(text: pa.Array) -> bool:
    """Whether all of it is ASCII that shows, as most codes are: no blank or control character."""
    data = _buffers(text)[0].view(np.int8)
    return bool(data.min(initial=127) > 32 and data.max(initial=0) < 127)


def blanks(text: pa.Array) -> Mask:
    """The cells that are null, empty or only whitespace."""
    edges = _buffers(text)[1]
    blank: Mask = edges[1:] == edges[:-1]
    if text.null_count:
        blank |= mask_of(text.is_null())
    return blank if is_plain(text) else blank | mask_of(pc.utf8_is_space(text))


@lru_cache(maxsize=1024)
def text_scalar(value: str | None) -> pa.Scalar:
    return pa.scalar(value, TEXT)
