"""Recognising an ERP that has no layout. A table is its CSV text, with ; to end a row."""

from itertools import chain
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import erpclean
from erpclean.demo.building import build
from erpclean_rules import layouts
from erpclean_rules.config.roles import roles as known_roles
from erpclean_rules.layouts.vocabulary import vocabulary
from support import cli

EDGES = "BIKE,FRAME,1;BIKE,WHEEL,2;WHEEL,SPOKE,36;WHEEL,RIM,1"
ITEMS = "BIKE,Bike;FRAME,Frame;WHEEL,Wheel;SPOKE,Spoke;RIM,Rim"
MASTER = {"items": f"item_code,name;{ITEMS}"}


def write(tables):
    folder = Path("erp")
    folder.mkdir(exist_ok=True)
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text.replace(";", "\n") + "\n", "utf-8")
    return folder


def recognised(tables):
    """What `init` writes of the tables that have a role, and what it says."""
    done = cli("init", write(tables), "--force")
    assert done.code == 0, done.err
    written = yaml.safe_load(Path("config.yaml").read_text("utf-8"))["tables"]
    return {name: own for name, own in written.items() if own and "role" in own}, done.out


def fields(tables, name):
    return recognised(tables)[0][name]["fields"]


def roles(tables):
    return {name: own["role"] for name, own in recognised(tables)[0].items()}


@pytest.mark.parametrize(
    "headers",
    [
        "parent,child,qty",
        "Assembly,Sub Part,Qty",
        "parent_item_id,component_item_id,quantity_per",
        "ParentPartNo,ChildPartNo,QtyPer",
        "PARENTITEM,COMPITEM,QTYPER",
        "Parent P/N,Component P/N,Qty (pcs)",
        "Assy #,Part #,Qty per Assy",
        "item,component,usage",
        "PART,SUBPART,QUANTITY",
        "Material,Component,Qty/Assy",
        "finished_good,raw_material,qty_per_unit",
        "FParentID,FChildID,FQty",
        "ps_parent,ps_comp,ps_qty_per",
        "Next Higher Assembly,Part Number,QPA",
        "母件编码,子件编码,基本用量",
        "父项,子项,用量",
        "父项物料编码,子项物料编码,用量:分子",
        "*上级物料,*下级物料,*单位用量（个）",
        "產品料號,子件料號,組成用量",
        "主件品号,元件品号,组成用量",
        "成品编码,材料编码,单耗",
        "物料编码(父项),物料编码(子项),数量",
        "父件 Parent,子件 Component,用量 Qty",
        "ＰＡＲＥＮＴ,ＣＯＭＰＯＮＥＮＴ,ＱＴＹ",
    ],
)
def test_a_bom_export_alone_is_known_by_its_headers(headers):
    wanted = dict(zip(["parent", "component", "quantity"], headers.split(","), strict=True))

    assert fields({"export": f"{headers};{EDGES}"}, "export") == wanted


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("staff", "employee_id,parent_id,name,level;1,,Ann,0;2,1,Bo,1;3,2,Cy,2"),
        ("tree", "parent,child,level;,CEO,0;CEO,CTO,1;CTO,Dev,2"),
        ("org_chart", "parent,child,qty;CEO,CTO,1;CTO,Dev,12;CTO,QA,3"),
        ("product_categories", "id,parent_id,name,level;1,,All,0;2,1,Bikes,1;3,2,Road,2"),
        ("Sheet1", "category_code,parent_code,level,qty;A,,0,9;B,A,1,4;C,B,2,1"),
        ("Sheet1", "code,parent_code,name,level;A,,All,0;B,A,Bikes,1;C,B,Road,2"),
        ("menu", "parent,item,level;,File,0;File,Open,1;File,Save,1"),
        ("物料分类", "编码,上级编码,名称,层级;01,,全部,0;0101,01,原料,1;0102,01,成品,1"),
        ("Sheet1", "部门编码,上级部门,层级,人数;A,,0,9;B,A,1,4;C,B,2,1"),
        ("Sheet1", "上级,下级,层级;总经理,经理,1;经理,主管,2"),
        ("accounts", "parent,sub,level;1,11,1;11,111,2"),
        ("Sheet1", "item,substitute,qty;A,B,1;C,D,1"),
        ("Sheet1", "product,region,quantity,price;A,N,1,2;A,S,3,2;B,N,1,5"),
    ],
)
def test_other_trees_and_lists_are_no_bom(name, text):
    assert roles({name: text}) == {}


