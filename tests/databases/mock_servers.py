"""Mock pyodbc and python-oracledb connections, backed by SQLite.

SQLAlchemy's real dialects compile each statement, bind its parameters and turn catalog rows into
types. The mocks supply the catalog rows, return values as the real drivers do, and reject or
alter parameters as the vendors document. They prove nothing about a live server.
"""

import itertools
import re
import sqlite3
import struct
import sys
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from types import SimpleNamespace

import oracledb
import sqlglot
from sqlalchemy.dialects.mssql.base import MSDialect
from sqlalchemy.dialects.mssql.pyodbc import MSDialect_pyodbc
from sqlalchemy.dialects.oracle.oracledb import OracleDialect_oracledb

SQL_VARCHAR, SQL_WVARCHAR = 12, -9
BINARY_NULL = object()
SERVER_NUMBERS = itertools.count()


class OdbcError(Exception):
    pass


class LOB:
    """A BFILE locator."""

    __module__ = "oracledb.lob"
    type = oracledb.DB_TYPE_BFILE

    def __init__(self, path):
        self.path = path

    def getfilename(self):
        return tuple(self.path.split("/"))


def parse_number(text):
    return Decimal(text) if "." in text else int(text)


def widen_float32(text):
    return struct.unpack("f", struct.pack("f", float(text)))[0]


def reject_clr_type(text):
    raise OdbcError("HY106", "ODBC SQL type -151 is not yet supported.")


# From a value's text in SQLite to the driver's Python object.
DECODERS = {
    "decimal": Decimal,
    "number": parse_number,
    "float": float,
    "float32": widen_float32,
    "bool": lambda text: text == "1",
    "date": lambda text: date.fromisoformat(text[:10]),
    "time": time.fromisoformat,
    "datetime": datetime.fromisoformat,
    "naive": lambda text: datetime.fromisoformat(text).replace(tzinfo=None),
    "days": lambda text: timedelta(days=int(text.split()[0])),
    "months": lambda text: oracledb.IntervalYM(*map(int, text.split("-"))),
    "bfile": LOB,
    "clr": reject_clr_type,
}
for decoder_name, decoder in DECODERS.items():
    sqlite3.register_converter(
        f"mock_{decoder_name}_text", lambda data, decoder=decoder: decoder(data.decode())
    )


@dataclass
class MockColumn:
    name: str
    declared: str

    @property
    def type_name(self):
        return re.sub(r" ?\(.*?\)| (COLLATE|NOT NULL|NULL|GENERATED).*", "", self.declared).upper()

    @property
    def sizes(self):
        arguments = re.search(r"\((.*?)\)", self.declared)
        return [int(size) for size in re.findall(r"-?\d+", arguments[1] if arguments else "")]

    @property
    def is_nullable(self):
        return "NOT NULL" not in self.declared


@dataclass
class MockTable:
    columns: dict[str, MockColumn]
    key: list[str]
    foreign_keys: list[dict] = field(default_factory=list)


class MockCursor:
    arraysize = 100

    def __init__(self, connection):
        self.connection, self.server = connection, connection.server
        self.description, self.rowcount, self.rows, self.input_sizes = None, -1, [], {}

    def setinputsizes(self, *positional, **named):
        self.input_sizes = dict(enumerate(positional[0])) if positional else named

    def execute(self, sql, parameters=()):
        sql = sql.strip()
        self.server.statements.append(sql)
        self.description, self.rows = None, []
        if (rows := self.server.answer_session_statement(self.connection, sql)) is not None:
            self.rows = rows
            self.description = (
                [(f"C{n}", *[None] * 6) for n in range(len(rows[0]))] if rows else None
            )
            return
        self.connection.in_transaction = True
        try:
            self._execute_in_sqlite(sql, parameters)
        except sqlite3.Error as error:
            raise AssertionError(f"The mock cannot run: {sql}") from error

    def _execute_in_sqlite(self, sql, parameters):
        database = self.connection.database
        if sql.startswith(("CREATE", "ALTER")):
            self.server.execute_ddl(database, sql)
        elif sql.startswith("INSERT"):
            plain_sql = re.sub(r" OUTPUT inserted\.id| RETURNING .*", "", sql)
            self.rowcount = self.server.insert(database, plain_sql, parameters, self.input_sizes)
            if " OUTPUT " in sql:
                self.rows = database.execute("SELECT last_insert_rowid()").fetchall()
                self.description = [("id", *[None] * 6)]
        else:
            if isinstance(parameters, dict):
                parameters = {name: encode_value(value) for name, value in parameters.items()}
            else:
                parameters = [encode_value(value) for value in parameters]
            cursor = database.execute(self.server.translate(sql), parameters)
            self.rows, self.rowcount = cursor.fetchall(), cursor.rowcount
            self.description = cursor.description

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def var(self, *_, **__):
        """Return an Oracle out parameter. erpclean reads no generated key."""
        return SimpleNamespace(values=[[0]])

    def executemany(self, sql, parameter_sets):
        row_count = 0
        for parameters in parameter_sets:
            self.execute(sql, parameters)
            row_count += self.rowcount
        self.rowcount = row_count

    def fetchmany(self, size=1):
        rows, self.rows = self.rows[:size], self.rows[size:]
        return rows

    def fetchall(self):
        return self.fetchmany(len(self.rows))

    def fetchone(self):
        return next(iter(self.fetchmany()), None)

    def close(self):
        pass


