"""A small plant with one fault of each kind, and the review site as a process of its own."""

import shutil
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import sync_playwright

from reviewing import Plant


@pytest.fixture
def plant(new_database):
    return Plant(new_database("sqlite"))


@pytest.fixture
def any_plant(database):
    return Plant(database)


@pytest.fixture
def serve():
    """Starts `erpclean review`, and gives the address that it prints."""

    def start(*options):
        line = [sys.executable, "-m", "erpclean", "review", "--port", "0", *options]
        site = stack.enter_context(subprocess.Popen(line, stdout=subprocess.PIPE, text=True))
        stack.callback(site.terminate)
        return site.stdout.readline().strip()

    with ExitStack() as stack:
        yield start


@pytest.fixture
def visitor(serve):
    """A client that has opened the address which a new site printed."""

    def visit(*options):
        address = httpx.URL(serve("--by", "Li", *options))
        site = address.copy_with(query=None)
        client = httpx.Client(base_url=site, follow_redirects=True, trust_env=False, timeout=60)
        clients.enter_context(client).get(address)
        return client

    with ExitStack() as clients:
        yield visit


CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
]
CHROMIUM_FLAGS += ["--disable-component-update", "--disable-sync"]


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS).new_page()
