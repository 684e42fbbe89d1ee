import pytest

from tests.models.provider import KEY, Provider


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.close()


@pytest.fixture
def use(provider, monkeypatch):
    """Name the loopback server as this user's provider."""

    def configure(name):
        monkeypatch.setenv("SG_IDE_PROVIDER", name)
        monkeypatch.setenv("SG_IDE_URL", provider.url)
        monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)
        return provider

    return configure


@pytest.fixture(params=["openai", "anthropic"])
def either(request, use):
    return use(request.param)
