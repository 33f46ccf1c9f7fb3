"""Prefect's server answers 503 while its own database is busy."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

CONNECT = """
import sys
from erpclean.orchestration.prefect_setup import Access, connected
with connected(Access(sys.argv[1])):
    print("connected")
"""


def test_a_busy_server_is_asked_again(tmp_path):
    statuses = [503, 503, 200]

    class Busy(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(statuses.pop(0))
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(b"[]")

        def do_GET(self):
            # As a server does whose protection against forged requests is off.
            self.send_response(422)
            self.end_headers()
            self.wfile.write(b"CSRF protection is disabled.")

    with HTTPServer(("127.0.0.1", 0), Busy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        line = [sys.executable, "-c", CONNECT, f"http://127.0.0.1:{server.server_port}/api"]
        variables = os.environ | {"PREFECT_HOME": str(tmp_path)}
        done = subprocess.run(line, env=variables, capture_output=True, text=True)
        server.shutdown()
    assert (done.stdout, statuses) == ("connected\n", []), done.stderr
