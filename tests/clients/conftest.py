import pytest

from tests.clients.project import CONSTRAINT, FILES


@pytest.fixture
def shop(repo):
    """A small project with its own AGENTS.md and one constraint, not wired yet."""
    repo.write(FILES).commit()
    repo.run("constraint", "add", CONSTRAINT)
    return repo
