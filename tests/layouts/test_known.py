"""The ERPs that have a layout."""

import contextlib
import sqlite3
from pathlib import Path

import pandas as pd
import pytest

import erpclean
from erpclean_rules.config.layouts import layout_files
from layouts.factory import WRITERS, Factory, table
from support import cli, execute, shared

AS_OF = "2026-06-30"
FAULTS = {
    ("bom-cycle", "AXLE>HUB"),
    ("bom-cycle", "HUB>AXLE"),
    ("bom-line-duplicate", "WHEEL>RIM"),
    ("reference-missing", "FRAME>GHOST"),
    ("reference-inactive", "FRAME>PAINT"),
    ("work-order-quantity-inconsistent", "order 3"),
    ("order-overdue", "order 4"),
    ("stock-negative", "stock RIM"),
    ("price-not-positive", "purchase 4"),
}
every_erp = pytest.mark.parametrize("erp", WRITERS)


def frames(tables):
    return {
        name: pd.DataFrame(rows, dtype=object).drop(columns="about", errors="ignore")
        for name, rows in tables.items()
    }


def as_files(tables):
    Path("erp").mkdir()
    for name, frame in frames(tables).items():
        frame.to_csv(f"erp/{name}.csv", index=False)
    return "erp"


def as_database(tables):
    with contextlib.closing(sqlite3.connect("erp.db")) as connection:
        for name, frame in frames(tables).items():
            frame.to_sql(name, connection, index=False)
    return "erp.db"


def run(source, **settings):
    return erpclean.run({"source": source, "as_of": AS_OF} | settings, dry_run=True)


def faults(tables, done):
    """Each rule's findings, with what the row stands for."""
    found = set()
    for one in done.findings[done.findings["kind"] == "rule"].to_dict("records"):
        rows, key = tables[one["table"]], one["key"]
        if "_row" in key:
            rows, key = [rows[int(key["_row"]) - 2]], {}
        row = next(r for r in rows if all(str(r[c]) == value for c, value in key.items()))
        found.add((one["rule"], row.get("about", one["message"])))
    return found


def said(done):
    return " ".join(note.text.en for note in done.notes)


def test_the_factory_is_written_for_every_layout():
    assert WRITERS.keys() == layout_files().keys()


@every_erp
def test_one_factory_gives_the_same_findings_in_every_erp(erp):
    tables = WRITERS[erp](Factory().with_faults())

    done = run(as_files(tables))

    assert faults(tables, done) == FAULTS
    for role in ("items", "BOM", "work orders", "stock", "purchases"):
        assert f"({role})" in said(done)


@every_erp
def test_a_sound_factory_has_no_findings_in_a_database_in_lower_case(erp):
    tables = {
        f"dbo.{name.lower()}": [{c.lower(): v for c, v in row.items()} for row in rows]
        for name, rows in WRITERS[erp](Factory()).items()
    }

    done = run(as_database(tables))

    assert "(BOM)" in said(done)
    assert faults(tables, done) == set()


@every_erp
def test_the_withdrawn_bom_would_close_a_loop_if_it_were_live(erp):
    factory = Factory()
    factory.boms[-1].live = True
    tables = WRITERS[erp](factory)

    found = faults(tables, erpclean.check(frames(tables), {"as_of": AS_OF}))

    loop = {about for rule, about in found if rule == "bom-cycle"}
    assert loop == {"BIKE>WHEEL", "WHEEL>RIM", "RIM>BIKE"}


# AdventureWorks has no standing routings, and Odoo no flag for a made item.
@pytest.mark.parametrize("erp", sorted(WRITERS.keys() - {"adventureworks", "odoo"}))
def test_a_made_item_without_a_routing_is_found(erp):
    factory = Factory()
    del factory.steps["FRAME"]
    tables = WRITERS[erp](factory)

    done = erpclean.check(frames(tables), {"as_of": AS_OF})

    assert list(done.findings.loc[done.findings["kind"] == "rule", "rule"]) == ["routing-missing"]


def test_an_odoo_variant_may_be_made_from_its_sibling():
    tables = WRITERS["odoo"](Factory())
    frame = tables["product_product"][4]
    tables["product_product"].append(frame | {"id": 20})
    tables["mrp_bom"].append(tables["mrp_bom"][4] | {"id": 20, "product_id": 20, "sequence": 0})
    tables["mrp_bom_line"] += table("id bom_id product_id product_qty", [(20, 20, frame["id"], 1)])

    assert faults(tables, run(as_files(tables))) == set()


def test_a_sap_line_that_a_change_removed_is_no_edge():
    factory = Factory()
    factory.boms[3].lines.append(("HUB", 1))
    tables = WRITERS["sap"](factory)
    node = next(row["STLKN"] for row in tables["STPO"] if row["about"] == "AXLE>HUB")
    selected = next(row for row in tables["STAS"] if row["STLKN"] == node)
    tables["STAS"].append(selected | {"STASZ": 999, "DATUV": "20260101", "LKENZ": "X"})
    source = as_files(tables)

    assert faults(tables, run(source)) == set()
    assert ("bom-cycle", "AXLE>HUB") in faults(tables, run(source, as_of="2025-12-31"))


