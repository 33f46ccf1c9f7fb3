"""Checks whether a source column can store new values, without connecting to the source."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from functools import cache, partial
lazy import ast
lazy from ipaddress import ip_interface, ip_network

from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Kind

MESSAGES = Catalogue(__file__, "storability.messages.yaml")

_MAX_QUOTED_CHARACTERS = 80
_MYSQL_DIALECTS = ("mysql", "mariadb")
# Type names are those of DDL or, for the columns of a query, of SQLAlchemy's `repr`.
_INTEGER_BITS = {"tinyint": 8, "smallint": 16, "smallinteger": 16, "mediumint": 24}
_INTEGER_BITS |= {"int": 32, "integer": 32, "bigint": 64, "biginteger": 64}
_DECIMAL_TYPES = ("decimal", "numeric", "number")
_MSSQL_MONEY_BITS = {"smallmoney": 32, "money": 64}
_MYSQL_TEXT_BYTES = {"tinytext": 255, "text": 65_535}
_MAX_FLOAT32 = Decimal("3.4028234e38")
# For each type, a pattern that finds a time which it would round or reject.
_EXCESS_TIME_PRECISION = {
    ("mssql", "datetime"): r"\.(\d\d[^037]|\d{3}0*[1-9])",
    ("mssql", "smalldatetime"): r":\d\d:[0.]*[1-9]",
    ("oracle", "date"): r"\.0*[1-9]",
}
# SQL Server's CHAR, VARCHAR and TEXT are in the collation's code page, and sized in bytes.
_MSSQL_ENCODINGS = {"_utf8": "utf-8", "chinese_prc": "gbk", "chinese_simplified": "gbk"}
_MSSQL_ENCODINGS |= {"chinese_taiwan": "cp950", "chinese_traditional": "cp950"}
_MSSQL_ENCODINGS |= {"latin1_general_cp1_": "cp1252", " latin1_general": "cp1252"}
_DATE_RANGES = {
    ("mysql", "timestamp"): ("1970-01-01 00:00:01", "2038-01-19 03:14:07"),
    ("mssql", "datetime"): ("1753-01-01", "9999-12-31 23:59:59.997"),
    ("mssql", "smalldatetime"): ("1900-01-01", "2079-06-06 23:59:00"),
}


@dataclass(frozen=True)
class StorageProblem:
    """Why a source column cannot store a value."""

    message: Text
    # The value has the right type, but exceeds the declared length, precision or scale, or is
    # a 64-bit integer in a narrower column. A cleaned table stores it in a widened column.
    exceeds_size: bool = False


@dataclass(frozen=True)
class _Violation:
    requirement: Text
    exceeds_size: bool = False


type _Validator = Callable[[str], _Violation | None]


def find_storage_problems(
    values: Iterable[str], column: Column, source_type: str = "", dialect: str | None = None
) -> list[StorageProblem | None]:
    """Return, for each of `values`, why `column` cannot store it unchanged, or None if it can.

    values: as a person types them, or as canonical text. A blank value means NULL.
    column: supplies the name, the kind and, in `required`, NOT NULL.
    source_type: the type as the audit log's layout records it; "" if unknown.
    dialect: the source's SQLAlchemy dialect name; None for a file or a DataFrame.

    An unknown `source_type` is checked by `column.kind` alone.
    """
    raw_values = list(values)
    cells = Cells.written(column.kind, raw_values)
    validator = _create_validator(source_type, dialect)
    problems: list[StorageProblem | None] = []
    for raw_value, text, is_unparseable in zip(
        raw_values, cells.text.to_pylist(), cells.unparseable, strict=True
    ):
        if text is None:
            message = MESSAGES("not-null", column=column.name)
            problems.append(StorageProblem(message) if column.required else None)
        elif is_unparseable or column.kind is Kind.BINARY:
            violation = _Violation(MESSAGES(f"kind-{column.kind}"))
            problems.append(_create_problem(raw_value, column, violation))
        elif type_violation := validator(text):
            problems.append(_create_problem(raw_value, column, type_violation))
        else:
            problems.append(None)
    return problems


def _create_problem(value: str, column: Column, violation: _Violation) -> StorageProblem:
    if len(value) > _MAX_QUOTED_CHARACTERS:
        value = value[:_MAX_QUOTED_CHARACTERS] + "…"
    message = MESSAGES(
        "not-storable", value=value, column=column.name, requirement=violation.requirement
    )
    return StorageProblem(message, violation.exceeds_size)


@cache
def _create_validator(source_type: str, dialect: str | None) -> _Validator:
    dialect = "mysql" if dialect in _MYSQL_DIALECTS else dialect
    lowered = source_type.lower()
    name = re.split(r"\W", lowered)[0]
    arguments = lowered.partition("(")[2].partition(")")[0]
    sizes = [int(size) for size in re.findall(r"(?<![\w.])-?\d+", arguments)]
    if dialect == "sqlite":
        # SQLite enforces no declared size, but rounds an integer beyond 64 bits to a float.
        is_integer = re.search(r"\b(tiny|small|medium|big)?int(eger|\d+)?\b", lowered)
        return _create_integer_validator(64, is_unsigned=False) if is_integer else _accept_value
    if name in ("enum", "set"):
        return partial(_validate_enum, _parse_enum_labels(source_type, dialect), name == "set")
    if name == "array" or lowered.endswith("[]"):
        return partial(_validate_format, "array", partial(re.fullmatch, r"(?s)(\[.*=)?\{.*\}"))
    return (
        _create_number_validator(name, sizes, "unsigned" in lowered, dialect)
        or _create_code_page_validator(name, sizes, lowered, dialect)
        or _create_text_validator(name, sizes, dialect)
        or _create_date_validator(name, dialect)
        or _create_format_validator(name, dialect)
        or _accept_value
    )


def _accept_value(text: str) -> None:
    return None


def _create_number_validator(
    name: str, sizes: list[int], is_unsigned: bool, dialect: str | None
) -> _Validator | None:
    if name in _INTEGER_BITS and dialect == "oracle":
        return partial(_validate_range, 1 - 10**38, 10**38 - 1, 0)
    if name in _INTEGER_BITS:
        is_unsigned = is_unsigned or (dialect, name) == ("mssql", "tinyint")
        return _create_integer_validator(_INTEGER_BITS[name], is_unsigned=is_unsigned)
    if (dialect, name) == ("mysql", "bit"):
        return _create_integer_validator(sizes[0] if sizes else 1, is_unsigned=True)
    if (dialect, name) == ("mysql", "year"):
        return partial(_validate_range, 1901, 2155, 0)
    if dialect == "mssql" and name in _MSSQL_MONEY_BITS:
        limit = 2 ** (_MSSQL_MONEY_BITS[name] - 1)
        return partial(
            _validate_range, Decimal(-limit).scaleb(-4), Decimal(limit - 1).scaleb(-4), 4
        )
    if name in _DECIMAL_TYPES:
        precision, scale = (*sizes, 0)[:2] if sizes else (None, 0)
        return partial(_validate_decimal, precision, scale or 0, is_unsigned)
    if name in ("real", "binary_float") or (dialect, name) == ("mysql", "float"):
        return partial(_validate_range, 0 if is_unsigned else -_MAX_FLOAT32, _MAX_FLOAT32, None)
    if name in ("double", "float", "binary_double"):
        return partial(_validate_decimal, None, 0, is_unsigned)
    return None


def _create_integer_validator(bits: int, *, is_unsigned: bool) -> _Validator:
    minimum = 0 if is_unsigned else -(2 ** (bits - 1))
    return partial(_validate_range, minimum, minimum + 2**bits - 1, 0)


def _parse_number(text: str) -> Decimal | None:
    """`text` is not canonical if the configuration reads a numeric column as text."""
    return Decimal(text) if re.fullmatch(r"[+-]?\d+(\.\d+)?", text, re.ASCII) else None


def _count_decimal_places(text: str) -> int:
    return len(text.partition(".")[2].rstrip("0"))


def _validate_range(
    minimum: int | Decimal, maximum: int | Decimal, scale: int | None, text: str
) -> _Violation | None:
    number = _parse_number(text)
    if number is None or not minimum <= number <= maximum:
        key = "integer-range" if scale == 0 else "number-range"
        requirement = MESSAGES(key, minimum=minimum, maximum=maximum)
        return _Violation(requirement, scale == 0 and number is not None and abs(number) < 2**63)
    if scale is not None and _count_decimal_places(text) > scale:
        return _Violation(MESSAGES("scale", scale=scale) if scale else MESSAGES("kind-integer"))
    return None


def _validate_decimal(
    precision: int | None, scale: int, is_unsigned: bool, text: str
) -> _Violation | None:
    number = _parse_number(text)
    if number is None:
        return _Violation(MESSAGES("kind-number"))
    if is_unsigned and number < 0:
        return _Violation(MESSAGES("unsigned"))
    if precision is None:
        return None
    # Integer arithmetic, because `Decimal` rounds to 28 digits. `scale` may be negative.
    numerator, denominator = number.as_integer_ratio()
    scaled, remainder = divmod(
        abs(numerator) * 10 ** max(scale, 0), denominator * 10 ** max(-scale, 0)
    )
    if remainder or scaled >= 10**precision:
        requirement = MESSAGES("precision", digits=precision - scale, scale=max(scale, 0))
        return _Violation(requirement, exceeds_size=True)
    return None


def _create_code_page_validator(
    name: str, sizes: list[int], source_type: str, dialect: str | None
) -> _Validator | None:
    if dialect != "mssql" or name not in ("char", "varchar", "text"):
        return None
    encoding = next((e for part, e in _MSSQL_ENCODINGS.items() if part in source_type), None)
    return partial(_validate_encoded, encoding, sizes[0] if sizes else None) if encoding else None


def _validate_encoded(encoding: str, max_bytes: int | None, text: str) -> _Violation | None:
    try:
        byte_count = len(text.encode(encoding))
    except UnicodeEncodeError:
        return _Violation(MESSAGES("encoding", encoding=encoding), exceeds_size=True)
    if max_bytes is not None and byte_count > max_bytes:
        return _Violation(MESSAGES("max-bytes", length=max_bytes), exceeds_size=True)
    return None


def _create_text_validator(name: str, sizes: list[int], dialect: str | None) -> _Validator | None:
    if dialect == "mysql" and name in _MYSQL_TEXT_BYTES:
        return partial(_validate_length, _MYSQL_TEXT_BYTES[name], "bytes")
    if sizes and ("char" in name or name in ("string", "unicode")):
        return partial(_validate_length, sizes[0], "characters")
    return None


def _validate_length(max_length: int, unit: str, text: str) -> _Violation | None:
    length = len(text.encode()) if unit == "bytes" else len(text)
    if length <= max_length:
        return None
    return _Violation(MESSAGES(f"max-{unit}", length=max_length), exceeds_size=True)


def _create_date_validator(name: str, dialect: str | None) -> _Validator | None:
    key = (dialect or "", name)
    if key in _DATE_RANGES or key in _EXCESS_TIME_PRECISION:
        return partial(_validate_timestamp, _DATE_RANGES.get(key), _EXCESS_TIME_PRECISION.get(key))
    if name == "date":
        return partial(_validate_format, "date", partial(re.fullmatch, r"\d{4}-\d\d-\d\d"))
    return None


def _validate_timestamp(
    limits: tuple[str, str] | None, excess_precision: str | None, text: str
) -> _Violation | None:
    """Canonical dates are ISO 8601, so they compare as text."""
    if limits and not limits[0] <= text <= limits[1]:
        return _Violation(MESSAGES("date-range", minimum=limits[0], maximum=limits[1]))
    if excess_precision and re.search(excess_precision, text):
        return _Violation(MESSAGES("time-precision"), exceeds_size=True)
    return None


def _create_format_validator(name: str, dialect: str | None) -> _Validator | None:
    match name:
        case "json" | "jsonb":
            return partial(_validate_format, "json", _is_json)
        case "uuid" | "uniqueidentifier":
            pattern = r"(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}"
            return partial(_validate_format, "uuid", partial(re.fullmatch, pattern, flags=re.ASCII))
        case "time" if dialect == "mysql":
            pattern = r"-?([0-7]?\d?\d|8[0-2]\d|83[0-8]):[0-5]\d(:[0-5]\d(\.\d{1,6})?)?"
            return partial(_validate_format, "time", partial(re.fullmatch, pattern, flags=re.ASCII))
        case "time":
            return partial(_validate_format, "time", _is_time)
        case "inet" | "cidr":
            return partial(_validate_format, "ip", ip_interface if name == "inet" else ip_network)
    return None


def _validate_format(name: str, parse: Callable[[str], object], text: str) -> _Violation | None:
    """`parse` rejects `text` by returning a false value or raising ValueError."""
    try:
        is_valid = bool(parse(text))
    except ValueError, RecursionError:
        is_valid = False
    return None if is_valid else _Violation(MESSAGES(f"format-{name}"))


def _is_time(text: str) -> bool:
    time.fromisoformat(text)
    return re.match(r"\d\d:\d\d", text) is not None


def _is_json(text: str) -> bool:
    """Python's parser also accepts NaN, NUL and lone surrogates, which databases reject."""
    document = json.loads(text, parse_int=str, parse_float=str)
    serialized = json.dumps(document, allow_nan=False, ensure_ascii=False).encode()
    return rb"\u0000" not in serialized.replace(rb"\\", b"")


def _parse_enum_labels(source_type: str, dialect: str | None) -> tuple[str, ...]:
    """MySQL reports DDL. For other dialects, `source_type` is the `repr` of a SQLAlchemy Enum."""
    if dialect == "mysql":
        labels = re.findall(r"'((?:[^']|'')*)'", source_type)
        return tuple(label.replace("''", "'").replace("\\\\", "\\") for label in labels)
    call = ast.parse(source_type, mode="eval").body
    return tuple(map(ast.literal_eval, call.args)) if isinstance(call, ast.Call) else ()


def _validate_enum(labels: tuple[str, ...], is_set: bool, text: str) -> _Violation | None:
    if all(member in labels for member in (text.split(",") if is_set else [text])):
        return None
    return _Violation(MESSAGES("enum", labels=listed(labels)))
