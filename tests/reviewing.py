"""What the tests of reviewing share."""

import html
import re

from support import cli, write_config

TABLES = {
    "item": {"role": "item", "fields": {"item": "code", "low_level_code": "llc"}},
    "bom": {"role": "bom", "fields": {"parent": "parent", "component": "part"}},
    "orders": {
        "columns": {"item": {"references": "item.code"}, "quantity": {"min": 1, "max": 1000}},
        "checks": ["start_at <= end_at"],
    },
}
# Each planted fault's table and key.
DERIVED = ("item", "BOLT")
SUGGESTED = ("orders", "2")
TOO_LOW = ("orders", "3")
TOO_HIGH = ("orders", "4")
WHOLE_ROW = ("orders", "5")
SAME_CAUSE = [("orders", "6"), ("orders", "7")]

HOSTILE = [
    "<script>alert(1)</script>",
    "=cmd|' /C calc'!A0",
    "O'Brien's 3\" pipe",
    "back\\slash\\",
    "two\nlines\r\n-- ; three",
    "@SUM(1)",
    "-2+3",
    "<r>图纸 100%s :x</r>",
]


def run(*options):
    done = cli("run", *options)
    assert done.code == 0, done.err


def findings(*options):
    """By table and key. Of two findings on one row, the more urgent."""
    listed = cli("findings", "--format", "json", *options).json
    return {(f["table"], ",".join(map(str, f["key"].values()))): f for f in reversed(listed)}


def decide(action, place, *options):
    done = cli("decide", action, findings()[place]["id"], *options)
    assert done.code == 0, done.err


def changes(*options):
    done = cli("changes", *options)
    assert done.code == 0, done.err
    return done.out


def parse_form(response, action=""):
    """Return the hidden fields of the page's last POST form whose action starts with `action`."""
    form = re.findall(rf'(?s)method="post" action="{action}.*?</form>', response.text)[-1]
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in fields}


def apply_script(database, script):
    """As a client would: a statement to a line."""
    statements = [line for line in script.splitlines() if not line.startswith("--")]
    database.execute(*statements)


class Plant:
    """Source and target are one database. It has had its first run."""

    def __init__(self, database):
        self.database = database
        self.execute, self.query = database.execute, database.query
        if database.kind == "mariadb":
            # Its usual collation would let full-width letters pass.
            self.execute("ALTER DATABASE COLLATE utf8mb4_bin")
        self.execute(
            "CREATE TABLE item (code VARCHAR(20) PRIMARY KEY, llc INTEGER)",
            "INSERT INTO item VALUES ('PUMP', 0), ('MOTOR', 1), ('BOLT', 1), ('SEAL', 1)",
            "CREATE TABLE bom (id INTEGER PRIMARY KEY, parent VARCHAR(20), part VARCHAR(20))",
            "INSERT INTO bom VALUES (1, 'PUMP', 'MOTOR'), (2, 'MOTOR', 'BOLT')",
            "INSERT INTO bom VALUES (3, 'PUMP', 'SEAL')",
            """CREATE TABLE orders (id INTEGER PRIMARY KEY, item VARCHAR(20), quantity INTEGER,
                start_at DATE, end_at DATE, note VARCHAR(99))""",
            """INSERT INTO orders (id, item, quantity, start_at, end_at) VALUES
                (1, 'PUMP', 10, '2026-01-05', '2026-01-09'),
                (2, 'ＰＵＭＰ', 10, '2026-01-05', '2026-01-09'),
                (3, 'PUMP', -5, '2026-01-05', '2026-01-09'),
                (4, 'PUMP', 5000, '2026-01-05', '2026-01-09'),
                (5, 'PUMP', 10, '2026-01-05', '2025-01-09'),
                (6, 'GHOST', 10, '2026-01-05', '2026-01-09'),
                (7, 'GHOST', 10, '2026-01-05', '2026-01-09')""",
        )
        self.configure()
        run()

    def configure(self, tables=TABLES, **more):
        url = self.database.url
        write_config(source=url, target=url, conventions={"top_level": 0}, tables=tables, **more)

    def order(self, id, column):
        """A cell of the cleaned table, and its row's quality."""
        return tuple(self.query(f"SELECT {column}, _quality FROM clean_orders WHERE id = {id}")[0])

    def bolt_code(self):
        return self.query("SELECT llc FROM clean_item WHERE code = 'BOLT'")[0][0]

    def decisions(self):
        listed = self.query("SELECT action, decided_by, reason FROM erpclean_decision ORDER BY id")
        return [tuple(row) for row in listed]

    def dump(self):
        return [self.query(f"SELECT * FROM {name} ORDER BY 1") for name in TABLES]
