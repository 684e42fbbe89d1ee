from sg_ide.editors.forms import Form, TeamForms, named, origin, paths_header, rule_form
from sg_ide.policy.front_matter import Page, field_lines
from sg_ide.policy.subagents import OWN_KEYS, Subagent

SKILLS = ".claude/skills"


def _subagent(agent: Subagent) -> str:
    """The two fields that every reader needs are written as valid YAML, and the others as they are."""
    first = f"# {origin(agent.source)}\n{field_lines(named(agent))}"
    page = Page({"": first, **agent.page.fields}, agent.page.body)
    return page.without("name", "description", *OWN_KEYS)


RULES = rule_form(".claude/rules", ".md", paths_header)
SUBAGENTS = Form(".claude/agents", ".md", _subagent)
TEAM = TeamForms((RULES,), (SUBAGENTS,), SKILLS, other_commands=(".claude/commands",), nested=("CLAUDE.md",))
