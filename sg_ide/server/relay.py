"""Pass MCP messages between standard input and output and a server at a URL."""

from collections.abc import Mapping

import anyio
import httpx2
from mcp.client.streamable_http import streamable_http_client
from mcp.server.stdio import stdio_server
from mcp.shared.message import ClientMessageMetadata, SessionMessage

from sg_ide.errors import SgError

CONNECT_SECONDS = 30
_VERSION_HEADER = "mcp-protocol-version"


def relay(url: str, headers: Mapping[str, str]) -> int:
    try:
        anyio.run(_relay, url, headers)
    except* httpx2.HTTPError as errors:
        # The error's own text may quote the URL, and with it a secret.
        raise SgError(f"The server could not be reached ({type(errors.exceptions[0]).__name__}).") from None
    return 0


async def _relay(url: str, headers: Mapping[str, str]) -> None:
    agreed: dict[str, str] = {}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(CONNECT_SECONDS, read=None)) as client,
        streamable_http_client(url, http_client=client, keep_open_on_network_error=True) as (
            replies,
            to_server,
        ),
        stdio_server() as (requests, to_editor),
        to_editor,
        anyio.create_task_group() as tasks,
    ):

        async def pass_replies() -> None:
            async for reply in replies:
                if isinstance(reply, SessionMessage):
                    if version := getattr(reply.message, "result", {}).get("protocolVersion"):
                        agreed[_VERSION_HEADER] = version
                    await to_editor.send(SessionMessage(reply.message))

        tasks.start_soon(pass_replies)
        async for request in requests:
            if isinstance(request, SessionMessage):
                await to_server.send(
                    SessionMessage(request.message, ClientMessageMetadata(headers=dict(agreed)))
                )
        tasks.cancel_scope.cancel()