def test_an_item_master_with_variants_is_no_bom():
    text = "sku,name,parent_sku;A,Shirt,;A-S,Small shirt,A;A-M,Medium shirt,A"

    assert roles({"products": text}) == {"products": "item"}


@pytest.mark.parametrize(
    ("headers", "levels"),
    [
        ("Level,Part Number,Description,Qty", ["0", "1", "2", "2", "1"]),
        ("层级,物料编码,物料名称,用量", ["0", ".1", "..2", "..2", ".1"]),
        ("ITEM NO.,PART NUMBER,DESCRIPTION,QTY.", ["1", "1.1", "1.1.1", "1.1.2", "1.2"]),
    ],
)
def test_an_indented_export_has_a_level_and_no_parent(headers, levels):
    parts = ["BIKE", "WHEEL", "SPOKE", "RIM", "FRAME"]
    rows = ";".join(f"{level},{part},x,1" for level, part in zip(levels, parts, strict=True))
    level, component, _, quantity = headers.split(",")

    found = fields({"export": f"{headers};{rows}"}, "export")

    assert found == {"component": component, "quantity": quantity, "level": level}


def test_a_column_that_names_the_end_product_is_no_parent():
    rows = "BIKE,1,WHEEL,2;BIKE,2,HUB,1;BIKE,3,AXLE,1;BIKE,1,FRAME,1"

    assert "parent" not in fields({"bom": f"产品编码,层次,子件编码,用量;{rows}"}, "bom")


def test_a_list_sorted_by_level_is_not_read_as_indented():
    rows = ";".join(f"{n // 6},P{n},1" for n in range(18))

    found, said = recognised({"bom": f"level,part,qty;{rows}"})

    assert found == {}
    assert "not in the order of an indented BOM" in said


def test_rows_that_point_at_rows():
    text = "id,parent_id,part_no,qty;1,0,BIKE,1;2,1,WHEEL,2;3,2,SPOKE,36;4,1,FRAME,1"

    found = fields({"bom": text}, "bom")

    assert (found["row"], found["parent_row"]) == ("id", {"column": "parent_id", "unset": ["0"]})
    assert "parent" not in found


@pytest.mark.parametrize(
    "tables",
    [
        {
            "bom_header": "id,product_code,qty,status;1,BIKE,1,Released;2,WHEEL,10,Draft",
            "bom_lines": "id,bom_id,item_code,qty;1,1,FRAME,1;2,1,WHEEL,2;3,2,SPOKE,360",
        },
        {
            "BOM表头": "BOM编号,母件编码,基础数量,状态;B1,BIKE,1,已审核;B2,WHEEL,10,未审核",
            "BOM明细": "序号,BOM编号,子件编码,用量;1,B1,FRAME,1;2,B1,WHEEL,2;1,B2,SPOKE,360",
        },
    ],
)
def test_header_and_lines(tables):
    header, lines = tables
    key, parent, base, _ = tables[header].split(";")[0].split(",")
    _, link, component, quantity = tables[lines].split(";")[0].split(",")

    found = recognised(tables | MASTER)[0]

    assert found.keys() == {lines, "items"}
    assert found[lines]["joins"] == {"header": {"table": header, "match": {key: link}}}
    wanted = {"parent": f"header.{parent}", "base_quantity": f"header.{base}", "bom": link}
    assert (wanted | {"component": component, "quantity": quantity}).items() <= found[lines][
        "fields"
    ].items()
    assert found[lines]["fields"]["active"]["column"].startswith("header.")


def test_the_textbooks_tables():
    found = recognised(
        {
            "物料主文件": "物料编码,名称,低层码,提前期(周),累计提前期;"
            "A,车,0,1,4;B,轮,1,2,3;C,辐,2,1,1",
            "BOM期量表": "行号,父项,子项,用量,所在层次,低层码;1,,A,1,0,0;2,A,B,2,1,1;3,B,C,9,2,2",
        }
    )[0]

    assert found["物料主文件"]["fields"] == {
        "item": "物料编码",
        "name": "名称",
        "lead_time": "提前期(周)",
        "cumulative_lead_time": "累计提前期",
        "low_level_code": "低层码",
    }
    assert list(found["BOM期量表"]["fields"].values()) == [
        "父项",
        "子项",
        "用量",
        "所在层次",
        "低层码",
    ]


