from sg_ide.editors.cursor import team as cursor
from sg_ide.editors.forms import TeamForms, rule_form, subagent_form, tools_among, trigger_header
from sg_ide.policy.subagents import EDIT_TOOLS

_TOOLS = {"read": ("Read",), "grep": ("Grep",), "glob": ("Glob",), "edit": EDIT_TOOLS, "exec": ("Bash",)}

TEAM = TeamForms(
    (rule_form(".devin/rules", ".md", trigger_header, ".windsurf/rules", limit=12_000), cursor.RULES),
    (
        subagent_form(
            "windsurf", ".devin/agents", ".md", lambda each: {"allowed-tools": tools_among(each, _TOOLS)}
        ),
    ),
    other_skills=(".devin/skills", ".windsurf/skills"),
    other_commands=(".devin/workflows", ".windsurf/workflows"),
    nested=("AGENTS.md",),
)
