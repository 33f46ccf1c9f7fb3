"""Size limits and signatures of the chat services, against a mock on loopback."""

import base64
import hmac
import json
import logging
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from apprise import NotifyBase
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.feishu import NotifyFeishu
from apprise.plugins.lark import NotifyLark
from apprise.plugins.wecombot import NotifyWeComBot

from erpclean.config.receivers import deliver
from orchestration.rig import TABLES, holders, write_erp
from support import cli, write_config

SECRET = "SECsigning0123456789"
WECOM = "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=0a1b-2c3d"
DINGTALK = f"https://oapi.dingtalk.com/robot/send?access_token=a1b2c3&secret={SECRET}"
FEISHU = "https://open.feishu.cn/open-apis/bot/v2/hook/0a1b-2c3d"
LARK = "https://open.larksuite.com/open-apis/bot/v2/hook/0a1b-2c3d"


def compute_signature(key, message=""):
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


class ChatHandler(BaseHTTPRequestHandler):
    """Like the services, answers a rejected message with HTTP 200 and an error code."""

    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        payload, query = json.loads(data), dict(parse_qsl(urlsplit(self.path).query))
        secret = self.server.secret
        if self.path.startswith("/wecom"):
            text = payload["text"]["content"]
            is_valid = len(text.encode()) <= 2048
        elif self.path.startswith("/dingtalk"):
            text = payload["text"]["content"]
            signature = compute_signature(secret, f"{query['timestamp']}\n{secret}")
            is_valid = query["sign"] == signature and "erpclean" in text
        else:
            text, timestamp = payload["content"]["text"], payload.get("timestamp", "0")
            is_valid = secret is None or (
                payload.get("sign") == compute_signature(f"{timestamp}\n{secret}")
                and abs(int(timestamp) - time.time()) < 3600
            )
        is_valid = is_valid and len(data) <= 20_000 and SECRET not in self.path + data.decode()
        if is_valid:
            self.server.texts.append(text)
        response = json.dumps(dict.fromkeys(("code", "errcode"), int(not is_valid))).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(response)))
        self.end_headers()
        self.wfile.write(response)

    def log_message(self, *_):
        pass


@pytest.fixture
def chat_server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), ChatHandler) as server:
        server.texts, server.secret = [], SECRET
        base_url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(NotifyWeComBot, "notify_url", base_url + "/wecom?key={key}")
        monkeypatch.setattr(NotifyDingTalk, "notify_url", base_url + "/dingtalk?token={token}")
        monkeypatch.setattr(NotifyFeishu, "notify_url", base_url + "/feishu/{token}")
        monkeypatch.setattr(NotifyLark, "notify_url", base_url + "/lark/")
        # A URL that is mistaken for a plain webhook must not be sent to its real host.
        monkeypatch.setattr("erpclean.config.receivers._plain_webhook", lambda parts: None)
        monkeypatch.setattr(NotifyBase, "request_rate_per_sec", 0)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("url", "line_count"),
    [(WECOM, 200), (DINGTALK, 700), (FEISHU, 700), (f"{LARK}?secret={SECRET}", 700)],
)
def test_long_chinese_notice_arrives_whole_within_the_size_limit(chat_server, url, line_count):
    chat_server.secret = SECRET if SECRET in url else None
    lines = [f"- 物料主文件：新增列{number}" for number in range(line_count)]

    assert deliver([url], "erpclean：表结构变化", "\n".join(lines), failure=False) == []

    received_lines = "\n".join(chat_server.texts).splitlines()
    assert [line for line in received_lines if line.startswith("- ")] == lines


def test_notice_beyond_the_message_count_is_truncated(chat_server):
    assert deliver([WECOM], "erpclean：运行失败", "错" * 100_000, failure=True) == []

    assert len(chat_server.texts) <= 6
    assert chat_server.texts[-1].endswith("…")


@pytest.mark.parametrize("url", [FEISHU, LARK, "feishu://0a1b-2c3d", "lark://0a1b-2c3d"])
def test_signing_secret_is_used_and_reaches_no_output(
    chat_server, url, monkeypatch, caplog, tmp_path
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("BOT_URL", f"{url}?secret={SECRET}")
    write_erp("erp.db")
    write_config(source="erp.db", tables=TABLES, notify="${BOT_URL}")

    result = cli("run")

    assert (result.code, result.err) == (0, "")
    [text] = chat_server.texts
    assert text.startswith("erpclean: new errors") and "reference-missing" in text
    assert SECRET not in result.out + caplog.text
    assert holders(SECRET, tmp_path) == []


@pytest.mark.parametrize("url", [f"{FEISHU}?secret={SECRET}", DINGTALK])
def test_rejected_signature_is_reported_as_not_delivered(chat_server, url):
    chat_server.secret = "another-secret"

    assert deliver([url], "erpclean", "text", failure=False) == [0]
