import pytest

PATIENCE = """\
import sys

if sys.argv[1:2] == ["hook"]:
    from sg_ide.runtime import hook, respond

    hook.INPUT_SECONDS = hook.GIVE_UP_SECONDS = respond.DEADLINE_SECONDS = 60
"""


@pytest.fixture
def patient_hook(tmp_path, monkeypatch):
    """Wine on a busy machine is too slow for the hook's deadline, so the installed command gets longer."""
    folder = tmp_path / "patience"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(PATIENCE, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(folder))
