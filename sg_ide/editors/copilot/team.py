from sg_ide.editors.claude_code import team as claude_code
from sg_ide.editors.forms import TeamForms, rule_form, subagent_form, tools_among
from sg_ide.policy.front_matter import field_lines
from sg_ide.policy.rules import Rule
from sg_ide.policy.subagents import EDIT_TOOLS

_TOOLS = {
    "read": ("Read",),
    "search": ("Grep", "Glob"),
    "edit": EDIT_TOOLS,
    "execute": ("Bash",),
    "web": ("WebFetch", "WebSearch"),
}


def _header(globs: list[str], rule: Rule) -> str:
    return field_lines({"description": rule.page.text("description"), "applyTo": ",".join(globs) or "**"})


_SUBAGENTS = subagent_form(
    "copilot", ".github/agents", ".agent.md", lambda each: {"tools": tools_among(each, _TOOLS)}
)
TEAM = TeamForms(
    (rule_form(".github/instructions", ".instructions.md", _header), claude_code.RULES),
    (_SUBAGENTS, claude_code.SUBAGENTS),
    other_skills=(".github/skills",),
    other_commands=(".github/prompts",),
)
