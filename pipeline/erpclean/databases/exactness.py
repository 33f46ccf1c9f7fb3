"""Whether a type holds a column's values exactly, and those values in that type's form."""

from datetime import date, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from sqlalchemy.types import TypeEngine

from erpclean_rules.tables.stored import BYTES, MIXED, TEXT, as_text

_BITS = {"TINYINT": 8, "SMALLINT": 16, "SMALL_INTEGER": 16, "MEDIUMINT": 24, "INTEGER": 32}
# A float gives back any decimal of up to this many digits.
_FLOAT_DIGITS = 15


def storage_of(sql_type: TypeEngine[Any]) -> pa.DataType | None:
    """The Arrow type of the same values; None where only the database knows what they are."""
    match sql_type:
        case sa.Boolean() | sa.Integer():
            return pa.int64()
        case sa.Float():
            return pa.float64()
        case sa.Numeric(precision=int(digits)) if 0 <= (sql_type.scale or 0) <= digits <= 65:
            return (pa.decimal128 if digits <= 38 else pa.decimal256)(digits, sql_type.scale or 0)
        case sa.Numeric(precision=None):
            return pa.decimal256(65, 30)
        case sa.DateTime():
            return pa.timestamp("us")
        case sa.Date():
            return pa.date32()
        case sa.String():
            return TEXT
        case sa.LargeBinary() | sa.BINARY() | sa.VARBINARY():
            return BYTES
    return None


def converted(values: pa.Array, storage: pa.DataType | None) -> pa.Array:
    """Raises ArrowInvalid rather than change a value."""
    if storage is None or values.type == storage:
        return values
    if values.null_count == len(values):
        return pa.nulls(len(values), storage)
    if values.type == MIXED:
        return pc.coalesce(*(converted(part, storage) for part in values.flatten()))
    if storage == pa.float64() and values.type == pa.int64():
        return values.cast(storage)
    text = as_text(values)
    if storage not in (TEXT, BYTES) and not _plainly_written(values, text, storage):
        raise pa.ArrowInvalid(str(storage))
    return text.cast(storage)


def _plainly_written(values: pa.Array, text: pa.Array, storage: pa.DataType) -> bool:
    """Arrow would read 0x1F as a number, and round a long one to a float or let it overflow."""
    if values.type != TEXT or pa.types.is_temporal(storage):
        return bool(values.type != BYTES)
    if not _all(pc.match_substring_regex(text, r"^-?(0|[1-9]\d{0,34})(\.\d{1,40})?$")):
        return False
    if storage != pa.float64():
        return True
    digits = pc.replace_substring(pc.ascii_trim(text, "-0."), ".", "")
    return _all(pc.less_equal(pc.binary_length(digits), _FLOAT_DIGITS))


def holds(sql_type: TypeEngine[Any], storage: pa.DataType | None, values: pa.Array) -> bool:
    if values.null_count == len(values):
        return True
    try:
        return storage is not None and _within(sql_type, converted(values, storage))
    except pa.ArrowInvalid:
        return False


def _within(sql_type: TypeEngine[Any], values: pa.Array) -> bool:
    unsigned = getattr(sql_type, "unsigned", False)
    if unsigned and pc.min(values).as_py() < 0:
        return False
    match sql_type:
        case sa.Boolean():
            return _between(values, 0, 1)
        case sa.Integer():
            half = 2 ** (_BITS.get(sql_type.__visit_name__.upper(), 64) - 1)
            return _between(values, -half, half * (2 if unsigned else 1) - 1)
        case sa.Float():
            single = not isinstance(sql_type, sa.Double)
            held = values.cast(pa.float32()).cast(TEXT).cast(pa.float64()) if single else values
            rounds = getattr(sql_type, "scale", None) is not None
            return not rounds and _all(pc.and_(pc.is_finite(values), pc.equal(values, held)))
        case sa.DateTime():
            # MySQL keeps whole seconds unless told otherwise; the others keep microseconds.
            places = getattr(sql_type, "fsp", getattr(sql_type, "precision", 6))
            whole = places == 6 or (places is None and not hasattr(sql_type, "fsp"))
            kept = whole or _all(pc.equal(pc.subsecond(values), 0))
            return kept and _all(pc.greater_equal(values, datetime.min))
        case sa.Date():
            return _all(pc.greater_equal(values, date.min))
        case sa.Enum():
            return _all(pc.is_in(values.drop_null(), pa.array(sql_type.enums, TEXT)))
        case sa.String(length=int(length)):
            return longest(values) <= length
    return True


def longest(values: pa.Array) -> int:
    """In characters or, of binary values, in bytes."""
    lengths = pc.binary_length(values) if values.type == BYTES else pc.utf8_length(as_text(values))
    return int(pc.max(lengths).as_py() or 0)


def _between(values: pa.Array, low: int, high: int) -> bool:
    ends = pc.min_max(values).as_py()
    return bool(low <= ends["min"] and ends["max"] <= high)


def _all(flags: pa.Array) -> bool:
    return bool(pc.all(flags, min_count=0).as_py())
