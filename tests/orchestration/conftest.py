import pytest

from orchestration.rig import Inbox, Serve, write_erp
from support import write_config


@pytest.fixture
def inbox():
    with Inbox() as receiver:
        yield receiver


@pytest.fixture(scope="session")
def shared_serve(tmp_path_factory):
    """One `serve`, with a Prefect server of its own, for all tests that leave it running."""
    folder = tmp_path_factory.mktemp("served")
    write_config(folder / "config.yaml", source="erp.db")
    with Serve(folder, folder / "prefect") as serve:
        yield serve.ready()


@pytest.fixture
def served(shared_serve, tmp_path, monkeypatch):
    """Each run reads the file anew, so a test gives it a source and target of its own."""
    monkeypatch.setenv("PREFECT_HOME", str(shared_serve.home))
    shared_serve.configure(source=write_erp(tmp_path / "erp.db"), target=str(tmp_path / "log.db"))
    return shared_serve
