import pytest

from sg_ide.index.refresh import refresh
from sg_ide.runtime import enforcement, respond
from tests.support.sandbox import HAS_GIT, Repo
from tests.workspace.repositories import BILLING, STORE, clone


@pytest.fixture(autouse=True)
def patient_hook(monkeypatch):
    monkeypatch.setattr(respond, "DEADLINE_SECONDS", 60)
    monkeypatch.setattr(enforcement, "SECONDS", dict.fromkeys(enforcement.SECONDS, 60))


@pytest.fixture
def parent(tmp_path):
    """A plain folder with the clones `billing` and `store`."""
    folder = Repo(tmp_path / "work")
    clone(folder.path / "billing", BILLING)
    clone(folder.path / "store", STORE)
    refresh(folder.root)
    return folder


@pytest.fixture
def superproject(tmp_path):
    """The store, with billing as its submodule `libs/billing`."""
    if not HAS_GIT:
        pytest.skip("needs git")
    origin, store = clone(tmp_path / "origin", BILLING), clone(tmp_path / "store", STORE)
    store.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.root, "libs/billing")
    refresh(store.commit().root)
    return store


@pytest.fixture
def folders(tmp_path):
    """The two, indexed by themselves, in places that have nothing to do with each other."""
    pair = clone(tmp_path / "a/billing", BILLING), clone(tmp_path / "b/deep/store", STORE)
    for each in pair:
        refresh(each.root)
    return pair
