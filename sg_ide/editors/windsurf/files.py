import os
from pathlib import Path

from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, RulesBlock, Servers
from sg_ide.editors.launches import Ways
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import JsonDialect
from sg_ide.editors.windsurf.checks import GUARDING
from sg_ide.editors.windsurf.team import TEAM

EVENTS = {
    "UserPromptSubmit": None,
    "SessionStart": None,
    "PostToolUse": "edit|write|apply_patch|Edit|Write",
    "PostCompaction": None,
}
ALWAYS_ON = "---\ntrigger: always_on\n---\n"


def _config_dir(machine: Machine) -> Path:
    return (machine.roaming if machine.windows else machine.xdg_config) / "devin"


def _cascade_dir(machine: Machine) -> Path:
    return machine.home / ".codeium" / "windsurf"


def has_devin(machine: Machine) -> bool:
    program = machine.find_program("devin", [*machine.search_path(), machine.user_bin])
    return bool(program) or any(map(os.path.exists, [_config_dir(machine), *machine.applications("Devin")]))


def _entries(site: Site) -> list[ConfigEntry]:
    config_dir, cascade_dir = _config_dir(site.machine), _cascade_dir(site.machine)
    cascade = cascade_dir.is_dir()
    cascade_server = Servers(
        cascade_dir / "mcp_config.json",
        ("mcpServers",),
        site.server(absolute=True),
        takes_team_at_home=True,
        wanted=cascade,
    )
    if site.scope == "user":
        return [
            Servers(config_dir / "mcp_config.json", ("mcpServers",), site.server()),
            Hooks(config_dir / "config.json", ("hooks",), EVENTS, site.handler()),
            RulesBlock(config_dir / "AGENTS.md"),
            cascade_server,
        ]
    name = "mcp_config.local.json" if site.scope == "local" else "mcp_config.json"
    return [
        Servers(Path(".devin", name), ("mcpServers",), site.server(), site.team),
        Hooks(Path(".devin/hooks.v1.json"), (), EVENTS, site.handler()),
        cascade_server,
        RulesBlock(
            Path(".windsurf/rules/sg-ide.md"),
            front_matter=ALWAYS_ON,
            has_hook=False,
            private=True,
            wanted=cascade,
        ),
    ]


EDITOR = Editor(
    name="windsurf",
    title="Windsurf (Devin)",
    programs=("devin", "windsurf"),
    traces=lambda machine: [
        _config_dir(machine),
        _cascade_dir(machine),
        *machine.applications("Devin"),
        *machine.applications("Windsurf"),
    ],
    project_traces=(".devin", ".windsurf", ".windsurfrules"),
    entries=_entries,
    team=TEAM,
    guarding=GUARDING,
    rules=Rules(
        chains=(("AGENTS.md",), ("CLAUDE.md",)),
        create=".devin/rules/sg-ide.md",
        front_matter=ALWAYS_ON,
        unreliable=("CLAUDE.md",),
    ),
    dialect=JsonDialect("${env:%s}"),
    approval="Restart it and trust the workspace.",
    limit="The older Cascade agent takes no context from a hook.",
    hook_ways=Ways(posix=("bash",), windows=("bash",)),
)
