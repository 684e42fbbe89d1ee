from sg_ide.editors.claude_code import team as claude_code
from sg_ide.editors.forms import TeamForms, rule_form, subagent_form
from sg_ide.policy.front_matter import field_lines
from sg_ide.policy.rules import Rule


def _header(globs: list[str], rule: Rule) -> str:
    """Cursor wants its globs unquoted, even where that is not YAML."""
    scope = f"globs: {','.join(globs)}\nalwaysApply: false\n" if globs else "alwaysApply: true\n"
    return field_lines({"description": rule.page.text("description")}) + scope


RULES = rule_form(".cursor/rules", ".mdc", _header)
_SUBAGENTS = subagent_form(
    "cursor",
    ".cursor/agents",
    ".md",
    lambda agent: {"readonly": agent.is_read_only or None},
    limits_tools=False,
)
TEAM = TeamForms(
    (RULES,),
    (_SUBAGENTS, claude_code.SUBAGENTS),
    other_skills=(".cursor/skills",),
    other_commands=(".cursor/commands",),
    nested=("AGENTS.md",),
)
