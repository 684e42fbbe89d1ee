"""Roo Code, and its fork Zoo Code, which reads the same files."""

from pathlib import Path

from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import Servers
from sg_ide.editors.forms import TeamForms
from sg_ide.editors.team_servers import JsonDialect

EDITOR = Editor(
    name="roo",
    title="Roo Code",
    programs=(),
    traces=lambda machine: [
        machine.home / ".roo",
        machine.vscode_user / "globalStorage" / "rooveterinaryinc.roo-cline",
    ],
    project_traces=(".roo", ".roorules"),
    entries=lambda site: [
        Servers(Path(".roo/mcp.json"), ("mcpServers",), site.server(), site.team, rejects=("comments",))
    ],
    rules=Rules(
        chains=((".roo/rules/", ".roorules", ".clinerules"), ("AGENTS.md", "AGENT.md")),
        append_to=(".roorules", ".clinerules"),
        create=".roo/rules/sg-ide.md",
    ),
    dialect=JsonDialect("${env:%s}", http={"type": "streamable-http"}),
    team=TeamForms(other_skills=(".roo/skills",), other_commands=(".roo/commands",)),
    has_prompt_hook=False,
    approval="Reload the window.",
    has_user_scope=False,
    limit="It has no hooks, so the rules send the agent to the tools.",
)
