import textwrap
from dataclasses import replace

from sg_ide.editors.cursor import team as cursor
from sg_ide.editors.forms import TeamForms, paths_header, rule_form, subagent_form, tools_among
from sg_ide.policy.subagents import EDIT_TOOLS, Subagent

_TOOLS = {
    "read_files": ("Read",),
    "search_codebase": ("Grep", "Glob"),
    "editor": EDIT_TOOLS,
    "run_commands": ("Bash",),
    "fetch_web_content": ("WebFetch",),
}
_AS_MARKDOWN = subagent_form(
    "cline", ".cline/agents", ".yaml", lambda each: {"tools": tools_among(each, _TOOLS)}
)


def _subagent(agent: Subagent) -> str | None:
    """Cline reads Markdown from a file named `.yaml`. As one string, it passes YAML's formatters too."""
    body = f"|\n{textwrap.indent(agent.page.body.lstrip(), '  ')}"
    return _AS_MARKDOWN.render(agent._replace(page=agent.page._replace(body=body)))


TEAM = TeamForms(
    (rule_form(".clinerules", ".md", paths_header, ".cline/rules"), cursor.RULES),
    (replace(_AS_MARKDOWN, render=_subagent),),
    other_skills=(".cline/skills", ".clinerules/skills"),
    other_commands=(".clinerules/workflows", ".cline/workflows"),
)
