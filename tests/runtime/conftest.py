import pytest

from sg_ide.runtime import respond
from tests.runtime.hosts import HOSTS, KEEPING_HOSTS, ClaudeCode
from tests.runtime.transcripts import RecordedClaude, RecordedCodex


@pytest.fixture(autouse=True)
def patient_hook(monkeypatch):
    """A busy machine must not make the hook give up, except where a test sets the deadline itself."""
    monkeypatch.setattr(respond, "DEADLINE_SECONDS", 60)


@pytest.fixture
def claude(shop):
    return ClaudeCode(shop)


@pytest.fixture(params=HOSTS, ids=lambda host: host.name)
def host(request, shop):
    return request.param(shop)


@pytest.fixture(params=KEEPING_HOSTS, ids=lambda host: host.name)
def keeping_host(request, shop):
    """A host whose model keeps what was injected."""
    return request.param(shop)


@pytest.fixture(params=[RecordedClaude, RecordedCodex], ids=lambda host: host.name)
def agent(request, shop):
    """A host whose transcript shows what the agent reads and says."""
    return request.param(shop)


@pytest.fixture
def recorded_claude(shop):
    return RecordedClaude(shop)