def test_sap_without_client_or_selection_table_still_has_its_edges():
    whole = WRITERS["sap"](Factory().with_faults())
    tables = {
        name: [{c: v for c, v in row.items() if c != "MANDT"} for row in whole[name]]
        for name in ("MARA", "MAST", "STPO")
    }
    tables["MAST"] = [row for row in tables["MAST"] if row["MATNR"] != "RIM"]
    tables["STPO"] = [row for row in tables["STPO"] if row["about"] != "RIM>BIKE"]

    rules = {rule for rule, _ in faults(tables, run(as_files(tables)))}

    assert rules == {"bom-cycle", "reference-missing", "reference-inactive"}


def test_lines_without_their_header_table_say_what_is_missing():
    tables = WRITERS["erpnext"](Factory())
    del tables["tabBOM"]

    done = run(as_files(tables))

    assert "needs tabBOM too" in said(done)
    assert faults(tables, done) == set()


def test_a_listed_table_brings_the_tables_that_its_fields_go_through():
    tables = WRITERS["yonyou-u8"](Factory().with_faults())

    done = run(as_database(tables), tables=["bom_opcomponent"])

    assert list(done.rows) == ["bom_opcomponent"]
    assert ("bom-cycle", "AXLE>HUB") in faults(tables, done)


def test_an_item_master_that_is_a_view_is_found():
    tables = WRITERS["kingdee-k3"](Factory().with_faults())
    source = as_database(tables)
    execute(
        source, "ALTER TABLE t_ICItem RENAME TO core; CREATE VIEW t_ICItem AS SELECT * FROM core"
    )

    assert faults(tables, run(source)) == FAULTS


@pytest.mark.parametrize(
    ("settings", "recognised"),
    [
        ({"layout": "none"}, False),
        ({"discover": False}, False),
        ({"layout": "SAP"}, False),
        ({"layout": "erpnext", "discover": False}, True),
    ],
)
def test_the_configuration_forces_or_stops_a_layout(settings, recognised):
    tables = WRITERS["erpnext"](Factory().with_faults())

    assert faults(tables, run(as_files(tables), **settings)) == (FAULTS if recognised else set())


def test_an_unknown_layout_is_refused_with_the_near_name():
    with pytest.raises(erpclean.ConfigError, match='Did you mean "odoo"'):
        run(as_files(WRITERS["odoo"](Factory())), layout="odo")


def test_what_the_user_declared_stands():
    tables = WRITERS["erpnext"](Factory().with_faults())
    listed = {name: {} for name in tables}
    listed["tabBin"] = {
        "role": "reservation",
        "fields": {"item": "item_code", "quantity": "actual_qty"},
    }
    listed["tabWork Order"] = {"key": ["production_item", "qty"]}

    done = run(as_files(tables), tables=listed, rules={"order-overdue": "off"})

    rules = set(done.findings["rule"])
    assert "bom-cycle" in rules
    assert not rules & {"stock-negative", "order-overdue"}
    order = done.findings[done.findings["rule"] == "work-order-quantity-inconsistent"]
    assert list(order["key"]) == [{"production_item": "BIKE", "qty": "0"}]


def test_among_thousands_of_tables_it_takes_production_and_its_masters():
    source = as_database(WRITERS["odoo"](Factory().with_faults()))
    execute(
        source,
        "BEGIN;"
        + "".join(f"CREATE TABLE account_{n} (id, parent_id, name);" for n in range(3000))
        + """CREATE TABLE res_company (id PRIMARY KEY); INSERT INTO res_company VALUES (1);
        CREATE TABLE res_users (id PRIMARY KEY, password); INSERT INTO res_users VALUES (1, 'x');
        ALTER TABLE mrp_bom ADD company_id REFERENCES res_company;
        ALTER TABLE mrp_bom ADD create_uid REFERENCES res_users; COMMIT;""",
    )

    done = run(source)

    assert set(done.rows) == {*WRITERS["odoo"](Factory()), "res_company"}
    assert "Left out 3,001" in said(done)


def test_among_many_tables_of_an_unknown_erp_too():
    filler = "".join(f"CREATE TABLE gl_{n} (id, parent_id, name, qty);" for n in range(1100))
    execute("erp.db", f"BEGIN; {filler} COMMIT;")
    refused = cli("run", "erp.db", "--dry-run")
    assert (refused.code, "--table" in refused.err) == (2, True)
    assert cli("run", "erp.db", "--dry-run", "--table", "gl_7").code == 0

    execute(
        "erp.db",
        """CREATE TABLE part_master (part_no, description); CREATE TABLE x17 (assy, comp, qty_per);
        CREATE TABLE product_categories (id, parent_id, name);
        INSERT INTO part_master VALUES ('A', 'a'), ('B', 'b');
        INSERT INTO x17 VALUES ('A', 'B', 1), ('B', 'A', 1);""",
    )
    done = run("erp.db")

    assert set(done.rows) == {"part_master", "x17"}
    assert set(done.findings["rule"]) == {"bom-cycle"}


def test_adventureworks_needs_no_configuration():
    done = run(str(shared("adventureworks/tables")), layout="adventureworks", discover=False)

    for role in ("items", "BOM", "operations", "work orders", "stock", "purchases"):
        assert f"({role})" in said(done)
    found = [(rule, *key.values()) for rule, key in done.findings[["rule", "key"]].to_numpy()]
    assert sorted(found) == [
        ("item-make-without-bom", "837"),
        *(("order-overdue", "4001", line) for line in ("8789", "8790", "8791")),
    ]
