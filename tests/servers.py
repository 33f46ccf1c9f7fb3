"""Throwaway database servers on loopback, and fixtures for an empty database on each.

`database` runs a test on SQLite, PostgreSQL and MariaDB; `server_database` on the last two; and
`new_database("mariadb")` makes one more. A server starts when a process first needs it.
`new_database("mysql")` is for tests of MySQL alone.

These variables name a directory that is searched first for a server's programs:

    ERPCLEAN_TEST_POSTGRESQL_BIN   another PostgreSQL build
    ERPCLEAN_TEST_MARIADB_BIN      another MariaDB build, or MySQL to run MariaDB's tests on it
    ERPCLEAN_TEST_MYSQL_BIN        MySQL, for the tests of MySQL alone
"""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
import sqlalchemy as sa

import erpclean

KINDS = ("sqlite", "postgresql", "mariadb")
USER, PASSWORD = "steward", "s3cret-hunter2"
_DRIVERS = {"postgresql": "postgresql+psycopg", "mariadb": "mysql+pymysql"}
_numbers = itertools.count()


class NotInstalled(Exception):
    pass


@dataclass(frozen=True)
class Database:
    kind: str
    # As a user would write it: with the password, and without a driver.
    url: str
    server: Server | None = None

    @property
    def engine(self):
        url = sa.make_url(self.url)
        url = url.set(drivername=_DRIVERS.get(self.kind, url.drivername))
        return sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")

    def execute(self, *statements):
        """Each statement commits. On MariaDB too, "double quotes" enclose a name."""
        with self.engine.connect() as connection:
            cursor = connection.connection.cursor()
            if self.kind == "mariadb":
                cursor.execute("SET sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES'")
            for statement in statements:
                cursor.execute(statement)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def query(self, sql):
        return self.execute(sql)

    def insert(self, table, rows):
        slots = ", ".join(["?" if self.kind == "sqlite" else "%s"] * len(rows[0]))
        with self.engine.connect() as connection:
            cursor = connection.connection.cursor()
            if self.kind == "mariadb":
                # MySQL's default mode refuses zero dates.
                cursor.execute("SET sql_mode = 'STRICT_ALL_TABLES'")
            cursor.execute("BEGIN")
            cursor.executemany(f"INSERT INTO {table} VALUES ({slots})", rows)
            cursor.execute("COMMIT")

    def wait_until_alone(self):
        """A server finishes the last statement of a client that has been killed."""
        sessions = {
            "sqlite": "SELECT 1",
            "postgresql": "SELECT count(*) FROM pg_stat_activity WHERE datname = current_catalog",
            "mariadb": "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE()",
        }
        deadline = time.monotonic() + 60
        while self.query(sessions[self.kind]) != [(1,)]:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def columns(self, table):
        return [column["name"] for column in sa.inspect(self.engine).get_columns(table)]

    def key(self, table):
        return sa.inspect(self.engine).get_pk_constraint(table)["constrained_columns"]

    def tables(self):
        return sorted(sa.inspect(self.engine).get_table_names())


def run(source, target, **config):
    """A run from one database to another, or to itself, with no discovery and no report."""
    settings = {"source": source.url, "target": target.url, "discover": False, "report": ""}
    return erpclean.run(settings | config)


