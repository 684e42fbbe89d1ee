from pathlib import Path

from sg_ide.editors.claude_code import files as claude_code
from sg_ide.editors.copilot.team import TEAM
from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, Hooks, RulesBlock, Servers
from sg_ide.editors.guarding import Guarding
from sg_ide.editors.machine import Machine
from sg_ide.editors.site import Site

# With this spelling the payload names its event, and both clients accept the file.
EVENTS = dict.fromkeys(("UserPromptSubmit", "SessionStart", "PostToolUse", "PreCompact"))


def _home(machine: Machine) -> Path:
    return machine.folder("COPILOT_HOME", machine.home / ".copilot")


def _entries(site: Site) -> list[ConfigEntry]:
    folder = site.place(".github", _home(site.machine))
    handler = site.handler()
    hooks = Hooks(folder / "hooks" / "sg-ide.json", ("hooks",), EVENTS, handler, grouped=False)
    if site.scope == "user":
        own = {"type": "stdio", **site.server()}
        servers = Servers(folder / "mcp-config.json", ("mcpServers",), own, rejects=("comments",))
        return [servers, hooks, RulesBlock(folder / "copilot-instructions.md")]
    # The CLI ignores .github/mcp.json once .mcp.json exists, and VS Code reads only the latter of the two.
    apart = site.has(".github/mcp.json")
    return [
        claude_code.servers(site, Path(".mcp.json"), wanted=not apart or site.has(".mcp.json")),
        claude_code.servers(site, Path(".github/mcp.json"), wanted=apart),
        Servers(Path(".vscode/mcp.json"), ("servers",), {"type": "stdio", **site.server()}, wanted=apart),
        hooks,
    ]


EDITOR = Editor(
    name="copilot",
    title="GitHub Copilot",
    programs=("copilot",),
    traces=lambda machine: [_home(machine), machine.vscode_user / "globalStorage" / "github.copilot-chat"],
    project_traces=(".github/copilot-instructions.md", ".github/instructions"),
    entries=_entries,
    team=TEAM,
    guarding=Guarding(can_refuse=True, tells_after_edit=True, before_tool="PreToolUse", at_end="Stop"),
    rules=Rules(
        chains=(("AGENTS.md",), ("CLAUDE.md",)),
        create=".github/instructions/sg-ide.instructions.md",
        borrowed=(claude_code.EDITOR.rules.create,),
        front_matter='---\napplyTo: "**"\n---\n',
    ),
    dialect=claude_code.DIALECT,
    approval="Restart it and trust the folder; until then it skips the hook and the server silently.",
)