def encode_value(value):
    if value is BINARY_NULL:
        return None
    if isinstance(value, Decimal):
        return format(value, "f")
    return str(value) if isinstance(value, date | time) else value


class MockConnection:
    def __init__(self, server):
        self.server, self.in_transaction = server, False
        self.database = server.open_sqlite()

    def cursor(self):
        return MockCursor(self)

    def commit(self):
        self.server.statements.append("COMMIT")
        self.database.commit()
        self.in_transaction = False

    def rollback(self):
        self.database.rollback()
        self.in_transaction = False

    def close(self):
        self.database.close()

    def add_output_converter(self, *_):
        pass


class MockServer:
    def __init__(self, path, monkeypatch):
        # erpclean caches engines by URL, and an engine keeps its mock.
        self.url = self.url.replace("user:", f"user{next(SERVER_NUMBERS)}:")
        self.path, self.tables, self.statements = path, {}, []
        self.connections, self.connect_options, self.connect_error = [], [], None

        def initialize(dialect, connection):
            dialect.server_version_info = self.version
            dialect.default_schema_name = self.schema
            dialect.default_isolation_level = "READ COMMITTED"
            self.initialize_dialect(dialect)

        def get_key(dialect, connection, table, *_, **__):
            names = self.tables[self.to_catalog_name(dialect, table)].key
            return {
                "name": "pk",
                "constrained_columns": [self.to_public(dialect, n) for n in names],
            }

        methods = {
            "initialize": initialize,
            "get_schema_names": lambda *_, **__: [self.schema],
            "get_table_names": lambda d, *_, **__: [self.to_public(d, n) for n in self.tables],
            "has_multi_table": lambda d, _, names, schema=None, **__: [
                ((schema, name), self.to_catalog_name(d, name) in self.tables) for name in names
            ],
            "has_table": lambda d, _, name, *a, **__: self.to_catalog_name(d, name) in self.tables,
            "has_index": lambda *_, **__: False,
            "get_pk_constraint": get_key,
            "get_foreign_keys": lambda d, _, name, *a, **__: (
                self.tables[self.to_catalog_name(d, name)].foreign_keys
            ),
        }
        for kind in ("view_names", "materialized_view_names", "unique_constraints"):
            methods[f"get_{kind}"] = lambda *_, **__: []
        for name, method in methods.items():
            monkeypatch.setattr(self.dialect_class, name, method, raising=False)

    def connect(self, *arguments, **options):
        self.connect_options.append((arguments, options))
        if self.connect_error:
            raise self.connect_error
        self.connections.append(MockConnection(self))
        return self.connections[-1]

    def open_sqlite(self):
        database = sqlite3.connect(
            self.path, detect_types=sqlite3.PARSE_DECLTYPES, check_same_thread=False
        )
        database.execute("PRAGMA synchronous = OFF")
        return database

    def create_table(self, name, types, key=(), rows=()):
        """`types` are in the server's DDL. `rows` hold numbers, bytes and exact text."""
        with closing(self.open_sqlite()) as database, database:
            self._create_table(database, name, types, key)
            slots = ", ".join("?" * len(types))
            database.executemany(f'INSERT INTO "{name}" VALUES ({slots})', rows)

    def _create_table(self, database, name, types, key):
        columns = {column: MockColumn(column, declared) for column, declared in types.items()}
        self.tables[name] = MockTable(columns, list(key))
        definitions = ", ".join(map(self._define_column, columns.values()))
        database.execute(f'CREATE TABLE "{name}" ({definitions})')

    def _define_column(self, column):
        if "IDENTITY" in column.declared:
            return f'"{column.name}" INTEGER PRIMARY KEY'
        decoder = self.get_decoder_name(column)
        return f'"{column.name}" ' + (f"mock_{decoder}_text" if decoder else "")

    def query(self, sql):
        """Run SQLite SQL, and return numbers, bytes and exact text."""
        with closing(sqlite3.connect(self.path)) as database, database:
            return database.execute(sql).fetchall()

    def execute_ddl(self, database, sql):
        name = r'(\[.*?\]|".*?"|\S+)'
        if match := re.match(rf"CREATE TABLE {name} \(\n(.*)\n\)", sql, re.DOTALL):
            types, key = {}, []
            for line in (line.strip(", \t") for line in match[2].splitlines()):
                if key_match := re.search(r"PRIMARY KEY \((.*)\)", line):
                    key = [self.parse_name(part) for part in key_match[1].split(", ")]
                else:
                    column, declared = re.fullmatch(rf"{name} (.*)", line).groups()
                    types[self.parse_name(column)] = declared
            self._create_table(database, self.parse_name(match[1]), types, key)
        elif match := re.match(
            rf"ALTER TABLE {name} (DROP COLUMN|ADD|MODIFY|ALTER COLUMN) {name} ?(.*)", sql
        ):
            table_name, column_name = self.parse_name(match[1]), self.parse_name(match[3])
            table, column = self.tables[table_name], MockColumn(column_name, match[4])
            if match[3] == "PRIMARY":
                table.key = [self.parse_name(part) for part in match[4][5:-1].split(", ")]
                return
            if match[2] in ("MODIFY", "ALTER COLUMN"):
                self.check_retyping(table, column)
            if match[2] != "ADD":
                database.execute(f'ALTER TABLE "{table_name}" DROP COLUMN "{column_name}"')
                del table.columns[column_name]
            if match[2] != "DROP COLUMN":
                database.execute(f'ALTER TABLE "{table_name}" ADD {self._define_column(column)}')
                table.columns[column_name] = column
        elif match := re.match(rf"ALTER TABLE {name} DROP CONSTRAINT", sql):
            self.tables[self.parse_name(match[1])].key = []
        else:
            assert sql.startswith("CREATE INDEX"), sql

    def insert(self, database, sql, parameters, input_sizes):
        match = re.match(r"INSERT INTO (.+?) \((.*?)\) VALUES (.*)", sql, re.DOTALL)
        table_name = self.parse_name(match[1])
        columns = [
            self.tables[table_name].columns[self.parse_name(n)] for n in match[2].split(", ")
        ]
        values = []
        for index, (key, expression) in enumerate(self.find_parameters(match[3])):
            column = columns[index % len(columns)]
            value = self.convert_parameter(
                column, parameters[key], input_sizes.get(key), expression
            )
            assert value is not None or column.is_nullable, f"NULL in {table_name}.{column.name}"
            values.append(encode_value(value))
        rows = [values[n : n + len(columns)] for n in range(0, len(values), len(columns))]
        names, slots = ", ".join(f'"{c.name}"' for c in columns), ", ".join("?" * len(columns))
        database.executemany(f'INSERT INTO "{table_name}" ({names}) VALUES ({slots})', rows)
        return len(rows)


