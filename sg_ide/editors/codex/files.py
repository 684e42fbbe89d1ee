from pathlib import Path
from typing import Any

from sg_ide.editors.codex.approvals import read_approvals
from sg_ide.editors.codex.checks import GUARDING
from sg_ide.editors.codex.session_rules import CUT_BYTES
from sg_ide.editors.codex.team import TEAM
from sg_ide.editors.command_lines import PORTABLE_HOOK, POSIX_HOOK, WINDOWS_HOOK, windows_hook_by_path
from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, RulesBlock, Servers
from sg_ide.editors.launches import Ways
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import literal_dialect
from sg_ide.policy.mcp_servers import REFERENCE, Spec

EVENTS = {"UserPromptSubmit": None, "SessionStart": None, "PostToolUse": "apply_patch", "SubagentStart": None}
# Codex otherwise waits about a second for a server, less than ours takes to start.
SETTINGS = {"mcp_optional_startup_grace_ms": 8000}


def _home(machine: Machine) -> Path:
    return machine.folder("CODEX_HOME", machine.home / ".codex")


def _entries(site: Site) -> list[ConfigEntry]:
    folder = site.place(".codex", _home(site.machine))
    own = {**site.server(), "omit_tools_from": ["deferred"]}
    handler = site.handler()
    if handler["command"] == PORTABLE_HOOK:
        handler |= {"command": POSIX_HOOK, "commandWindows": WINDOWS_HOOK}
    elif site.machine.windows:
        handler["commandWindows"] = windows_hook_by_path(site.machine.command)
    return [
        Servers(folder / "config.toml", ("mcp_servers",), own, site.team, SETTINGS),
        Hooks(folder / "hooks.json", ("hooks",), EVENTS, handler, rejects=("comments", "BOM")),
        *([RulesBlock(folder / "AGENTS.md", cut=CUT_BYTES)] if site.scope == "user" else []),
    ]


def _dialect(spec: Spec) -> dict[str, Any]:
    """Codex expands nothing, but has keys that name a variable to pass on whole."""
    env, headers = dict(spec.get("env", {})), dict(spec.get("headers", {}))
    named: dict[str, Any] = {}
    for key, value in spec.get("env", {}).items():
        if value == f"${{{key}}}":
            named.setdefault("env_vars", []).append(key)
            del env[key]
    for key, value in spec.get("headers", {}).items():
        if whole := REFERENCE.fullmatch(value):
            named.setdefault("env_http_headers", {})[key] = whole[1]
            del headers[key]
        elif key.lower() == "authorization" and (token := REFERENCE.fullmatch(value.removeprefix("Bearer "))):
            named["bearer_token_env_var"] = token[1]
            del headers[key]
    entry = literal_dialect({**spec, "env": env, "headers": headers})
    return {("http_headers" if key == "headers" else key): value for key, value in entry.items()} | named


EDITOR = Editor(
    name="codex",
    title="Codex",
    programs=("codex",),
    traces=lambda machine: [_home(machine), *machine.applications("Codex")],
    project_traces=(".codex",),
    entries=_entries,
    team=TEAM,
    guarding=GUARDING,
    rules=Rules(
        chains=(("AGENTS.md",),),
        append_to=("AGENTS.md",),
        create="AGENTS.md",
        override="AGENTS.override.md",
        cut=CUT_BYTES,
    ),
    hook_change_cost="Everyone must trust them again: start `codex`, which skips them until then.",
    dialect=_dialect,
    approval="Start `codex`, trust the folder, then trust the hooks; `codex exec` skips them until then.",
    user_approval="Start `codex` and trust the hooks; `codex exec` skips them until then.",
    read_approvals=read_approvals,
    hook_ways=Ways(posix=("user's shell",), windows=("PowerShell or cmd",)),
)
