from pathlib import Path

from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, RulesBlock, Servers
from sg_ide.editors.gemini.checks import GUARDING
from sg_ide.editors.gemini.team import TEAM
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import HOOK_TIMEOUT_SECONDS, Site
from sg_ide.editors.team_servers import JsonDialect
from sg_ide.policy.mcp_servers import SERVER_NAME

EVENTS = {
    "BeforeAgent": None,
    "SessionStart": None,
    "AfterTool": "write_file|replace",
    # With the trigger "auto" it fires before every model call, so a turn's end looks for that kind.
    "PreCompress": "manual",
    "AfterAgent": None,
}


def _home(machine: Machine) -> Path:
    return machine.folder("GEMINI_CLI_HOME", machine.home) / ".gemini"


def _entries(site: Site) -> list[ConfigEntry]:
    folder = site.place(".gemini", _home(site.machine))
    handler = {"name": SERVER_NAME, **site.handler(), "timeout": HOOK_TIMEOUT_SECONDS * 1000}
    return [
        Servers(folder / "settings.json", ("mcpServers",), site.server(), site.team),
        Hooks(folder / "settings.json", ("hooks",), EVENTS, handler),
        *([RulesBlock(folder / "GEMINI.md")] if site.scope == "user" else []),
    ]


EDITOR = Editor(
    name="gemini",
    title="Gemini CLI",
    programs=("gemini",),
    # Antigravity uses ~/.gemini too, so the folder alone says nothing.
    traces=lambda machine: [_home(machine) / "settings.json"],
    project_traces=(".gemini",),
    hook_change_cost="It warns everyone once about changed hooks of a project, and then runs them.",
    entries=_entries,
    team=TEAM,
    guarding=GUARDING,
    rules=Rules(chains=(("GEMINI.md",),), append_to=("GEMINI.md",), create="GEMINI.md"),
    dialect=JsonDialect("${%s}", url_key="httpUrl", folder="%s"),
    approval='Start `gemini` and trust the folder; headless runs also need "trust": true on the server.',
    user_approval='Restart it; headless runs also need "trust": true on the server.',
)
