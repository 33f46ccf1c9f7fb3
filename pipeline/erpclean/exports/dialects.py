"""How each database spells a value, and asks whether a cell holds exactly that value."""

import math
import re
from collections.abc import Sequence

from sqlalchemy.dialects import registry
from sqlalchemy.engine.default import DefaultDialect

from erpclean_rules.engine.snapshots import Value

_DECIMAL = re.compile(r"-?\d+(\.\d+)?")
# A literal holds at most 4,000 bytes, and SQL*Plus reads lines of at most 2,499 characters.
_ORACLE_LITERAL_CHARACTERS = 250
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d)(\.\d+)?(.*))?")


def _is(declared: str, *types: str) -> bool:
    return declared.upper().startswith(types)


def _textual(declared: str) -> bool:
    return any(word in declared.upper() for word in ("CHAR", "TEXT", "CLOB", "ENUM"))


class Standard:
    """Each method takes the column's declared type, or "" where that is unknown."""

    opening: Sequence[str] = ("BEGIN;",)
    closing: Sequence[str] = ("COMMIT;",)
    # Characters that a client or a setting could take for something else are given by number.
    special = re.compile(r"([\x00-\x1f\x7f\x85\u2028\u2029])")
    prefix = ""
    # The types whose numbers were read as text, to keep every digit.
    decimals: Sequence[str] = ("NUMERIC", "DECIMAL", "NUMBER")

    def __init__(self, dialect: DefaultDialect) -> None:
        self._names = dialect.identifier_preparer

    def name(self, name: str) -> str:
        return self._names.quote_identifier(name)

    def literal(self, value: Value, declared: str) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, bytes):
            return self.binary(value.hex())
        if not isinstance(value, str):
            return self.number(value, declared)
        decimal = _is(declared, *self.decimals) and _DECIMAL.fullmatch(value)
        return value if decimal else self.text(value, declared)

    def number(self, value: float, declared: str) -> str:
        return repr(value)

    def binary(self, digits: str) -> str:
        return f"X'{digits}'"

    def text(self, value: str, declared: str) -> str:
        pieces = [
            self.character(piece) if odd % 2 else self.prefix + _quoted(piece)
            for odd, piece in enumerate(self.special.split(value))
            if piece
        ]
        while len(pieces) > 1:
            # In groups, since a database limits how deep an expression may be.
            pieces = [self.joined(pieces[n : n + 50]) for n in range(0, len(pieces), 50)]
        return pieces[0] if pieces else "''"

    def character(self, character: str) -> str:
        return f"CHR({ord(character)})"

    def joined(self, pieces: Sequence[str]) -> str:
        return f"({' || '.join(pieces)})"

    def holds(self, column: str, value: Value, declared: str) -> str:
        if value is None:
            return f"{self.name(column)} IS NULL"
        return self.equals(self.name(column), self.literal(value, declared), declared)

    def equals(self, column: str, literal: str, declared: str) -> str:
        return f"{column} = {literal}"


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Sqlite(Standard):
    decimals = ()

    def number(self, value: float, declared: str) -> str:
        return repr(value).replace("inf", "9e999")

    def character(self, character: str) -> str:
        return f"char({ord(character)})"

    def equals(self, column: str, literal: str, declared: str) -> str:
        text = literal.startswith(("'", "(", "char"))
        return f"{column} = {literal}" + (" COLLATE BINARY" if text else "")


class Postgresql(Standard):
    opening = ("SET client_encoding = 'UTF8';", "BEGIN;")
    special = re.compile(r"([\x00-\x1f\x7f\x85\u2028\u2029\\])")

    def number(self, value: float, declared: str) -> str:
        # In quotes it takes the column's type: a bare 0.1 equals no REAL, and 1 no BOOLEAN.
        return (
            _quoted(repr(value))
            if _is(declared, "REAL", "BOOL") or not math.isfinite(value)
            else repr(value)
        )

    def binary(self, digits: str) -> str:
        return f"decode('{digits}', 'hex')"

    def text(self, value: str, declared: str) -> str:
        escaped = self.special.sub(lambda match: f"\\u{ord(match[0]):04x}", value)
        return ("" if escaped == value else "E") + _quoted(escaped)

    def equals(self, column: str, literal: str, declared: str) -> str:
        inexact = declared.upper() in ("JSON", "XML", "CITEXT")
        return f"{column}{'::text' if inexact else ''} = {literal}"


class Mysql(Standard):
    # TIMESTAMP columns were read in UTC.
    opening = ("SET NAMES utf8mb4;", "SET time_zone = '+00:00';", "START TRANSACTION;")
    special = Postgresql.special

    def character(self, character: str) -> str:
        return f"_utf8mb4 X'{character.encode().hex()}'"

    def joined(self, pieces: Sequence[str]) -> str:
        return f"CONCAT({', '.join(pieces)})"

    def equals(self, column: str, literal: str, declared: str) -> str:
        if _is(declared, "FLOAT"):
            # The server shows a FLOAT rounded to six digits, and that is what was read.
            return (
                f"({column} = CAST({literal} AS FLOAT) OR CAST({column} AS CHAR) + 0 = {literal})"
            )
        if not _textual(declared):
            return f"{column} = {literal}"
        # The usual collations overlook case, accents and trailing blanks. The first test is for
        # the index.
        exact = f"CAST(CONVERT({column} USING utf8mb4) AS BINARY) = CAST({literal} AS BINARY)"
        return f"{column} = {literal} AND {exact}"


