"""The process that `server` starts. It answers on standard output, and ends with its input."""

import gc
import os
import socket
import sys
import threading
import time

import filelock
lazy import uvicorn
lazy from prefect.server.api.server import create_app

from erpclean.orchestration.service import private_folder

_LAST_SECONDS = 15


def main(port: int, temporary: bool) -> None:
    # On Windows, loading a library would wait for a read of standard input itself.
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    answers = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(2, 1)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        print("refused", (error.strerror or "").partition(" (")[0], file=answers)
        return
    # asyncio sets this only on its own sockets. Without it, every answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    print("listening", port, file=answers)
    os.environ["PREFECT_SERVER_UI_API_URL"] = "/api"
    os.environ["PREFECT_API_URL"] = f"http://127.0.0.1:{port}/api"
    os.environ["PREFECT_API_AUTH_STRING"] = os.environ["PREFECT_SERVER_API_AUTH_STRING"]
    # By default it copies its page into its own package, which a service may not write to.
    os.environ.setdefault("PREFECT_SERVER_UI_STATIC_DIRECTORY", str(private_folder() / "page"))
    if temporary:
        os.environ["PREFECT_SERVER_UI_ENABLED"] = "false"
    # Nearly all that starting creates stays in use, so collecting is wasted time.
    gc.disable()
    server = None

    def watch() -> None:
        os.read(lifeline, 1)
        if server is not None:
            server.should_exit = True
            time.sleep(_LAST_SECONDS)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()

    class Announcing(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            # Two first starts at once would both create Prefect's tables.
            with filelock.FileLock(private_folder() / "starting.lock"):
                await super().startup(sockets)
            gc.freeze()
            gc.enable()
            if self.started and not self.should_exit:
                print("ready", file=answers)

    app = create_app(ephemeral=temporary, final=True)
    options = uvicorn.Config(app, lifespan="on", log_level="error", timeout_graceful_shutdown=3)
    server = Announcing(options)
    server.run([listener])
    os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2] == "temporary")
