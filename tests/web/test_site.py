"""`erpclean review`: in a real browser, and request by request."""

import re
import time

import httpx
from playwright.sync_api import expect

import erpclean
from reviewing import (
    DERIVED,
    SAME_CAUSE,
    SUGGESTED,
    TOO_HIGH,
    TOO_LOW,
    WHOLE_ROW,
    decide,
    findings,
    parse_form,
    run,
)
from support import cli, execute, query


def test_the_loop_in_a_browser(plant, serve, page):
    plant.execute("UPDATE orders SET item = '<script>alert(1)</script>' WHERE id IN (6, 7)")
    complaints = []
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.on("pageerror", lambda error: complaints.append(error))
    rows = page.locator(".queue > li")

    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    def search(text, found):
        page.keyboard.press("/")
        page.get_by_role("searchbox").fill(text)
        press("Enter")
        expect(rows).to_have_count(found)

    def run_now(number):
        page.get_by_role("button", name="Run now").click()
        expect(page.get_by_role("link", name=f"Run {number}")).to_be_visible(timeout=120_000)
        expect(page.locator("#running")).to_have_count(0, timeout=60_000)
        with page.expect_navigation():
            page.get_by_role("link", name="Findings").click()

    page.goto(serve("--by", "Li"))
    assert "token" not in page.url
    run_now(2)
    expect(rows).to_have_count(6)
    with page.expect_navigation():
        page.select_option("[name=rule]", "value-out-of-range")
    expect(rows).to_have_count(2)

    search("-5", 1)
    press("c")
    page.keyboard.type("5")
    press("Enter")
    page.goto(page.url.partition("?")[0])
    search("5000", 1)
    press("s")
    expect(rows).to_have_count(0)
    search("ＰＵＭＰ", 1)
    press("Enter")
    page.keyboard.press("r")
    page.keyboard.type("a slip")
    page.keyboard.press("Enter")
    press("a")

    search("<script>", 2)
    expect(rows.first).to_contain_text("<script>alert(1)</script>")
    press("Shift+S")
    expect(rows).to_have_count(0)
    press("u")
    expect(rows).to_have_count(2)

    run_now(3)
    expect(rows).to_have_count(3)
    places = (TOO_LOW, TOO_HIGH, SUGGESTED, *SAME_CAUSE)
    statuses = [findings()[place]["status"] for place in places]
    assert statuses == ["approved", "accepted", "approved", "open", "open"]
    assert plant.order(2, "item") == ("PUMP", "fixed")
    assert plant.order(3, "quantity") == (5, "fixed")
    assert plant.order(4, "quantity") == (5000, "ok")
    assert plant.order(6, "quantity") == (10, "invalid")
    assert plant.decisions()[2] == ("approve", "Li", "a slip")
    assert complaints == []


def listed(client, **chosen):
    return re.findall(r'<li id="f(\w+)"', client.get("/", params=chosen).text)


def test_each_view_follows_decisions_before_and_after_a_run(any_plant, visitor):
    client, ids = visitor(), {place: f["id"] for place, f in findings().items()}
    assert listed(client) == [f["id"] for f in cli("findings", "--format", "json").json][:6]
    assert listed(client, view="repaired") == [ids[DERIVED]]
    decide("accept", TOO_HIGH)
    decide("reject", DERIVED)
    for _ in range(2):
        assert set(listed(client)) == set(ids.values()) - {ids[TOO_HIGH]}
        assert listed(client, view="decided") == [ids[TOO_HIGH]]
        assert listed(client, view="repaired") == []
        assert "1–6 of 6" in client.get("/").text
        run()
    decide("undo", TOO_HIGH)
    assert set(listed(client, rule="value-out-of-range")) == {ids[TOO_HIGH], ids[TOO_LOW]}
    assert listed(client, q="ghost id") == sorted(ids[place] for place in SAME_CAUSE)
    assert listed(client, q="%") == []
    assert listed(client, q="Reference-M ORDERS") == listed(client, rule="reference-missing") != []
    any_plant.execute("DELETE FROM orders WHERE id = 5")
    run()
    assert listed(client, view="fixed") == [ids[WHOLE_ROW]]
    for language in ("zh", "en"):
        client.post("/preferences", data=parse_form(client.get("/")) | {"language": language})
        pages = ["/runs", "/changes", "/report", "/report?run=1", "/findings.xlsx", "/findings"]
        for address in (*pages, *(f"/findings/{id}" for id in ids.values())):
            assert client.get(address).status_code == 200, address
        assert ("立即运行" in client.get("/").text) == (language == "zh")


