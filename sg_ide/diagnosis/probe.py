"""Start the server and the hook as an editor would, and see that they answer.

Callers pass only commands that we generate: one read from a repository could be anything.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TextIO

from sg_ide.reports.wiring import ProbeResult, ProbeResults
from sg_ide.wiring.plan import Setup

TIMEOUT_SECONDS = 30.0
REQUIRED_TOOL = "sg_search"

Environment = Mapping[str, str]


def probe_setups(setups: Collection[Setup], root: str | None, env: Environment) -> ProbeResults:
    """Start each distinct command once, side by side: in `root`, or else in an empty folder."""
    with nullcontext(root) if root else tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        hooks = {setup.hook for setup in setups if setup.hook}
        running = {hook: pool.submit(probe_hook, hook, folder, env) for hook in hooks}
        for argv in {setup.server for setup in setups if setup.server}:
            # The one variable that some editors expand.
            expanded = [folder if word == "${workspaceFolder}" else word for word in argv]
            running[argv] = pool.submit(probe_server, expanded, folder, env)
        return {command: future.result() for command, future in running.items()}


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
    shell_command: str | Sequence[str], root: str, env: Environment, *, timeout: float = TIMEOUT_SECONDS
) -> ProbeResult:
    """Send a sample prompt, which the hook always answers and never records.

    A string runs in a POSIX shell; a list of words runs as it is.
    """
    argv = [_posix_shell(env), "-c", shell_command] if isinstance(shell_command, str) else shell_command
    program = find_program(argv[0], env)
    if program is None:
        return ProbeResult(False, f"`{argv[0]}` was not found")
    event = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "sg-probe",
        "cwd": root,
        "prompt": "Does the hook answer?",
        "sg_probe": True,
    }
    try:
        finished = subprocess.run(
            [program, *argv[1:]],
            input=json.dumps(event),
            cwd=root,
            # To a shell, an empty PATH means the working directory.
            env={**env, "PATH": env.get("PATH") or os.defpath},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return ProbeResult(False, f"the hook did not answer within {timeout:g} s")
    except OSError as error:
        return ProbeResult(False, f"the hook could not be started ({error})")
    return _judge_reply(finished)


def find_program(name: str, env: Environment) -> str | None:
    """Like `shutil.which`, but never in the working directory, which may be someone else's repository."""
    folders = [""] if os.path.isabs(name) else filter(os.path.isabs, os.get_exec_path(env))
    suffixes = (".exe", ".cmd", "") if sys.platform == "win32" else ("",)
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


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


def _posix_shell(env: Environment) -> str:
    """On Windows editors use the shell that comes with Git, which is not on the PATH itself."""
    if sys.platform != "win32":
        return "/bin/sh"
    git = find_program("git", env)
    shell = git and os.path.join(os.path.dirname(os.path.dirname(git)), "bin", "sh.exe")
    return shell if shell and os.path.isfile(shell) else "sh"


def _judge_reply(finished: subprocess.CompletedProcess[str]) -> ProbeResult:
    if finished.returncode != 0:
        cause = _last_line(finished.stderr) or "no message"
        return ProbeResult(False, f"the hook exited with code {finished.returncode} ({cause})")
    if not finished.stdout.strip():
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
