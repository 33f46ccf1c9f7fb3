"""Conflicts, undo and reversals on the review site."""

import html
import re

from playwright.sync_api import expect

from reviewing import SAME_CAUSE, SUGGESTED, TOO_LOW, decide, findings, parse_form, run


def post_decision(client, form, action, **fields):
    response = client.post("/decide", data=form | {"action": action, **fields})
    return response.status_code, html.unescape(response.text), response


def open_form(client, key):
    return parse_form(client.get(f"/findings/{findings()[key]['id']}"))


def get_undo_form(response):
    return parse_form(response, action="/take-back")


def test_stewards_with_one_name_do_not_overrule_each_other(plant, visitor):
    client = visitor()
    stale_form = open_form(client, TOO_LOW)
    *_, first_response = post_decision(client, stale_form, "correct", value="5")
    status, text, refusal = post_decision(client, stale_form, "correct", value="6")
    assert (status, 'newer decision: Li corrected quantity to "5"' in text) == (409, True)

    # The refusal shows the decision in force, so its form may replace that decision.
    *_, second_response = post_decision(client, parse_form(refusal), "correct", value="6")
    assert client.post("/take-back", data=get_undo_form(first_response)).status_code == 409
    assert post_decision(client, parse_form(refusal), "accept")[0] == 409
    assert findings()[TOO_LOW]["proposed"] == "6"
    for _ in range(2):
        assert client.post("/take-back", data=get_undo_form(second_response)).status_code == 200
        assert findings()[TOO_LOW]["proposed"] == "5"


def test_a_whole_cause_keeps_a_rejection_made_under_the_same_name(plant, visitor):
    plant.execute("UPDATE orders SET item = 'ＰＵＭＰ' WHERE id = 6")
    run()
    client = visitor()
    stale_form = open_form(client, SUGGESTED)
    plant.execute("UPDATE orders SET item = 'ＰＵＭＰ' WHERE id = 7")
    run()
    assert post_decision(client, stale_form, "accept", whole_cause="on")[0] == 409

    decide("reject", SAME_CAUSE[0], "--by", "Li")
    _, text, _ = post_decision(client, open_form(client, SUGGESTED), "accept", whole_cause="on")
    assert "keep another decision: 1" in text
    assert [findings()[key]["status"] for key in SAME_CAUSE] == ["open", "accepted"]


def test_a_form_that_is_sent_twice_is_recorded_once(plant, visitor):
    client = visitor()
    form = open_form(client, SUGGESTED)
    assert [post_decision(client, form, "approve")[0] for _ in range(2)] == [200, 200]
    assert len(plant.decisions()) == 1


def test_no_typed_value_is_discarded(plant, visitor):
    client = visitor()
    form = open_form(client, SUGGESTED)
    for action, fields in [
        ("approve", {"value": "SEAL"}),
        ("accept", {"value": "SEAL"}),
        ("correct", {"value": "SEAL", "blank": "on"}),
        ("correct", {"value": " "}),
    ]:
        status, text, _ = post_decision(client, form, action, **fields)
        assert (status, f'name="value" value="{fields["value"]}"' in text) == (409, True)
    assert plant.decisions() == []


def test_the_reversal_is_of_the_list_that_was_handed_over(plant, visitor):
    client = visitor()
    form = {"csrf": parse_form(client.get("/changes"))["csrf"], "format": "sql"}

    def download_table_names(**fields):
        return re.findall(r'UPDATE "(\w+)"', client.post("/changes", data=form | fields).text)

    assert download_table_names() == ["item"]
    decide("approve", SUGGESTED)
    assert download_table_names(reverse="yes") == ["item"]
    assert download_table_names() == ["item", "orders"]
    assert download_table_names(reverse="yes") == ["orders", "item"]
    assert download_table_names(reverse="yes", list_number=1) == ["item"]


def test_the_second_click_of_a_double_click_does_not_decide_the_next_finding(plant, serve, page):
    page.goto(serve())
    for click_count in (1, 2):
        page.get_by_role("button", name="Accept").first.hover()
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        expect(page.get_by_role("status")).to_be_visible(timeout=60_000)
        page.wait_for_load_state("networkidle")
    assert len(plant.decisions()) == 1