def test_a_whole_plant_in_names_that_say_nothing():
    tables = {
        "t1": "PartNo,Descr,UOM,MakeBuy,LT;BIKE,a,EA,M,2;"
        "FRAME,b,EA,B,9;WHEEL,c,EA,M,1;SPOKE,d,EA,B,5;RIM,e,EA,B,5",
        "t2": f"Assy,Comp,QtyPer;{EDGES}",
        "t3": "WO,PartNo,OrderQty,QtyDone,DueDate,Status;"
        "W1,BIKE,5,5,2026-01-05,Closed;W2,WHEEL,9,0,2026-02-05,Open",
        "t4": "PartNo,Whse,OnHand;BIKE,A,1;RIM,A,5;RIM,B,0",
        "t5": "PO No,Vendor,PartNo,Qty,Unit Price;P1,V1,RIM,5,2.5;P1,V1,SPOKE,90,0.1",
        "t6": "PartNo,OpSeq,WorkCenter,SetupHrs,RunHrs;BIKE,10,ASM,1,0.5;BIKE,20,QC,0,0.1",
        "t7": "WO,Component,QtyRequired;W2,SPOKE,324;W2,RIM,9",
    }

    assert list(roles(tables).values()) == [
        "item", "bom", "work_order", "stock", "purchase", "operation", "requirement"
    ]  # fmt: skip


def test_items_named_by_id_here_and_by_code_there_meet_in_the_master():
    found = recognised(
        {
            "parts": "id,part_no,name;1,BIKE,a;2,WHEEL,b;3,SPOKE,c",
            "bom": "parent_id,component_id,qty;1,2,2;2,3,36",
            "work_orders": "id,part_id,qty;1,1,5;2,2,10",
            "stock": "part_no,qty;BIKE,1;SPOKE,50",
        }
    )[0]

    assert found["parts"]["fields"]["item"] == "id"
    assert found["stock"]["joins"] == {
        "item_master": {"table": "parts", "match": {"part_no": "part_no"}}
    }
    assert found["stock"]["fields"]["item"] == "item_master.id"


@pytest.mark.parametrize(
    ("tables", "kept", "phrase"),
    [
        (
            {"bom": "parent,assembly,component,qty;A,X,B,1;A,Y,C,1;B,Y,D,1;C,Z,D,1;X,Z,Y,1"},
            {},
            "parent, assembly fit parent equally well",
        ),
        (
            dict.fromkeys(("ebom", "mbom"), f"parent,component,qty;{EDGES}") | MASTER,
            {"items": "item"},
            "ebom, mbom fit the role bom equally well",
        ),
        (
            dict.fromkeys(("bom", "bom_bak"), f"parent,component,qty;{EDGES}"),
            {"bom": "bom"},
            "this one is the copy",
        ),
        (
            {"links": "parent,child,qty;x,y,1;y,z,2;x,w,1"} | MASTER,
            {"items": "item"},
            "Most of the codes in it are not in items",
        ),
        (
            {"bom": "parent,child,qty;x,y,1;y,z,2;x,w,1"} | MASTER,
            {"bom": "bom"},
            "items was not taken as the item master",
        ),
        (
            {
                "products": "id,name;1,Bike;2,Trike",
                "materials": "id,name;1,Steel;2,Rubber;3,Paint",
                "bom": "product_id,material_id,qty;1,1,2;1,2,1;2,1,3;2,3,1",
            },
            {},
            "could be those of any of materials, products",
        ),
        (
            {"bom": "parent,child,qty;A,B,1;,C,1;,D,1;,H,1;B,E,1;,F,1;,G,1"},
            {},
            "as merged cells do",
        ),
    ],
)
def test_where_the_reading_is_in_doubt_it_says_so(tables, kept, phrase):
    found, said = recognised(tables)

    assert {name: own["role"] for name, own in found.items()} == kept
    assert phrase in said


@pytest.mark.parametrize("headers", ["itm_no,whs,qoh", "item_cd,wh_cd,inv_qty", "item,loc,qty"])
def test_balances_named_inv_are_no_item_master(headers):
    stock = {"inv": f"{headers};RIM,A,9;SPOKE,A,4"}

    assert roles(stock) == {"inv": "stock"}
    assert roles(stock | MASTER) == {"inv": "stock", "items": "item"}


def test_a_master_named_inv_is_one_though_it_has_balances():
    assert roles({"inv": "itm_no,descr,qoh;RIM,Rim,9;SPOKE,Spoke,4"}) == {"inv": "item"}


