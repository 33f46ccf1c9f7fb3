"""`erpclean rules`, and the manual's pages that are made from the registry."""

import os

import pytest

from erpclean_rules.config.manufacturing import Conventions
from erpclean_rules.manufacturing.reference import roles_markdown, rules_markdown
from support import ROOT, cli

MARK = (
    "<!-- Generated. To update: UPDATE_DOCS=1 pytest tests/manufacturing/test_reference.py -->\n\n"
)


@pytest.mark.parametrize(("page", "tables"), [("rules", rules_markdown), ("roles", roles_markdown)])
def test_the_page_is_current(page, tables):
    path = ROOT / "docs" / f"{page}.md"
    written, _, generated = path.read_text("utf-8").partition(MARK)
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(written + MARK + (generated := tables()), "utf-8")

    assert generated == tables()


def test_every_convention_is_documented():
    page = (ROOT / "docs" / "rules.md").read_text("utf-8")

    assert [name for name in Conventions.model_fields if f"| `{name}` |" not in page] == []


@pytest.mark.parametrize(("language", "phrase"), [("en", "goes into itself"), ("zh", "BOM 循环")])
def test_the_command_lists_every_rule(language, phrase):
    listed = cli("rules", "--json").json
    table = cli("rules", "--language", language).out

    assert len(listed) > 50
    assert [rule["id"] for rule in listed if rule["id"] not in table] == []
    assert phrase in table