class MockMssql(MockServer):
    url = "mssql+pyodbc://user:s3cret@127.0.0.1/erp?driver=ODBC+Driver+18+for+SQL+Server"
    dialect_class, grammar, schema, version = MSDialect_pyodbc, "tsql", "dbo", (16, 0)
    allows_snapshots, is_read_only = True, False

    def __init__(self, path, monkeypatch):
        super().__init__(path, monkeypatch)
        module = SimpleNamespace(
            connect=self.connect,
            version="5.5.0",
            paramstyle="qmark",
            Cursor=MockCursor,
            Error=OdbcError,
            ProgrammingError=OdbcError,
            Binary=bytes,
            BinaryNull=BINARY_NULL,
            SQL_VARCHAR=SQL_VARCHAR,
            SQL_WVARCHAR=SQL_WVARCHAR,
            BINARY=bytearray,
            DATETIME=datetime,
            NUMBER=float,
            STRING=str,
        )
        monkeypatch.setitem(sys.modules, "pyodbc", module)

        def get_columns(dialect, connection, table, *_, **__):
            return [self._describe(dialect, c) for c in self.tables[table].columns.values()]

        monkeypatch.setattr(MSDialect, "get_columns", get_columns, raising=False)

    def initialize_dialect(self, dialect):
        dialect._setup_version_attributes()

    def _describe(self, dialect, column):
        type_name = {"INTEGER": "int"}.get(column.type_name, column.type_name.lower())
        sizes = column.sizes or {"real": [24], "float": [53]}.get(type_name, [])
        length = sizes[0] * (2 if type_name in ("nchar", "nvarchar") else 1) if sizes else -1
        precision, scale = [*sizes, 0, 0][:2]
        collation = re.search(r"COLLATE (\w+)", column.declared)
        return dialect._parse_column_info(
            *(column.name, type_name, column.is_nullable, length, precision, scale, None),
            *(collation and collation[1], *[None] * 6),
        )

    def to_catalog_name(self, dialect, name):
        return name

    to_public = to_catalog_name

    def parse_name(self, text):
        return text.strip("[]")

    def get_decoder_name(self, column):
        return {
            **dict.fromkeys(("DECIMAL", "NUMERIC", "MONEY", "SMALLMONEY"), "decimal"),
            **dict.fromkeys(("DATETIME", "DATETIME2", "SMALLDATETIME"), "datetime"),
            "DATETIMEOFFSET": "datetime",
            "DATE": "date",
            "TIME": "time",
            "REAL": "float32",
            "BIT": "bool",
            "HIERARCHYID": "clr",
        }.get(column.type_name)

    def answer_session_statement(self, connection, sql):
        if "sys.databases" in sql:
            connection.in_transaction = True
            return [("erp", int(self.allows_snapshots), self.is_read_only)]
        if "sp_getapplock" in sql:
            return [(1,)]
        if sql.startswith("SET"):
            if sql.endswith("SNAPSHOT"):
                if connection.in_transaction:
                    raise OdbcError("42000", "The transaction did not start in snapshot (3951)")
                connection.uses_snapshot = True
            return []
        if getattr(connection, "uses_snapshot", False) and not self.allows_snapshots:
            raise OdbcError("42000", "Snapshot isolation is not allowed in this database (3952)")
        return None

    def translate(self, sql):
        return sqlglot.transpile(sql.replace("dbo.", "").replace("(max)", ""), "tsql", "sqlite")[0]

    def check_retyping(self, table, column):
        if column.name in table.key:
            raise OdbcError("42000", f"The object 'pk' is dependent on {column.name} (5074)")

    def find_parameters(self, values_clause):
        return [(index, "?") for index in range(values_clause.count("?"))]

    def convert_parameter(self, column, value, input_size, expression):
        type_name = column.type_name
        if type_name == "TIMESTAMP":
            raise OdbcError(
                "42000", "Cannot insert an explicit value into a timestamp column (273)"
            )
        if value is None and ("BINARY" in type_name or type_name == "IMAGE"):
            raise OdbcError("42000", "Implicit conversion from varchar is not allowed (257)")
        if isinstance(value, str):
            if type_name.endswith("DATETIME") and re.search(r"\.\d{4}", value):
                raise OdbcError("22007", "Conversion failed when converting date and/or time (241)")
            has_code_page = type_name in ("CHAR", "VARCHAR", "TEXT")
            is_narrow = has_code_page and "Chinese" not in column.declared
            if is_narrow or (input_size and input_size[0] == SQL_VARCHAR):
                return value.encode("cp1252", "replace").decode("cp1252")
        if isinstance(value, datetime) and type_name == "DATE":
            return value.date()
        return value