@pytest.mark.parametrize("headers", ["eff_dt,exp_dt", "Date In,Date Out", "st_dt,ed_dt"])
def test_terse_dates_end_a_line(headers):
    found = fields({"bom": f"parent,child,qty,{headers};A,B,1,2020-01-01,2021-01-01"}, "bom")

    assert f"{found['valid_from']},{found['valid_to']}" == headers


@pytest.mark.parametrize(
    "master",
    [
        "item,llc;BIKE,0;FRAME,1;WHEEL,1;SPOKE,2;RIM,2",
        "item,make_buy;BIKE,M;FRAME,B;WHEEL,M;SPOKE,B;RIM,B",
    ],
)
def test_the_master_shows_which_unnamed_column_is_the_parent(master):
    upward = ";".join(f"{c},{p},{q}" for p, c, q in (e.split(",") for e in EDGES.split(";")))

    found = fields({"items": master, "bom": f"xa,xb,qty;{upward}"}, "bom")

    assert found == {"parent": "xb", "component": "xa", "quantity": "qty"}


def test_a_bom_whose_ends_nothing_shows_is_not_passed_over_in_silence():
    found, said = recognised({"bom": f"xa,xb,qty;{EDGES}"} | MASTER)

    assert list(found) == ["items"]
    assert "which columns hold the parent and the component" in said
    assert fields({"bom": f"p_item,c_item,qty;{EDGES}"} | MASTER, "bom")["parent"] == "p_item"


@pytest.mark.parametrize(("word", "believed"), [("自制", True), ("成品", False)])
def test_items_called_made_are_made_though_few_have_a_bom(word, believed):
    items = f"物料编码,物料属性;A,{word};B,外购;C,{word};D,{word}"

    found = fields({"物料": items, "BOM": "父项,子项,用量;A,B,1"}, "物料")

    assert ("made" in found) == believed


def test_a_ledger_is_no_stock_balance():
    moves = "item,warehouse,date,qty;RIM,A,2026-01-01,9;RIM,A,2026-01-02,-4;RIM,A,2026-01-03,-1"

    assert roles({"inventory": moves, "stock_movements": moves} | MASTER) == {"items": "item"}


def test_a_header_is_believed_only_if_the_values_agree():
    text = "parent,child,qty,level,scrap;A,B,1,high,none;B,C,2,low,some"

    assert fields({"bom": text}, "bom").keys() == {"parent", "component", "quantity"}


@given(st.permutations(range(5)), st.permutations(range(4)))
def test_the_order_of_rows_and_columns_changes_nothing(columns, order):
    headers = ["parent_name", "parent_code", "component_code", "component_name", "qty"]
    rows = [
        [p.title() + "s", p, c, c.title() + "s", q]
        for p, c, q in (e.split(",") for e in EDGES.split(";"))
    ]
    text = ";".join(
        ",".join(row[c] for c in columns) for row in [headers, *(rows[n] for n in order)]
    )

    wanted = {"parent": "parent_code", "component": "component_code", "quantity": "qty"}
    assert fields({"export": text}, "export") == wanted


@pytest.mark.parametrize(
    "master",
    [
        "item,name,level,qty;BIKE,a,0,5;WHEEL,b,1,0;SPOKE,c,2,9;RIM,d,2,1;FRAME,e,1,1",
        "item,assembly,level;BIKE,1,0;WHEEL,1,0;SPOKE,0,0;RIM,0,0;FRAME,0,0",
    ],
)
def test_an_item_master_may_note_levels_and_assemblies(master):
    tables = {"items": master, "bom": f"parent,child,qty;{EDGES}"}

    assert roles(tables) == {"items": "item", "bom": "bom"}


@pytest.mark.parametrize(("received", "is_ledger"), [(9, True), (0, False)])
def test_movements_are_a_ledger_only_if_they_add_up_to_the_stock(received, is_ledger):
    tables = {
        "stock": "item,qty;RIM,5;SPOKE,7",
        "stock_movements": f"item,qty;RIM,{received};RIM,-4;SPOKE,{received};SPOKE,-2",
    }

    assert ("stock_movements" in roles(tables)) == is_ledger


def test_a_steps_number_goes_before_the_rows_and_the_steps_name():
    text = "序号,物料编码,工序,工序号;1,BIKE,焊接,10;2,BIKE,焊接,20"

    assert fields({"工艺路线": text}, "工艺路线")["sequence"] == "工序号"


