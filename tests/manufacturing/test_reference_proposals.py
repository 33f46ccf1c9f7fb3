"""A declared reference proposes the same master code as a role does."""

import pytest

from plants import judge, listing

TABLES = {
    "item": "item, client\nPUMP, 1\nBOLT-100, 1\nBOLT-200, 1",
    "bom": "parent, component, client\nPUMP, BOLT-1O0, 1\nPUMP, BOLT-300, 1",
}


@pytest.mark.parametrize(
    "bom_settings",
    [
        {},
        {"columns": {"component": {"references": "item.item"}}},
        {
            "references": [
                {"columns": ["client", "component"], "table": "item", "to": ["client", "item"]}
            ]
        },
    ],
    ids=["role", "column reference", "composite reference"],
)
def test_a_mistyped_code_gets_a_proposal_and_a_missing_code_does_not(bom_settings):
    run = judge(TABLES, {"bom": bom_settings})

    assert listing(run, "rule", "proposed", "repair", "confidence") == [
        ("bom", 1, "reference-missing", "BOLT-100", "suggested", 0.8),
        ("bom", 2, "reference-missing", None, "none", 1.0),
    ]
