"""The demo factory: its planted faults are found, and without them it is quiet."""

import csv
from pathlib import Path

import pytest

from erpclean.demo.building import build
from support import ROOT, cli, command


def findings(*options):
    return cli("findings", "--format", "json", *options).json


@pytest.mark.parametrize(("language", "seed"), [("en", 1), ("zh", 2)])
def test_every_planted_fault_is_found(language, seed):
    result = cli("demo", "--language", language, "--seed", seed)

    [folder] = Path().glob("erpclean-demo*")
    assert str((folder / "report.html").resolve()) in result.out
    with (folder / "faults.csv").open(encoding="utf-8-sig") as file:
        planted = {(f["rule"], f["table"], f["key"]) for f in csv.DictReader(file)}
    flagged = {(f["rule"], f["table"], "".join(f["key"].values())) for f in findings()}
    assert planted - flagged == set()


def test_with_no_fault_planted_nothing_is_flagged():
    assert cli("demo", "--no-faults", "--seed", 3).code == 0

    assert findings() == []


def test_the_top_level_configuration_is_the_demos():
    assert (ROOT / "config.yaml").read_text("utf-8") == build().config_text("erpclean-demo")


def test_a_users_own_configuration_is_left_alone():
    Path("config.yaml").write_text("source: exports\n")

    result = cli("demo")

    assert Path("config.yaml").read_text() == "source: exports\n"
    assert "--config erpclean-demo.yaml" in result.out
    assert findings("--config", "erpclean-demo.yaml")


def test_a_seed_gives_one_factory_of_any_size():
    small, again, large = (build(size, seed=5).factory.tables for size in (1, 1, 2))

    assert small == again
    assert len(large["sales_lines"]) == 2 * len(small["sales_lines"])


def test_each_declared_detector_finds_its_fault_through_the_flow():
    assert cli("demo").code == 0
    [folder] = Path().glob("erpclean-demo*")
    with (folder / "faults.csv").open(encoding="utf-8-sig") as file:
        planted = {(f["rule"], f["key"]) for f in csv.DictReader(file)}

    assert command("run", "--prefect", "--target", "flow.db").code == 0

    flagged = {(f["rule"], "".join(f["key"].values())) for f in findings("--target", "flow.db")}
    detectors = {"outlier-sigma", "outlier-cluster", "outlier-pca", "outlier-bp", "mismatch-tree"}
    assert {rule for rule, _ in planted & flagged} >= detectors
