"""Start the server and the hook as an editor would, and see that they answer.

Callers pass only commands that we generate: one read from a repository could be anything.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TextIO

from sg_ide.diagnosis.shells import Environment, find_program, hook_process, login_path
from sg_ide.editors.launches import Command, Launch
from sg_ide.errors import SgError
from sg_ide.reports.wiring import ProbeResult, ProbeResults
from sg_ide.wiring.plan import Setup

TIMEOUT_SECONDS = 30.0
REQUIRED_TOOL = "sg_search"


def probe_setups(
    setups: Collection[Setup], root: str | None, env: Environment, *, from_terminal: bool = False
) -> ProbeResults:
    """Make each distinct launch once, side by side: in `root`, or else in an empty folder.

    An editor that is started `from_terminal` keeps that PATH, and does not ask the login shell for one.
    """
    hooks = {setup.hook for setup in setups if setup.hook}
    servers = {setup.server for setup in setups if setup.server}
    with nullcontext(root) if root else tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        running = {each: pool.submit(probe_hook, each, folder, env) for each in _launches(hooks)}
        for each in _launches(servers):
            probe = _probe_after_login if each.way == "login PATH" and not from_terminal else probe_server
            # The one variable that some editors expand.
            argv = [folder if word == "${workspaceFolder}" else word for word in each.command]
            running[each] = pool.submit(probe, argv, folder, env)
        return {
            command: min((running[each].result() for each in command.launches), key=lambda result: result.ok)
            for command in hooks | servers
        }


def probe_server(
    argv: Sequence[str], root: str, env: Environment, *, timeout: float = TIMEOUT_SECONDS
) -> ProbeResult:
    """Complete an MCP handshake with `argv` and list its tools. The index is not touched."""
    program = find_program(argv[0], env)
    if program is None:
        return ProbeResult(False, f"`{argv[0]}` was not found")
    import anyio

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        try:
            tools = anyio.run(_list_tools, [program, *argv[1:]], root, env, errors, timeout)
        except TimeoutError:
            return ProbeResult(False, f"the server did not answer within {timeout:g} s")
        except (OSError, ExceptionGroup) as error:
            errors.seek(0)
            cause = _last_line(errors.read()) or (str(error) if isinstance(error, OSError) else "no message")
            return ProbeResult(False, f"the server ended without a handshake ({cause})")
    if REQUIRED_TOOL not in tools:
        return ProbeResult(False, f"another program answered: it has no {REQUIRED_TOOL} tool")
    return ProbeResult(True, f"the server answers with {len(tools)} tools")


def probe_hook(
    launch: Launch, root: str, env: Environment, *, timeout: float = TIMEOUT_SECONDS
) -> ProbeResult:
    """Send a sample prompt, which the hook always answers and never records."""
    event = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "sg-probe",
        "cwd": root,
        "prompt": "Does the hook answer?",
        "sg_probe": True,
    }
    # To a shell, an empty PATH means the working directory.
    env = {**env, "PATH": env.get("PATH") or os.defpath}
    try:
        with tempfile.TemporaryDirectory() as scratch:
            process = hook_process(launch, json.dumps(event), root, env, scratch)
            finished = subprocess.run(
                process.argv,
                input=process.stdin,
                cwd=process.cwd,
                env=process.env,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout,
                check=False,
            )
    except SgError as error:
        return ProbeResult(False, error.cause)
    except subprocess.TimeoutExpired:
        return ProbeResult(False, f"the hook did not answer within {timeout:g} s")
    except OSError as error:
        return ProbeResult(False, f"the hook could not be started ({error})")
    return _judge_reply(finished)


def _launches(commands: Collection[Command]) -> set[Launch]:
    return {launch for command in commands for launch in command.launches}


def _probe_after_login(argv: Sequence[str], root: str, env: Environment) -> ProbeResult:
    try:
        # A full path does not depend on what the user's profile does.
        env = env if os.path.isabs(argv[0]) else {**env, "PATH": login_path(env, TIMEOUT_SECONDS)}
    except SgError as error:
        return ProbeResult(False, error.cause)
    if find_program(argv[0], env) is None:
        return ProbeResult(False, f"`{argv[0]}` was not found on the PATH of your login shell")
    return probe_server(argv, root, env)


async def _list_tools(
    argv: Sequence[str], root: str, env: Environment, errors: TextIO, timeout: float
) -> list[str]:
    import logging

    import anyio
    from mcp import Client, StdioServerParameters, stdio_client

    # The SDK logs a traceback for each line that is not JSON; the result says what went wrong instead.
    logging.getLogger("mcp").addHandler(logging.NullHandler())
    server = StdioServerParameters(command=argv[0], args=list(argv[1:]), env=dict(env), cwd=root)
    with anyio.fail_after(timeout):
        async with Client(stdio_client(server, errors), mode="legacy") as client:
            return [tool.name for tool in (await client.list_tools()).tools]


def _judge_reply(finished: subprocess.CompletedProcess[str]) -> ProbeResult:
    if finished.returncode != 0:
        cause = _last_line(finished.stderr) or "no message"
        return ProbeResult(False, f"the hook exited with code {finished.returncode} ({cause})")
    # Cline's scripts answer in the tool's place.
    if finished.stdout.strip() in ("", '{"cancel":false}'):
        return ProbeResult(False, "the hook printed nothing, so `sg-ide` is missing or does not start")
    try:
        context = json.loads(finished.stdout)["hookSpecificOutput"]["additionalContext"]
    except (ValueError, LookupError, TypeError):
        context = None
    if not context:
        return ProbeResult(False, f"the hook's reply holds no context: {_last_line(finished.stdout)}")
    return ProbeResult(True, "the hook answers a sample prompt")


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:200]
