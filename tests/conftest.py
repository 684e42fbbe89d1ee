import os

import pytest
from hypothesis import settings

from sg_ide.index.refresh import refresh
from tests.support.sandbox import CHECKOUT, Repo, bare_environment
from tests.support.shop import FILES

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile("fuzz", deadline=None, database=None, max_examples=100_000)
settings.load_profile("quick")

WIRING_TRACES = (
    ".sg",
    ".mcp.json",
    ".codex",
    ".cursor",
    ".cline",
    ".clinerules",
    ".devin",
    ".zed",
    ".gemini",
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test runs in a scratch folder, with a scratch home and a bare environment."""
    scratch_home = tmp_path / "home"
    scratch_home.mkdir()
    environment = bare_environment(scratch_home)
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    before = _traces_in_checkout()
    yield scratch_home
    assert _traces_in_checkout() == before, "a test wired or indexed the checkout"


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo(tmp_path / "repo").init()


@pytest.fixture
def shop(repo):
    """A small indexed project with one constraint."""
    refresh(repo.write(FILES).root)
    return repo


def _traces_in_checkout():
    return [name for name in WIRING_TRACES if (CHECKOUT / name).exists()]
