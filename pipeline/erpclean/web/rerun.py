"""The "Run now" button: a run in its own process. Its settings and passwords go down a pipe."""

import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from erpclean.config.model import Config
from erpclean_rules.core.errors import ErpcleanError
lazy from erpclean.audit.runs import Request
lazy from erpclean.config.loading import load
lazy from erpclean.orchestration.launch import launch
lazy from erpclean.output.terminal import say, use_utf8


class Runner:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._busy = threading.Lock()
        # What the last run that was started here said, if it failed.
        self.failure: str | None = None

    @property
    def running(self) -> bool:
        return self._busy.locked()

    def start(self, last_run: sa.Row[Any]) -> None:
        order = self._order(last_run)
        if self._busy.acquire(blocking=False):
            self.failure = None
            threading.Thread(target=self._run, args=[order], daemon=True).start()

    def _order(self, last_run: sa.Row[Any]) -> dict[str, Any]:
        """The site's configuration file; without one, whatever the last run was given."""
        location, recorded = self._config.target_location, json.loads(last_run.config)
        target = str(location) if location.path else self._config.target
        given, overrides = recorded.get("given", recorded), {"target": target}
        if file := recorded.get("file") and (self._config.file or Path(recorded["file"])):
            return {"config": str(file.absolute()), "overrides": overrides}
        # The log keeps no password, but the site has the target's.
        if given["source"] == str(location):
            overrides["source"] = target
        return {"config": given, "overrides": overrides}

    def _run(self, order: dict[str, Any]) -> None:
        try:
            done = subprocess.run(
                # -P: a file in the working folder must not pass for a module.
                [sys.executable, "-P", "-m", __name__],
                input=json.dumps(order),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
            if done.returncode:
                sys.stderr.write(done.stderr)
                self.failure = done.stdout.strip() or f"exit {done.returncode}"
        except OSError as error:
            self.failure = str(error)
        finally:
            self._busy.release()


def _main() -> None:
    use_utf8()
    order = json.load(sys.stdin)
    try:
        launch(load(order["config"], order["overrides"]), Request())
    except ErpcleanError as error:
        say(error)
        sys.exit(2)


if __name__ == "__main__":
    _main()
