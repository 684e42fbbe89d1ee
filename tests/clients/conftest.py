import pytest

from tests.clients.project import CONSTRAINT, FILES
from tests.support.sandbox import HAS_GIT


@pytest.fixture
def shop(repo):
    """A small project with its own AGENTS.md and one constraint, not wired yet."""
    repo.write(FILES)
    if HAS_GIT:
        repo.commit()
    else:
        repo.write({".git/HEAD": "ref: refs/heads/main\n"})
    repo.run("constraint", "add", CONSTRAINT)
    return repo
