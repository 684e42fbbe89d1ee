import subprocess
from typing import Any

from sg_ide.editors.command_lines import PORTABLE_HOOK, SH_OR_CMD_HOOK
from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, RulesBlock, Servers
from sg_ide.editors.forms import TeamForms, rule_form, trigger_header
from sg_ide.editors.launches import Ways
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import JsonDialect
from sg_ide.policy.mcp_servers import SERVER_NAME

# There is no prompt event; this one fires before each call of the model.
EVENTS = {"PreInvocation": None}


def _handler(site: Site) -> dict[str, Any]:
    """On Windows it is said to use cmd, which would prefer a project's own `sg-ide.exe` to the user's."""
    handler = site.handler()
    if site.machine.windows and site.scope != "project":
        return handler | {"command": subprocess.list2cmdline([*site.machine.command, "hook"])}
    return handler | {"command": SH_OR_CMD_HOOK} if handler["command"] == PORTABLE_HOOK else handler


def _entries(site: Site) -> list[ConfigEntry]:
    home = site.machine.home / ".gemini"
    folder = site.place(".agents", home / "config")
    return [
        Servers(folder / "mcp_config.json", ("mcpServers",), site.server(), site.team),
        Hooks(folder / "hooks.json", (SERVER_NAME,), EVENTS, _handler(site), grouped=False),
        *([RulesBlock(home / "GEMINI.md")] if site.scope == "user" else []),
    ]


EDITOR = Editor(
    name="antigravity",
    title="Antigravity",
    programs=("agy", "antigravity"),
    traces=lambda machine: [
        *(machine.home / ".gemini" / name for name in ("config", "antigravity", "antigravity-cli")),
        *machine.applications("Antigravity"),
    ],
    project_traces=(".agents/mcp_config.json", ".agents/rules"),
    entries=_entries,
    team=TeamForms(rules=(rule_form(".agents/rules", ".md", trigger_header, limit=12_000),)),
    rules=Rules(
        chains=(("AGENTS.md",), ("GEMINI.md",)),
        create=".agents/rules/sg-ide.md",
        front_matter="---\ntrigger: always_on\n---\n",
    ),
    dialect=JsonDialect(None, url_key="serverUrl"),
    approval="Restart it; on macOS also wire it with `--scope user`, as it needs the server's full path.",
    hook_ways=Ways(posix=("sh",), windows=("cmd",)),
)
