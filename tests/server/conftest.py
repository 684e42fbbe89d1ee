import anyio
import pytest
from mcp import Client

from sg_ide.server.app import build_server
from sg_ide.server.roots import find_served_roots
from tests.clients.project import FILES
from tests.support.sandbox import HAS_GIT


class Connection:
    """The SDK's client and our server in one process."""

    def __init__(self, path):
        self._server = build_server(find_served_roots(str(path)))

    def tools(self):
        return self._ask(lambda client: client.list_tools()).tools

    def call(self, name, **arguments):
        return self._text(name, arguments, failed=False)

    def refusal(self, name, **arguments):
        return self._text(name, arguments, failed=True)

    def _text(self, name, arguments, failed):
        result = self._ask(lambda client: client.call_tool(name, arguments))
        assert result.is_error == failed, result.content
        return result.content[0].text

    def _ask(self, request):
        async def session():
            async with Client(self._server) as client:
                return await request(client)

        return anyio.run(session)


@pytest.fixture
def connect():
    return Connection


@pytest.fixture
def project(repo):
    caller = "from shop.pricing import apply_discount\ndef checkout(cart):\n    apply_discount(cart, 5)\n"
    repo.write({**FILES, "shop/cart.py": caller})
    # Without git, the folder still tells the server that this is a project.
    return repo.commit() if HAS_GIT else repo.write({".git/HEAD": "ref: refs/heads/main\n"})


@pytest.fixture
def server(project):
    return Connection(project.path)
