"""Ask Codex which hooks it sees in a repository and whether the user has trusted them."""

import contextlib
import json
import subprocess
import threading
from pathlib import Path
from typing import Any

from sg_ide import __version__
from sg_ide.editors.command_lines import runs_our_hook
from sg_ide.editors.editor_settings import EditorSettings
from sg_ide.editors.entries import Hooks
from sg_ide.editors.machine import Machine
from sg_ide.findings import Finding

TIMEOUT_SECONDS = 30


def read_approvals(settings: EditorSettings) -> list[Finding]:
    site, fix = settings.site, settings.approval
    files = {(site.root / entry.path).resolve() for entry in settings.wanted(Hooks, site.scope)}
    try:
        listed = _list_hooks(site.machine, site.root)["result"]["data"][0]["hooks"]
        ours = [hook for hook in listed if runs_our_hook(hook)]
        # A linked worktree runs the hooks of the main checkout, from another file.
        ours = [hook for hook in ours if Path(hook.get("sourcePath") or "").resolve() in files] or ours
        untrusted = {hook["eventName"] for hook in ours if hook["trustStatus"] not in ("trusted", "managed")}
        disabled = {hook["eventName"] for hook in ours if not hook["enabled"]}
    except (OSError, ValueError, LookupError, TypeError):
        # Codex is missing, or is of a version that cannot list hooks. `doctor` then says "Not checked".
        return []
    if not ours:
        detail = "Codex loads none of our hooks here, as in a folder that is not trusted."
    elif untrusted:
        detail = f"Codex does not trust our {', '.join(sorted(untrusted))} hooks."
    elif disabled:
        detail = f"Our {', '.join(sorted(disabled))} hooks are switched off in Codex."
        fix = "Start `codex` and switch them on under /hooks."
    else:
        return [Finding("approval", "ok", "Codex trusts our hooks.")]
    return [Finding("approval", "fault", detail, fix)]


def _list_hooks(machine: Machine, root: Path) -> Any:
    """The reply to `hooks/list`, which starts no hook, server or model."""
    program = machine.find_program("codex", machine.search_path())
    if program is None:
        return None
    client = {"name": "sg-ide", "version": __version__}
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(root)]}},
    ]
    with subprocess.Popen(
        # With plugins on, Codex would fetch its catalogue of them.
        [program, "-c", "features.plugins=false", "app-server"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=machine.env,
        # Started in the repository, it could load settings from there.
        cwd=machine.home,
        encoding="utf-8",
    ) as codex:
        assert codex.stdin and codex.stdout
        watchdog = threading.Timer(TIMEOUT_SECONDS, _stop, [codex])
        watchdog.start()
        try:
            # Input stays open until the reply is in, because Codex drops pending requests when it closes.
            print(*map(json.dumps, requests), sep="\n", file=codex.stdin, flush=True)
            messages = map(json.loads, codex.stdout)
            return next((m for m in messages if "id" in m and m["id"] == 2), None)
        finally:
            watchdog.cancel()
            _stop(codex)


def _stop(codex: "subprocess.Popen[str]") -> None:
    """Closing its input also ends the native program behind npm's launcher."""
    assert codex.stdin
    with contextlib.suppress(OSError):
        codex.stdin.close()
    codex.terminate()
