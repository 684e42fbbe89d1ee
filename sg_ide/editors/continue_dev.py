from sg_ide.editors.claude_code import team as claude_code
from sg_ide.editors.editor import Editor, Rules
from sg_ide.editors.entries import ConfigEntry, RulesBlock, Servers
from sg_ide.editors.forms import TeamForms, rule_form
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import JsonDialect
from sg_ide.policy.front_matter import field_lines
from sg_ide.policy.rules import Rule


def _entries(site: Site) -> list[ConfigEntry]:
    folder = site.place(".continue", site.machine.home / ".continue")
    return [
        Servers(folder / "mcpServers" / "sg-ide.json", ("mcpServers",), site.server(), site.team),
        *([RulesBlock(folder / "rules" / "sg-ide.md")] if site.scope == "user" else []),
    ]


def _rule_header(globs: list[str], _rule: Rule) -> str:
    return field_lines({"globs": globs, "alwaysApply": not globs})


EDITOR = Editor(
    name="continue",
    title="Continue",
    programs=("cn",),
    traces=lambda machine: [machine.home / ".continue"],
    project_traces=(".continue",),
    entries=_entries,
    team=TeamForms(
        (rule_form(".continue/rules", ".md", _rule_header),),
        skills=claude_code.SKILLS,
        other_skills=(".continue/skills",),
    ),
    rules=Rules(
        chains=(("AGENTS.md", "CLAUDE.md"),), create=".continue/rules/sg-ide.md", unreliable=("CLAUDE.md",)
    ),
    dialect=JsonDialect(None, http={"type": "http"}),
    approval="Reload the window; for the `cn` CLI, list `sg-ide serve` in ~/.continue/config.yaml.",
    user_approval="Reload the window; for the `cn` CLI, list `sg-ide serve` in ~/.continue/config.yaml.",
    has_prompt_hook=False,
    limit="Its hooks never fire, so the rules send the agent to the tools.",
)
