import os

import pytest

from tests.clients.install import host_program
from tests.clients.project import CONSTRAINT, FILES


@pytest.fixture
def shop(repo):
    """A small project with its own AGENTS.md and one constraint, not wired yet."""
    repo.write(FILES).commit()
    repo.run("constraint", "add", CONSTRAINT)
    return repo


@pytest.fixture
def node(home, monkeypatch):
    (home / "bin").mkdir()
    (home / "bin" / "node").symlink_to(host_program("node"))
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