class Server:
    """A context manager. With `durable`, it keeps the settings that a real server has."""

    kind: str
    _bin_variable: str
    _first_database = ""
    _stop_signal = signal.SIGTERM

    def __init__(self, durable=False):
        self.durable = durable
        self.process = None
        # Neither server runs as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None

    def __enter__(self):
        with ExitStack() as undo:
            self.folder = Path(tempfile.mkdtemp(prefix=f"test-{self.kind}-"))
            undo.callback(shutil.rmtree, self.folder, ignore_errors=True)
            undo.callback(self.stop)
            if self._user:
                shutil.chown(self.folder, self._user)
            setup = self._as_user(self._setup_command())
            subprocess.run(setup, cwd=self.folder, check=True, capture_output=True)
            with socket.create_server(("127.0.0.1", 0)) as probe:
                self.port = probe.getsockname()[1]
            self.start()
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *_):
        self._undo.close()

    def _as_user(self, command):
        """With util-linux's setpriv, a server also dies when its test process is killed."""
        if not shutil.which("setpriv"):
            return command
        user = [f"--reuid={self._user}", "--regid=nogroup", "--clear-groups"] if self._user else []
        return ["setpriv", *user, f"--pdeathsig={self._stop_signal.name}", *command]

    def start(self):
        log = self.folder / "server.log"
        with log.open("ab") as output:
            command = self._as_user(self._server_command())
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.admin.query("SELECT 1")
                return
            except sa.exc.OperationalError:
                time.sleep(0.05)
        raise RuntimeError(f"{self.kind} did not start:\n{log.read_text()}")

    def stop(self):
        """Abruptly, as in a crash. `start` brings it back, with its data, on the same port."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(self._stop_signal)
            self.process.wait()

    @contextmanager
    def suspend_processes(self):
        """Send SIGSTOP to the server and its child processes, and SIGCONT on exit."""
        parent = psutil.Process(self.process.pid)
        with ExitStack() as resumptions:
            parent.suspend()
            resumptions.callback(parent.resume)
            for child in parent.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.suspend()
                    resumptions.callback(child.resume)
            yield

    def find_program(self, name):
        debian_directories = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        directories = [os.environ.get(self._bin_variable), *debian_directories, "/usr/sbin"]
        directories.append(os.environ.get("PATH"))
        search_path = os.pathsep.join(str(directory) for directory in directories if directory)
        if program := shutil.which(name, path=search_path):
            return program
        raise NotInstalled(f"needs {name}: install it, or set {self._bin_variable}")

    def url(self, database, user=USER, password=PASSWORD):
        return f"{self.kind}://{user}:{password}@127.0.0.1:{self.port}/{database}"

    @property
    def admin(self):
        return Database(self.kind, self.url(self._first_database), self)

    def new_database(self):
        name = f"erp{next(_numbers)}"
        self.admin.execute(f"CREATE DATABASE {name}")
        return Database(self.kind, self.url(name), self)


class Postgresql(Server):
    kind = "postgresql"
    _bin_variable = "ERPCLEAN_TEST_POSTGRESQL_BIN"
    _first_database = "postgres"
    _stop_signal = getattr(signal, "SIGQUIT", signal.SIGTERM)

    def _setup_command(self):
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        access = [f"--username={USER}", "--pwfile=password", "--auth=md5"]
        options = ["--encoding=UTF8", "--no-locale", "--no-sync"]
        return [self.find_program("initdb"), "data", *access, *options]

    def _server_command(self):
        settings = ["listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories="]
        settings += ["timezone=UTC"]
        settings += [] if self.durable else ["fsync=off"]
        return [self.find_program("postgres"), "-D", "data", *(f"--{s}" for s in settings)]

    def cut_connections(self):
        others = "pid <> pg_backend_pid() AND backend_type = 'client backend'"
        self.admin.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")


class Mariadb(Server):
    kind = "mariadb"
    _bin_variable = "ERPCLEAN_TEST_MARIADB_BIN"
    _stop_signal = getattr(signal, "SIGKILL", signal.SIGTERM)

    def _options(self):
        quick = ["--innodb-log-file-size=16M", "--innodb-flush-method=nosync", "--skip-sync-frm"]
        places = [f"--datadir={self.folder / 'data'}", f"--tmpdir={self.folder}"]
        return ["--no-defaults", *places, *([] if self.durable else quick)]

    def _setup_command(self):
        account = f"'{USER}'@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'"
        grant = f"GRANT ALL ON *.* TO {account} WITH GRANT OPTION;\n"
        (self.folder / "first.sql").write_text(grant)
        (self.folder / "first.sql").chmod(0o644)
        return [self.find_program("mariadb-install-db"), *self._options(), "--skip-test-db"]

    def _server_command(self):
        network = ["--bind-address=127.0.0.1", f"--port={self.port}", "--skip-name-resolve"]
        files = [f"--socket={self.folder / 'socket'}", f"--init-file={self.folder / 'first.sql'}"]
        # Debian's default, whose collation is blind to case, accents and trailing blanks.
        text = ["--character-set-server=utf8mb4", "--collation-server=utf8mb4_general_ci"]
        network += ["--default-time-zone=+00:00"]
        return [self.find_program("mariadbd"), *self._options(), *network, *files, *text]

    def cut_connections(self):
        others = f"user = '{USER}' AND id <> connection_id()"
        ids = self.admin.query(f"SELECT id FROM information_schema.processlist WHERE {others}")
        with self.admin.engine.connect() as connection:
            for (session_id,) in ids:
                # The session may have ended since it was listed.
                with suppress(sa.exc.OperationalError):
                    connection.exec_driver_sql(f"KILL {session_id}")


class Mysql(Mariadb):
    """Its `kind` is MariaDB's, so that tests use the same SQL on both."""

    _bin_variable = "ERPCLEAN_TEST_MYSQL_BIN"

    def _find_server_program(self):
        program = Path(self.find_program("mysqld"))
        if program.with_name("mariadbd").exists():
            raise NotInstalled(f"needs MySQL's mysqld, not MariaDB's: set {self._bin_variable}")
        return str(program)

    def _options(self):
        directories = [f"--datadir={self.folder / 'data'}", f"--tmpdir={self.folder}"]
        no_sync = ["--innodb-flush-method=nosync", "--innodb-doublewrite=OFF", "--skip-log-bin"]
        return ["--no-defaults", *directories, *([] if self.durable else no_sync)]

    def _setup_command(self):
        account = f"'{USER}'@'127.0.0.1'"
        init_file = self.folder / "first.sql"
        init_file.write_text(
            f"CREATE USER IF NOT EXISTS {account} IDENTIFIED BY '{PASSWORD}';\n"
            f"GRANT ALL ON *.* TO {account} WITH GRANT OPTION;\n"
        )
        init_file.chmod(0o644)
        initialize = ["--initialize", f"--init-file={init_file}"]
        return [self._find_server_program(), *self._options(), *initialize]

    def _server_command(self):
        network = ["--bind-address=127.0.0.1", f"--port={self.port}", "--skip-name-resolve"]
        network += ["--mysqlx=OFF", f"--socket={self.folder / 'socket'}"]
        settings = ["--default-time-zone=+00:00", "--performance-schema=OFF"]
        return [self._find_server_program(), *self._options(), *network, *settings]


