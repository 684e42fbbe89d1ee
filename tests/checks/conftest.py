import pytest

from sg_ide.runtime import enforcement, respond


@pytest.fixture(autouse=True)
def patient_hook(monkeypatch):
    monkeypatch.setattr(respond, "DEADLINE_SECONDS", 60)
    monkeypatch.setattr(enforcement, "SECONDS", dict.fromkeys(enforcement.SECONDS, 60))
