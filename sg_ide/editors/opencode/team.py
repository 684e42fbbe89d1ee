from typing import Any

from sg_ide.editors.forms import Form, TeamForms, command_prompt, origin, subagent_form
from sg_ide.policy.front_matter import Page, field_lines
from sg_ide.policy.skills import Skill
from sg_ide.policy.subagents import Subagent

_TOOLS = {
    "edit": ("Edit", "Write"),
    "bash": ("Bash",),
    "read": ("Read",),
    "grep": ("Grep",),
    "glob": ("Glob",),
    "webfetch": ("WebFetch",),
}


def _subagent(agent: Subagent) -> dict[str, Any]:
    denied = {name: "deny" for name, tools in _TOOLS.items() if not agent.may_use(*tools)}
    return {"mode": "subagent", "permission": denied | ({"edit": "deny"} if agent.is_read_only else {})}


def _command(skill: Skill) -> str:
    lines = field_lines({"description": skill.page.text("description")})
    return Page({"": f"# {origin(skill.source)}\n{lines}"}, command_prompt(skill)).without()


TEAM = TeamForms(
    subagents=(
        subagent_form("opencode", ".opencode/agents", ".md", _subagent, other_folders=(".opencode/agent",)),
    ),
    commands=Form(".opencode/commands", ".md", _command, other_folders=(".opencode/command",)),
    other_skills=(".opencode/skills", ".opencode/skill"),
    nested=("AGENTS.md",),
)
