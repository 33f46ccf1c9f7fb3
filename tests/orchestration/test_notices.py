"""Notices from `erpclean run`, to receivers on loopback."""

import email
import email.policy
import socket
import socketserver
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erpclean.config import receivers
from orchestration.rig import TABLES, Inbox, findings, holders, unused_port, write_erp
from support import cli, execute, write_config


@pytest.fixture
def configure(inbox, own_folder):
    def write(**settings):
        defaults = {"source": "erp.db", "name": "plant-1", "tables": TABLES, "notify": inbox.url}
        write_config(**defaults | settings)

    write_erp("erp.db")
    write()
    return write


def night(inbox, change="", *options, code=0):
    """The notices of one run, after this change in the ERP."""
    execute("erp.db", change)
    inbox.notices.clear()
    done = cli("run", *options)
    assert done.code == code, done.err
    return [f"{notice['title']}\n{notice['message']}" for notice in inbox.notices]


def test_new_and_returned_errors_are_told_once(configure, inbox):
    (first,) = night(inbox)
    assert first.startswith("erpclean: new errors (plant-1)")
    assert "orders: 1 × reference-missing" in first and "orders: 1 × value-out-of-range" in first

    assert night(inbox) == []
    assert night(inbox, "UPDATE orders SET quantity = 4 WHERE id = 3") == []

    (again,) = night(inbox, "UPDATE orders SET quantity = -4 WHERE id = 3")
    assert "value-out-of-range" in again and "reference-missing" not in again


@pytest.mark.parametrize("nights_between", [0, 1])
def test_an_error_whose_acceptance_lapses_is_told_once(configure, inbox, nights_between):
    night(inbox)
    ids = {own["rule"]: own["id"] for own in findings("erpclean.db")}
    assert cli("decide", "accept", ids["value-out-of-range"]).code == 0
    assert [night(inbox) for _ in range(nights_between)] == [[]] * nights_between

    (notice,) = night(inbox, "UPDATE orders SET quantity = -40 WHERE id = 3")

    assert "orders: 1 × value-out-of-range" in notice
    assert night(inbox) == []
    # The near miss: an error that was open all along, with another wrong value.
    assert night(inbox, "UPDATE orders SET quantity = -50 WHERE id = 3") == []


def test_a_dry_run_sends_nothing_even_when_it_fails(configure, inbox):
    assert night(inbox, "", "--dry-run") == []
    assert night(inbox, "DROP TABLE orders", "--dry-run", code=2) == []


def test_a_failure_is_told_in_the_configured_language(configure, inbox):
    configure(language="zh")

    (notice,) = night(inbox, "DROP TABLE orders", code=2)

    assert notice.startswith("erpclean：运行失败（plant-1）") and "tables.orders" in notice
    assert inbox.notices[0]["type"] == "failure"


def test_an_unset_variable_is_told_too(configure, inbox):
    configure(source="${ERP_URL_THAT_CRON_LACKS}")

    (notice,) = night(inbox, code=2)

    assert "ERP_URL_THAT_CRON_LACKS" in notice


def test_a_sharp_drop_is_told_but_a_mild_one_is_not(configure, inbox):
    rows = ",".join(f"({number}, 'A', 1)" for number in range(4, 101))
    night(inbox, f"INSERT INTO orders VALUES {rows}")

    assert night(inbox, "DELETE FROM orders WHERE id > 81") == []
    (notice,) = night(inbox, "DELETE FROM orders WHERE id > 60")
    assert "rows dropped" in notice and "orders: from 81 rows to 60" in notice
    assert night(inbox) == []


def test_changed_columns_and_a_vanished_table_are_told_once(configure, inbox):
    configure(tables={})
    night(inbox)

    (notice,) = night(inbox, "ALTER TABLE orders RENAME quantity TO qty")
    assert "orders: added qty" in notice and "orders: removed quantity" in notice
    assert night(inbox) == []
    assert night(inbox, "", "--table", "orders") == []

    (notice,) = night(inbox, "DROP TABLE items")
    assert "items: had 2 rows" in notice
    assert night(inbox) == []


def test_dead_receivers_fail_nothing_and_hold_up_no_other(configure, inbox, monkeypatch, tmp_path):
    monkeypatch.setattr(receivers, "PATIENCE_SECONDS", 2)
    with unused_port() as closed, socket.create_server(("127.0.0.1", 0)) as mute, Inbox() as broken:
        broken.status = 500
        dead = [f"http://127.0.0.1:{s.getsockname()[1]}/t0ken-of-the-hook" for s in (closed, mute)]
        monkeypatch.setenv("HOOK", broken.url)
        configure(notify=[*dead, "${HOOK}", inbox.url])

        done = cli("run", "--json")

    assert done.code == 0 and done.json["run"] == 1
    assert len(inbox.notices) == 1
    assert [f"notify[{n}]" in done.err for n in range(4)] == [True, True, True, False]
    assert "t0ken" not in done.out + done.err
    assert holders("t0ken-of-the-hook", tmp_path) == [tmp_path / "config.yaml"]


def test_a_plain_webhook_is_called_exactly_as_written():
    word = st.text("abXY09-_", min_size=1, max_size=6) | st.sampled_from(["hooks", "notify", "%2F"])
    key = st.sampled_from(["key", "format", "method", "verify", "sig"])

    @given(st.lists(word, min_size=1, max_size=3), st.lists(st.tuples(key, word), max_size=3))
    def check(steps, query):
        path = "/" + "/".join(steps) + ("?" if query else "") + "&".join(map("=".join, query))
        url = f"http://127.0.0.1:{inbox.server_port}{path}"

        assert receivers.deliver([url], "标题", "<b>text</b>", failure=False) == []
        assert inbox.paths[-1] == path
        assert [inbox.notices[-1][part] for part in ("title", "message")] == ["标题", "<b>text</b>"]

    with Inbox() as inbox:
        check()


@pytest.mark.parametrize(
    ("url", "service"),
    [
        (f"https://oapi.dingtalk.com/robot/send?access_token={'a1' * 32}", "NotifyDingTalk"),
        ("https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=0a1b-2c3d", "NotifyWeComBot"),
        ("https://open.feishu.cn/open-apis/bot/v2/hook/0a1b-2c3d", "NotifyFeishu"),
        ("https://hooks.slack.com/services/T000/B000/XXXX", "NotifySlack"),
        (
            "https://prod-1.westus.logic.azure.com:443/workflows/0a1b2c/triggers/manual/paths/invoke"
            "?api-version=2016-06-01&sig=abcd",
            "NotifyWorkflows",
        ),
    ],
)
def test_a_chat_services_own_address_is_recognised(url, service):
    """Only parsed: nothing is sent."""
    assert type(receivers.receiver(url)).__name__ == service


def test_a_notice_arrives_by_mail(configure):
    letters = []

    class Smtp(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    letters.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                self.wfile.write(b"221 bye\r\n" if line.upper()[:4] == b"QUIT" else b"250 ok\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Smtp) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        people = "from=erpclean@example.com&to=it@example.com"
        configure(language="zh", notify=f"mailto://127.0.0.1:{server.server_address[1]}?{people}")

        assert cli("run").err == ""

    (letter,) = (email.message_from_bytes(raw, policy=email.policy.default) for raw in letters)
    assert letter["Subject"] == "erpclean：出现新错误（plant-1）"
    assert "reference-missing" in letter.get_body().get_content()
