from pathlib import Path

from sg_ide.editors.claude_code.approvals import read_approvals
from sg_ide.editors.claude_code.checks import GUARDING
from sg_ide.editors.claude_code.team import TEAM
from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, RulesBlock, Servers
from sg_ide.editors.launches import Ways
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import JsonDialect
from sg_ide.editors.windsurf.files import has_devin

EVENTS = {
    "UserPromptSubmit": None,
    "SessionStart": None,
    "PostToolUse": "Edit|Write|MultiEdit|NotebookEdit",
    "PreToolUse": "Agent|Task",
}
# Devin loads Claude Code's settings, and is said to reject a whole file for one event that it does not know.
EVENTS_UNKNOWN_TO_DEVIN = {"SubagentStart": None}
DIALECT = JsonDialect("${%s}", stdio={"type": "stdio"}, http={"type": "http"})


def servers(
    site: Site, path: Path, keys: tuple[str, ...] = ("mcpServers",), *, wanted: bool = True
) -> Servers:
    # Without alwaysLoad the model sees only the names of the tools.
    own = {"type": "stdio", **site.server(), "alwaysLoad": True}
    return Servers(path, keys, own, site.team, wanted=wanted, rejects=("comments",))


def _config_dir(machine: Machine) -> Path:
    return machine.folder("CLAUDE_CONFIG_DIR", machine.home / ".claude")


def _state_file(machine: Machine) -> Path:
    return machine.folder("CLAUDE_CONFIG_DIR", machine.home) / ".claude.json"


def _entries(site: Site) -> list[ConfigEntry]:
    def hooks(path: Path, *, private: bool = False) -> Hooks:
        devin_may_read = not (private or path.is_absolute()) or has_devin(site.machine)
        events = EVENTS if devin_may_read else EVENTS | EVENTS_UNKNOWN_TO_DEVIN
        return Hooks(
            path, ("hooks",), events, site.handler(private=private), private=private, rejects=("comments",)
        )

    state_file, config_dir = _state_file(site.machine), _config_dir(site.machine)
    if site.scope == "user":
        return [
            servers(site, state_file),
            hooks(config_dir / "settings.json"),
            RulesBlock(config_dir / "CLAUDE.md"),
        ]
    # Started in a subfolder, Claude Code loads the root's local settings but not its shared ones.
    local_hooks = hooks(Path(".claude/settings.local.json"), private=True)
    if site.scope == "local":
        return [servers(site, state_file, ("projects", site.root.as_posix(), "mcpServers")), local_hooks]
    return [servers(site, Path(".mcp.json")), hooks(Path(".claude/settings.json")), local_hooks]


EDITOR = Editor(
    name="claude-code",
    title="Claude Code",
    programs=("claude",),
    traces=lambda machine: [_config_dir(machine), _state_file(machine)],
    project_traces=(".claude", "CLAUDE.md"),
    entries=_entries,
    team=TEAM,
    guarding=GUARDING,
    rules=Rules(
        chains=(("CLAUDE.md", "AGENTS.md"),),
        append_to=("CLAUDE.md",),
        create=".claude/rules/sg-ide.md",
        unreliable=("AGENTS.md",),
        skips_blank=True,
        importers=("CLAUDE.md", ".claude/CLAUDE.md"),
    ),
    dialect=DIALECT,
    approval=(
        'Start `claude`. Both of its questions default to No: choose "Yes, I trust this folder", '
        'then "Use this MCP server".'
    ),
    read_approvals=read_approvals,
    hook_ways=Ways(posix=("sh",), windows=("Git Bash or PowerShell",)),
)
