import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

ROOT = Path(__file__).resolve().parents[1]


def pytest_collection_modifyitems(items):
    """The longest file starts first, so that the other worker has the rest to do meanwhile."""
    items.sort(key=lambda item: item.path.name != "test_whole_runs.py")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """Small matrices are slower on several threads, and tests run side by side."""
    import scipy.linalg  # noqa: F401  (it has a thread pool of its own)

    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path_factory):
    """A test that wants a download starts a server of its own."""
    monkeypatch.setenv("BLANKETBENCH_MIRROR", "file://nowhere")
    monkeypatch.setenv("BLANKETBENCH_DATA", str(tmp_path_factory.getbasetemp() / "downloads"))


@pytest.fixture
def zoo():
    return pd.read_csv(ROOT / "resources/uci/zoo.tsv", sep="\t")


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
