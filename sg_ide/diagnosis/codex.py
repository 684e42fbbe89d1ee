"""Ask Codex which hooks it sees in a repository and whether the user has trusted them."""

import contextlib
import json
import os
import subprocess
import threading
from typing import Any, NamedTuple

from sg_ide import __version__
from sg_ide.diagnosis.probe import TIMEOUT_SECONDS, Environment


class CodexHook(NamedTuple):
    event: str
    command: str
    source: str
    enabled: bool
    trusted: bool


def list_codex_hooks(
    program: str, root: str, env: Environment, *, timeout: float = TIMEOUT_SECONDS
) -> list[CodexHook] | None:
    """The reply to `hooks/list`, which starts no hook, server or model. None if this Codex gives none."""
    requests = [
        {
            "id": 1,
            "method": "initialize",
            "params": {"clientInfo": {"name": "sg-ide", "version": __version__}},
        },
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [root]}},
    ]
    try:
        # With plugins on, Codex would fetch its catalogue of them.
        reply = _last_reply([program, "-c", "features.plugins=false", "app-server"], requests, env, timeout)
        return [
            CodexHook(
                event=hook["eventName"],
                command=hook.get("command") or "",
                source=hook.get("sourcePath") or "",
                enabled=hook["enabled"],
                trusted=hook["trustStatus"] in ("trusted", "managed"),
            )
            for hook in reply["result"]["data"][0]["hooks"]
        ]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _last_reply(argv: list[str], requests: list[Any], env: Environment, timeout: float) -> Any:
    """Input stays open until the reply is in, because Codex drops pending requests when it closes."""
    with subprocess.Popen(
        argv,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=env,
        # Started in the repository, it could load settings from there.
        cwd=os.path.expanduser("~"),
        encoding="utf-8",
    ) as codex:
        assert codex.stdin and codex.stdout
        watchdog = threading.Timer(timeout, _stop, [codex])
        watchdog.start()
        try:
            print(*map(json.dumps, requests), sep="\n", file=codex.stdin, flush=True)
            messages = map(json.loads, codex.stdout)
            return next((m for m in messages if "id" in m and m["id"] == requests[-1]["id"]), None)
        finally:
            watchdog.cancel()
            _stop(codex)


def _stop(codex: "subprocess.Popen[str]") -> None:
    """Closing its input also ends the native program behind npm's launcher."""
    assert codex.stdin
    with contextlib.suppress(OSError):
        codex.stdin.close()
    codex.terminate()