class MysqlForMariadbTests(Mysql):
    _bin_variable = Mariadb._bin_variable


class Pgbouncer(Server):
    """A connection pooler in front of the running PostgreSQL server `backend`."""

    kind = "postgresql"
    _bin_variable = "ERPCLEAN_TEST_PGBOUNCER_BIN"
    _first_database = "postgres"

    def __init__(self, backend, pool_mode):
        super().__init__()
        self.backend, self.pool_mode = backend, pool_mode

    def _setup_command(self):
        return [self.find_program("pgbouncer"), "--version"]

    def _server_command(self):
        lines = [
            "[databases]",
            f"* = host=127.0.0.1 port={self.backend.port}",
            "[pgbouncer]",
            f"listen_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =",
            "auth_type = md5\nauth_file = users.txt",
            f"pool_mode = {self.pool_mode}",
            # Session state then survives a client in either pool mode.
            "server_reset_query =",
            # Consecutive transactions of one client then use different server connections.
            "server_round_robin = 1",
        ]
        files = {"pgbouncer.ini": "\n".join(lines), "users.txt": f'"{USER}" "{PASSWORD}"'}
        for name, content in files.items():
            (self.folder / name).write_text(content + "\n")
            (self.folder / name).chmod(0o644)
        return [self.find_program("pgbouncer"), "pgbouncer.ini"]


def _get_mariadb_class():
    directory = os.environ.get(Mariadb._bin_variable)
    is_mysql = directory and not shutil.which("mariadbd", path=directory)
    return MysqlForMariadbTests if is_mysql else Mariadb


SERVERS = {"postgresql": Postgresql, "mariadb": _get_mariadb_class()}


@pytest.fixture(scope="session")
def server_of():
    """This process's server of a kind, so each xdist worker has its own."""
    running = {}

    def server(kind):
        if kind not in running:
            try:
                running[kind] = stack.enter_context((SERVERS | {"mysql": Mysql})[kind]())
            except NotInstalled as absent:
                pytest.skip(str(absent))
        return running[kind]

    with ExitStack() as stack:
        yield server


@pytest.fixture
def new_database(server_of, tmp_path):
    def make(kind):
        if kind == "sqlite":
            return Database(kind, f"sqlite:///{tmp_path / f'erp{next(_numbers)}.db'}")
        return server_of(kind).new_database()

    return make


@pytest.fixture(params=KINDS)
def database(request, new_database):
    return new_database(request.param)


@pytest.fixture(params=list(SERVERS))
def server_database(request, new_database):
    return new_database(request.param)
