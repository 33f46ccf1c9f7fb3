import logging
import os
import re

import pytest
from hypothesis import HealthCheck, settings

from review_fixtures import any_plant, page, plant, serve, visitor  # noqa: F401
from servers import database, new_database, server_database, server_of  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own, away from the user's Prefect profile."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    # So that a crash is never taken for a refusal.
    monkeypatch.setenv("ERPCLEAN_TRACEBACK", "1")
    monkeypatch.delenv("PREFECT_API_URL", raising=False)


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "expects_logged_exception: the test makes erpclean log an exception and continue"
    )


class ErrorRecordHandler(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.messages = []

    def emit(self, record):
        self.messages.append(self.format(record))


@pytest.fixture(scope="session", autouse=True)
def session_log_file(tmp_path_factory):
    """The log of every subprocess, including one that a module-scoped fixture starts."""
    log_path = tmp_path_factory.getbasetemp() / "erpclean.log"
    log_path.touch(0o600)
    with pytest.MonkeyPatch.context() as patch, log_path.open(encoding="utf-8") as log_file:
        patch.setenv("ERPCLEAN_LOG_FILE", str(log_path))
        patch.delenv("ERPCLEAN_LOG_LEVEL", raising=False)
        yield log_file


@pytest.fixture(autouse=True)
def fail_on_swallowed_exception(request, session_log_file):
    """Fail the test if erpclean logs an error, in this process or in a subprocess."""
    handler = ErrorRecordHandler()
    loggers = [logging.getLogger(name) for name in ("erpclean", "erpclean_rules")]
    for logger in loggers:
        logger.addHandler(handler)
    yield
    for logger in loggers:
        logger.removeHandler(handler)
    log_text = session_log_file.read()
    first_error = re.search(r"(?ms)^\S+ \S+ (ERROR|CRITICAL) .*", log_text)
    errors = handler.messages or (first_error and [first_error[0]])
    if errors and not request.node.get_closest_marker("expects_logged_exception"):
        pytest.fail("erpclean swallowed an exception:\n" + "\n".join(errors), pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI. {report.longrepr[-1]}"
    return report