class MockOracle(MockServer):
    url = "oracle+oracledb://user:s3cret@127.0.0.1/?service_name=erp"
    dialect_class, grammar, schema, version = OracleDialect_oracledb, "oracle", "erp", (19, 3)

    def __init__(self, path, monkeypatch):
        super().__init__(path, monkeypatch)
        monkeypatch.setattr(oracledb, "connect", self.connect)

        def run_batches(dialect, *_, all_objects, **__):
            for table in all_objects:
                yield from (self._describe(table, c) for c in self.tables[table].columns.values())

        monkeypatch.setattr(OracleDialect_oracledb, "_run_batches", run_batches)

    def initialize_dialect(self, dialect):
        dialect.supports_native_boolean = self.version >= (23,)

    def _describe(self, table, column):
        """Return the column's row of ALL_TAB_COLS."""
        aliases = {
            **dict.fromkeys(("INTEGER", "SMALLINT"), ("NUMBER", [None, 0])),
            "DOUBLE PRECISION": ("FLOAT", [126]),
            "REAL": ("FLOAT", [63]),
            "VARCHAR": ("VARCHAR2", column.sizes),
            "NUMERIC": ("NUMBER", column.sizes),
        }
        type_name, sizes = aliases.get(column.type_name, (column.type_name, column.sizes))
        precision, scale = [*sizes, 0][:2] if sizes else (None, None)
        return dict.fromkeys(("data_default", "comments", "identity_options")) | {
            "table_name": table,
            "column_name": column.name,
            "data_type": type_name,
            "char_length": precision,
            "data_length": precision,
            "data_precision": precision,
            "data_scale": scale,
            "nullable": "Y" if column.is_nullable else "N",
            "virtual_column": "NO",
            "default_on_null": "NO",
        }

    def open_sqlite(self):
        database = super().open_sqlite()
        # Such values are kept in the text that these functions return.
        for function in ("to_char", "sys_extract_utc", "json_serialize", "from_vector"):
            database.create_function(function, -1, lambda value, *_: value)
        database.create_function(
            "exact_number", 1, lambda text: text if text is None or "." in text else int(text)
        )
        return database

    def to_catalog_name(self, dialect, name):
        return dialect.denormalize_name(name)

    def to_public(self, dialect, name):
        return dialect.normalize_name(name)

    def parse_name(self, text):
        return text[1:-1] if text.startswith('"') else text.upper()

    def get_decoder_name(self, column):
        if column.type_name in ("NUMBER", "NUMERIC") and column.sizes:
            scale = [*column.sizes, 0][1]
            return "number" if scale == 0 else "decimal" if scale > 0 else "float"
        return {
            **dict.fromkeys(("NUMBER", "NUMERIC"), "number"),
            **dict.fromkeys(("FLOAT", "REAL"), "float"),
            **dict.fromkeys(("DATE", "TIMESTAMP"), "datetime"),
            **dict.fromkeys(
                ("TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE"), "naive"
            ),
            "INTERVAL DAY TO SECOND": "days",
            "INTERVAL YEAR TO MONTH": "months",
            "BINARY_FLOAT": "float32",
            "BOOLEAN": "bool",
            "BFILE": "bfile",
        }.get(column.type_name)

    def answer_session_statement(self, connection, sql):
        if "DBMS_LOCK" in sql:
            return [(1,)]
        if sql.startswith("SET TRANSACTION") and connection.in_transaction:
            raise oracledb.DatabaseError("ORA-01453: SET TRANSACTION must be first statement")
        return [] if sql.startswith(("SET", "ALTER SESSION")) else None

    def translate(self, sql):
        for table_name, column_name in re.findall(r"(\w+)\.(\w+) (?:IN|=|!=) ", sql):
            table = self.tables.get(table_name.upper())
            if table and table.columns[column_name.upper()].type_name == "CLOB":
                raise oracledb.DatabaseError("ORA-00932: inconsistent datatypes: got CLOB")
        sql = re.sub(r"CAST\((\S+) AS NUMBER\)", r"exact_number(\1)", sql)
        sql = re.sub(r" RETURNING CLOB|\berp\.", "", sql)
        is_extraction = re.search(r"to_char|json_serialize|from_vector", sql)
        return sql if is_extraction else sqlglot.transpile(sql, "oracle", "sqlite")[0]

    def check_retyping(self, table, column):
        if "LOB" in column.type_name + table.columns[column.name].type_name:
            raise oracledb.DatabaseError("ORA-22858: invalid alteration of datatype")

    def find_parameters(self, values_clause):
        matches = re.findall(
            r'(to_timestamp_tz\()?:(".*?"|\w+)', re.sub("'.*?'", "", values_clause)
        )
        return [(name, function) for function, name in matches]

    def convert_parameter(self, column, value, input_size, expression):
        type_name = column.type_name
        if isinstance(value, str) and not expression:
            if type_name.startswith(("DATE", "TIMESTAMP")):
                raise oracledb.DatabaseError("ORA-01861: literal does not match format string")
            # With a decimal comma in NLS_NUMERIC_CHARACTERS.
            if type_name.startswith(("NUMBER", "FLOAT", "REAL", "DOUBLE")) and "." in value:
                raise oracledb.DatabaseError("ORA-01722: invalid number")
        if isinstance(value, date):
            value = value if isinstance(value, datetime) else datetime.combine(value, time())
            keeps_fraction = input_size is oracledb.DB_TYPE_TIMESTAMP and type_name != "DATE"
            return value.replace(
                microsecond=value.microsecond if keeps_fraction else 0, tzinfo=None
            )
        return None if value == "" else value