def test_pages_list_every_finding_once(visitor):
    rows = ", ".join(f"({n}, -1)" for n in range(120))
    execute(
        "erp.db", f"CREATE TABLE t (id INTEGER PRIMARY KEY, n INT); INSERT INTO t VALUES {rows}"
    )
    config = {
        "source": "erp.db",
        "discover": False,
        "tables": {"t": {"columns": {"n": {"min": 0}}}},
    }
    ids = list(erpclean.run(config).findings["id"])
    client = visitor()
    assert [id for at in (0, 50, 100) for id in listed(client, at=at)] == ids
    # With no configuration file, the button runs what the last run was given.
    client.post("/run", data=parse_form(client.get("/")))
    while client.get("/runs/busy").json():
        time.sleep(0.2)
    assert query("erpclean.db", "SELECT id, errors FROM erpclean_run") == [(1, 120), (2, 120)]


def test_a_large_cause_hides_no_other(plant, visitor):
    rows = ", ".join(f"({n}, 'GHOST', 10)" for n in range(100, 220))
    plant.execute(f"INSERT INTO orders (id, item, quantity) VALUES {rows}")
    run()
    every = cli("findings", "--format", "json").json
    ghosts = [finding["id"] for finding in every if finding["value"] == "GHOST"]
    others = {findings()[place]["id"] for place in (SUGGESTED, TOO_LOW, TOO_HIGH, WHOLE_ROW)}
    client = visitor()
    assert set(listed(client)[:7]) == {*others, *ghosts[:3]}
    assert all(id in cli("findings").out for id in others)
    pages = [id for at in (0, 50, 100) for id in listed(client, at=at)]
    assert sorted(pages) == sorted([*others, *ghosts])
    assert "recorded: 122" in cli("decide", "accept", ghosts[0], "--cause").out


def test_the_changes_page_warns_when_the_reversal_is_of_another_list(plant, visitor):
    client = visitor()
    cli("changes")
    assert "not in this reversal" not in client.get("/changes").text
    plant.execute("UPDATE item SET llc = 0 WHERE code = 'SEAL'")
    run()
    assert "are not in this reversal: 1" in client.get("/changes").text


def test_the_site_needs_its_token_its_host_name_and_its_own_forms(plant, visitor):
    client = visitor("--allow-host", "erpclean.plant.example")
    assert client.base_url.host == "127.0.0.1"
    for address in ("/", "/?token=guess", "/findings.xlsx", "/report"):
        assert httpx.get(client.base_url.join(address), trust_env=False).status_code == 401
    assert client.get("/", headers={"Host": "other.example:8765"}).status_code == 400
    form = parse_form(client.get("/")) | {"action": "accept", "then": "//other.example"}
    for data, headers in [
        (form | {"csrf": ""}, {}),
        (form, {"Origin": "http://other.example"}),
        (form, {"Origin": "http://127.0.0.1:9999"}),
        (form, {"Origin": "null"}),
    ]:
        assert client.post("/decide", data=data, headers=headers).status_code == 403
    assert plant.decisions() == []
    proxied = {"Host": "erpclean.plant.example", "Origin": "https://erpclean.plant.example"}
    done = client.post("/decide", data=form, headers=proxied, follow_redirects=False)
    assert (done.status_code, done.headers["location"][:2]) == (303, "/?")
    for address in ("/findings/unknown", "/?view=odd", "/?at=-1", "/report?run=9", "/?q=%00"):
        assert client.get(address).status_code in (400, 404)
    assert "--allow-host" in cli("review", "--host", "0.0.0.0").err


def test_a_stale_page_is_refused(plant, visitor):
    client = visitor()
    forms = [
        parse_form(client.get(f"/findings/{findings()[at]['id']}")) for at in (TOO_HIGH, TOO_LOW)
    ]
    decide("correct", TOO_LOW, "--value", 5, "--by", "Wang")
    plant.execute("UPDATE orders SET quantity = 6000 WHERE id = 4")
    run()
    stale, second = (client.post("/decide", data=f | {"action": "accept"}) for f in forms)
    assert (stale.status_code, "stale" in stale.text) == (409, True)
    assert "quantity is now &#34;6000&#34;" in stale.text
    assert second.status_code == 409
    assert "newer decision: Wang corrected quantity to &#34;5&#34;" in second.text
    assert [name for _, name, _ in plant.decisions()] == ["Wang"]
