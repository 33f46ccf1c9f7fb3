"""Sends signed messages to a Feishu or Lark bot. Apprise's plugins for them cannot sign."""

import base64
import hmac
import json
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from apprise import NotifyBase


class SignedFeishuBot(NotifyBase):  # type: ignore[no-untyped-call]
    # The title is sent as the first line of the text.
    title_maxlen = 0

    def __init__(self, webhook_url: str, secret: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._webhook_url = webhook_url
        self._secret = secret

    def send(self, body: str, *_: Any, **__: Any) -> bool:
        timestamp = str(int(time.time()))
        # The timestamp and the secret form the HMAC key, and the message is empty.
        digest = hmac.digest(f"{timestamp}\n{self._secret}".encode(), b"", "sha256")
        payload = {
            "timestamp": timestamp,
            "sign": base64.b64encode(digest).decode(),
            "msg_type": "text",
            "content": {"text": body},
        }
        data = json.dumps(payload, ensure_ascii=False).encode()
        request = Request(self._webhook_url, data, {"Content-Type": "application/json"})
        self.throttle()  # type: ignore[no-untyped-call]
        # urllib is used because httpx logs each URL, which holds the bot's token.
        try:
            with urlopen(request, timeout=self.socket_read_timeout) as response:
                result = json.load(response)
        except HTTPError as error:
            error.close()
            return False
        except OSError, HTTPException, ValueError:
            return False
        # A rejected signature has HTTP status 200 and a non-zero `code`.
        return isinstance(result, dict) and not result.get("code")
