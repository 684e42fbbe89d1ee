from sg_ide.editors.cursor.checks import GUARDING
from sg_ide.editors.cursor.team import TEAM
from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, Servers
from sg_ide.editors.launches import Ways
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import JsonDialect

# An event name that Cursor does not know invalidates the whole file.
EVENTS = {"beforeSubmitPrompt": None, "sessionStart": None, "postToolUse": "Write", "preCompact": None}


def _entries(site: Site) -> list[ConfigEntry]:
    folder = site.place(".cursor", site.machine.home / ".cursor")
    # Cursor does not start a server in the workspace.
    own = {"type": "stdio", **site.server("--path", "${workspaceFolder}")}
    handler = {key: value for key, value in site.handler().items() if key != "type"}
    return [
        Servers(folder / "mcp.json", ("mcpServers",), own, site.team),
        Hooks(folder / "hooks.json", ("hooks",), EVENTS, handler, grouped=False, settings={"version": 1}),
    ]


EDITOR = Editor(
    name="cursor",
    title="Cursor",
    programs=("cursor", "cursor-agent"),
    traces=lambda machine: [machine.home / ".cursor", *machine.applications("Cursor")],
    project_traces=(".cursor", ".cursorrules"),
    entries=_entries,
    team=TEAM,
    guarding=GUARDING,
    rules=Rules(
        chains=(("AGENTS.md",), ("CLAUDE.md",)),
        create=".cursor/rules/sg-ide.mdc",
        front_matter="---\ndescription: How to find code in this repository\nalwaysApply: true\n---\n",
        unreliable=("CLAUDE.md",),
    ),
    dialect=JsonDialect("${env:%s}", stdio={"type": "stdio"}, folder="${workspaceFolder}/%s"),
    approval='Reload the window, trust the workspace and enable "sg" in its MCP settings.',
    user_approval='Restart it and enable "sg" in its MCP settings.',
    hook_ways=Ways(posix=("bash", "here-document"), windows=("PowerShell pipe", "PowerShell here-string")),
)