def test_orders_whose_status_cannot_be_read_are_not_overdue():
    orders = "wo,item,qty,due_date,status;1,BIKE,5,2020-01-06,{};2,BIKE,5,2020-01-06,{}"

    def rules(*statuses):
        source = write(MASTER | {"work_orders": orders.format(*statuses)})
        return list(erpclean.run({"source": source}, dry_run=True).findings["rule"])

    assert rules("Open", "Closed") == ["order-overdue"]
    assert rules(20, 90) == []


def test_a_table_of_no_known_role_still_names_items():
    rows = ";".join(f"{item.split(',')[0]},ok" for item in [*ITEMS.split(";"), "BELL"])
    source = write(MASTER | {"inspections": f"item_code,result;{rows}"})

    found = erpclean.run({"source": source}, dry_run=True).findings

    assert found[["rule", "kind", "value"]].to_numpy().tolist() == [
        ["reference-missing", "rule", "BELL"]
    ]


def test_a_declared_master_confirms_a_bom_that_has_no_role():
    source = write({"m": f"kennung,text;{ITEMS}", "s": f"parent,child,qty;{EDGES};RIM,BELL,1"})
    tables = {"m": {"role": "item", "fields": {"item": "kennung"}}, "s": {}}

    def values(**settings):
        done = erpclean.run({"source": source, "tables": tables} | settings, dry_run=True)
        return list(done.findings["value"])

    assert values() == ["BELL"]
    assert values(discover=False) == values(layout="none") == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_sound_demo_factory_is_recognised_and_breaks_no_rule(language):
    build(language=language, faults=False).write_database(Path("demo.db"))

    done = erpclean.run({"source": "demo.db"}, dry_run=True)

    for role in ("items", "BOM", "operations", "work orders", "stock", "purchases", "sales"):
        assert f"({role})" in done.notes[0].text.en
    assert "rule" not in set(done.findings["kind"])


def test_the_vocabulary_is_consistent():
    folder = Path(layouts.__file__).parent
    meanings = yaml.safe_load((folder / "words.yaml").read_bytes())["meanings"]
    every = [word for text in meanings.values() for word in text.split()]
    assert [word for word in every if every.count(word) > 1] == []
    for role, signs in vocabulary().roles.items():
        assert {*signs.fields, *signs.header} <= set(known_roles()[role].fields)
        patterns = chain(*signs.fields.values(), *signs.header.values(), signs.telling, signs.link)
        assert {meaning for pattern in patterns for meaning in pattern.allowed} <= meanings.keys()


@pytest.mark.parametrize("header", ["amount", "Units", "Amount Required", "units per"])
def test_other_words_for_a_boms_quantity(header):
    assert fields({"bom": f"parent,component,{header};{EDGES}"}, "bom")["quantity"] == header


def test_those_words_give_way_to_a_quantity_and_may_name_the_unit():
    lines = ";".join(f"{line},9.5,pcs" for line in EDGES.split(";"))

    found = fields({"bom": f"parent,component,qty,amount,units;{lines}"}, "bom")

    assert (found["quantity"], found["unit"]) == ("qty", "units")


@pytest.mark.parametrize("header", ["Qty Available", "units", "Units in Stock", "可用数量"])
def test_other_words_for_a_balance(header):
    stock = {"stock": f"item_code,warehouse,{header};BIKE,W1,3;RIM,W1,40"}

    assert fields(MASTER | stock, "stock")["quantity"] == header


def test_what_is_available_after_reservations_is_no_balance():
    stock = {"stock": "item_code,warehouse,reserved,qty available;BIKE,W1,5,-3;RIM,W1,0,40"}

    assert "stock" not in roles(MASTER | stock)


@pytest.mark.parametrize(("usual", "overdue"), [("open", ["1"]), ("closed", ["2", "3"])])
def test_a_mistyped_or_blank_status_is_open_only_where_no_word_says_open(usual, overdue):
    states = [usual, "clsoed", "", *["closed"] * 9]
    rows = ";".join(f"{n},BIKE,5,{state},2020-01-01" for n, state in enumerate(states, 1))
    folder = write(MASTER | {"work_orders": f"order_no,item_code,qty,status,due_date;{rows}"})

    found = erpclean.run({"source": str(folder)}, dry_run=True).findings

    late = found["key"][found["rule"] == "order-overdue"]
    assert sorted(key["order_no"] for key in late) == overdue
