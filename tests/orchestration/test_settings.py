"""The schedule, the receivers and the executor are checked with the rest of the configuration."""

import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from orchestration.rig import TABLES, write_erp
from support import cli, write_config


@pytest.fixture(autouse=True)
def erp(own_folder):
    write_erp("erp.db")


@pytest.mark.parametrize("verb", ["run", "serve"])
@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"schedule": {"cron": "0 0 2 * * ?"}}, "has 6 field(s)"),
        ({"schedule": {"cron": "0 25 * * *"}}, "names no time"),
        ({"schedule": {"cron": "0 2 30 2 *"}}, "names no time"),
        ({"schedule": {"cron": "0 2 * * *", "timezone": "Asia/Shangai"}}, '"Asia/Shanghai"'),
        ({"notify": ["slak://hunter2/a/b"]}, "notify[0]: this is not an address"),
        ({"notify": "hunter2@example.com"}, "notify[0]: this is not an address"),
        ({"notify": ["https://oapi.dingtalk.com/robot/send?hunter2"]}, "not an address"),
        ({"dask_scheduler": "tcp://127.0.0.1:1"}, "only with executor: dask"),
        ({"executor": "dask", "dask_scheduler": "http://127.0.0.1:1"}, "tcp://host:8786"),
    ],
)
def test_a_wrong_setting_is_listed_beside_the_others(verb, settings, complaint):
    write_config(source="erp.db", langauge="zh", **settings)

    done = cli(verb)

    assert done.code == 2
    assert "2 problems" in done.err and complaint in done.err
    assert "hunter2" not in done.err


@pytest.mark.parametrize("schedule", ["0 2 * * *", "@daily", {"cron": "*/15 8-17 * * MON-FRI"}])
def test_usual_schedules_pass(schedule):
    write_config(source="erp.db", schedule=schedule)

    assert cli("run", "--dry-run").code == 0


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "prefect_dask", None)
    write_config(source="erp.db", executor="dask", dask_scheduler="tcp://127.0.0.1:1")

    done = cli("run")

    assert done.code == 2
    assert "has a problem" in done.err and 'pip install ".[dask]"' in done.err


# These two are never on the same date.
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_today_is_the_schedules_unless_a_date_is_given(zone):
    write_config(source="erp.db", tables=TABLES, schedule={"cron": "0 2 * * *", "timezone": zone})

    before = datetime.now(ZoneInfo(zone)).date().isoformat()
    as_of = cli("run", "--json").json["as_of"]

    assert as_of in (before, datetime.now(ZoneInfo(zone)).date().isoformat())
    assert cli("run", "--json", "--as-of", "2020-02-03").json["as_of"] == "2020-02-03"
