"""The MCP server: the protocol, and the boundary at which a tool's errors become answers."""

import inspect
import logging
import os
import signal
import threading
from collections.abc import Mapping
from typing import Any, NoReturn
from urllib.request import url2pathname

import anyio
from mcp import MCPError, ServerSession, stdio_server, types
from mcp.server import Server

from sg_ide import __version__
from sg_ide.errors import SgError
from sg_ide.server import tools  # noqa: F401 (importing it registers the tools)
from sg_ide.server.roots import ServedRoots
from sg_ide.server.tool_schemas import TOOLS, Tool

SERVER_NAME = "sg"
INSTRUCTIONS = (
    "An index of this repository's code, with the team's constraints and decisions. Use sg_search before"
    " grep or reading whole files, then sg_expand for source and sg_get for callers and tests."
)
ROOT_INSTRUCTIONS = " Pass `root`, the project's absolute path, in every call."
ROOTS_SECONDS = 2.0

# Parsers are not shared safely between threads, and parallel calls would all wait for one refresh anyway.
_one_call_at_a_time = threading.Lock()


def serve(roots: ServedRoots) -> NoReturn:
    """Answer on standard input and output until the client leaves."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(_run, build_server(roots))
    # A normal exit would wait for a build that nobody wants any more. Its workers end with this process.
    os._exit(0)


def build_server(roots: ServedRoots) -> Server[Any]:
    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(name, tool) for name, tool in TOOLS.items()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        folders = await _client_folders(context.session)
        return await anyio.to_thread.run_sync(
            _call, roots, folders, params.name, params.arguments or {}, abandon_on_cancel=True
        )

    return Server(
        SERVER_NAME,
        version=__version__,
        instructions=INSTRUCTIONS + ("" if roots.default else ROOT_INSTRUCTIONS),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _run(server: Server[Any]) -> None:
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


async def _client_folders(session: ServerSession) -> list[str]:
    """Asked at each call, since a user may open another folder at any time."""
    capabilities = session.client_capabilities
    if not (capabilities and capabilities.roots is not None and session.can_send_request):
        return []
    try:
        with anyio.fail_after(ROOTS_SECONDS):
            listed = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    except (TimeoutError, MCPError, ValueError) as error:
        logging.getLogger(__name__).warning("The client did not list its folders: %r", error)
        return []
    return [url2pathname(root.uri.path or "") for root in listed.roots]


def _describe(name: str, tool: Tool) -> types.Tool:
    hints = (
        {"read_only_hint": True} if tool.read_only else {"destructive_hint": False, "open_world_hint": False}
    )
    return types.Tool(
        name=name,
        description=" ".join((inspect.getdoc(tool.answer) or "").split()),
        input_schema=tool.schema,
        annotations=types.ToolAnnotations.model_validate(hints),
    )


def _call(
    roots: ServedRoots, folders: list[str], name: str, arguments: Mapping[str, object]
) -> types.CallToolResult:
    try:
        if name not in TOOLS:
            raise SgError(f"There is no tool {name}.", f"The tools are {', '.join(TOOLS)}.")
        given = TOOLS[name].checked(arguments)
        here = roots.standpoint_for(given.pop("root", ""), folders)
        with _one_call_at_a_time:
            return _result(TOOLS[name].answer(here, **given), failed=False)
    except (SgError, OSError) as error:
        return _result(str(error), failed=True)
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", name)
        return _result(f"{name} failed ({error!r}). `sg-ide doctor` may say why.", failed=True)


def _result(text: str, *, failed: bool) -> types.CallToolResult:
    # A file name that is not UTF-8 holds surrogates, which the transport cannot write.
    content = types.TextContent(type="text", text=text.encode("utf-8", "replace").decode())
    return types.CallToolResult(content=[content], is_error=failed)
