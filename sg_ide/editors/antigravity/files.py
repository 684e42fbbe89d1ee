from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, RulesBlock, Servers
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import JsonDialect
from sg_ide.policy.mcp_servers import SERVER_NAME

# There is no prompt event; this one fires before each call of the model.
EVENTS = {"PreInvocation": None}


def _entries(site: Site) -> list[ConfigEntry]:
    home = site.machine.home / ".gemini"
    folder = site.place(".agents", home / "config")
    return [
        Servers(folder / "mcp_config.json", ("mcpServers",), site.server(), site.team),
        Hooks(folder / "hooks.json", (SERVER_NAME,), EVENTS, site.handler(), grouped=False),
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
    rules=Rules(
        chains=(("AGENTS.md",), ("GEMINI.md",)),
        create=".agents/rules/sg-ide.md",
        front_matter="---\ntrigger: always_on\n---\n",
    ),
    dialect=JsonDialect(None, url_key="serverUrl"),
    approval="Restart it; on macOS also wire it with `--scope user`, as it needs the server's full path.",
)