class Mssql(Standard):
    opening = ("SET XACT_ABORT ON;", "BEGIN TRANSACTION;")
    # sqlcmd would fill in $(NAME).
    special = re.compile(r"([\x00-\x1f\x7f\x85\u2028\u2029]|\$(?=\())")
    prefix = "N"
    decimals = (*Standard.decimals, "MONEY", "SMALLMONEY")

    def number(self, value: float, declared: str) -> str:
        return f"CAST({value!r} AS REAL)" if _is(declared, "REAL") else repr(value)

    def binary(self, digits: str) -> str:
        return f"0x{digits}"

    def text(self, value: str, declared: str) -> str:
        if "DATE" in declared.upper() and (moment := _MOMENT.fullmatch(value)):
            # The two forms that no language setting reads differently.
            day, time, fraction, zone = moment.groups("")
            fraction = fraction.rstrip("0").rstrip(".")
            return _quoted(f"{day}T{time}{fraction}{zone}" if time else day.replace("-", ""))
        return super().text(value, declared)

    def character(self, character: str) -> str:
        # As MAX, or the joined text would be cut at 4,000 characters.
        return f"CAST(NCHAR({ord(character)}) AS NVARCHAR(MAX))"

    def joined(self, pieces: Sequence[str]) -> str:
        return f"({' + '.join(pieces)})"

    def equals(self, column: str, literal: str, declared: str) -> str:
        type_name = re.split(r"\W", declared.upper())[0]
        if type_name in ("DATETIME2", "DATETIMEOFFSET", "TIME"):
            # The value was read without its seventh fractional digit.
            excess = f"-(DATEPART(NANOSECOND, {column}) % 1000)"
            return f"DATEADD(NANOSECOND, {excess}, {column}) = {literal}"
        if type_name == "IMAGE":
            return f"CAST({column} AS VARBINARY(MAX)) = {literal}"
        # These have no = operator. An unnamed type is a CLR type, which was read as text.
        is_comparable = type_name not in ("TEXT", "NTEXT", "XML", "")
        if is_comparable and not _textual(declared):
            return f"{column} = {literal}"
        # The mark at the end makes trailing blanks count.
        cell = f"CAST({column} AS NVARCHAR(MAX)) + N'|'"
        exact = f"{cell} = {literal} + N'|' COLLATE Latin1_General_BIN2"
        return f"{column} = {literal} AND {exact}" if is_comparable else exact


class Oracle(Standard):
    opening = ()
    # SQL*Plus would ask for &NAME.
    special = re.compile(r"([\x00-\x1f\x7f&])")
    # A number in quotes would be parsed by the session's NLS_NUMERIC_CHARACTERS.
    decimals = (*Standard.decimals, "INTEGER", "FLOAT", "REAL", "DOUBLE PRECISION")

    def name(self, name: str) -> str:
        # SQLAlchemy shows Oracle's upper-case names in lower case.
        return super().name(self._names.dialect.denormalize_name(name))

    def number(self, value: float, declared: str) -> str:
        suffix = {"BINARY_FLOAT": "f", "BINARY_DOUBLE": "d"}.get(declared.upper(), "")
        if suffix and not math.isfinite(value):
            sign = "-" if value < 0 else ""
            return f"{sign}{declared.upper()}_{'NAN' if math.isnan(value) else 'INFINITY'}"
        return repr(value) + suffix

    def binary(self, digits: str) -> str:
        return f"HEXTORAW('{digits}')"

    def text(self, value: str, declared: str) -> str:
        if _is(declared, "DATE", "TIMESTAMP") and (moment := _MOMENT.fullmatch(value)):
            day, time, fraction, zone = moment.groups("")
            return "TIMESTAMP " + _quoted(f"{day} {time or '00:00:00'}{fraction} {zone}".rstrip())
        if _is(declared, "INTERVAL DAY"):
            return f"TO_DSINTERVAL({super().text(value, declared)})"
        if value and _is(declared, "CLOB", "NCLOB", "JSON", "VECTOR"):
            function = "TO_NCLOB" if _is(declared, "NCLOB") else "TO_CLOB"
            starts = range(0, len(value), _ORACLE_LITERAL_CHARACTERS)
            chunks = (value[start : start + _ORACLE_LITERAL_CHARACTERS] for start in starts)
            return "\n  || ".join(f"{function}({self.text(chunk, '')})" for chunk in chunks)
        return super().text(value, declared)

    def equals(self, column: str, literal: str, declared: str) -> str:
        if _is(declared, "CLOB", "NCLOB"):
            return f"DBMS_LOB.COMPARE({column}, {literal}) = 0"
        if _is(declared, "BLOB"):
            return f"DBMS_LOB.COMPARE({column}, TO_BLOB({literal})) = 0"
        if _is(declared, "JSON"):
            return f"JSON_EQUAL({column}, {literal})"
        if _is(declared, "VECTOR"):
            return f"DBMS_LOB.COMPARE(FROM_VECTOR({column} RETURNING CLOB), {literal}) = 0"
        return f"{column} = {literal}"


_DIALECTS = {
    "sqlite": Sqlite,
    "postgresql": Postgresql,
    "mysql": Mysql,
    "mssql": Mssql,
    "oracle": Oracle,
}


def dialect_named(name: str) -> Standard:
    known = registry.load(name) if name in _DIALECTS else DefaultDialect
    # With a format style, a % in a name would be doubled.
    return _DIALECTS.get(name, Standard)(known(paramstyle="named"))
