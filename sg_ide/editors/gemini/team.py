import tomllib

from sg_ide.editors.forms import (
    ARGUMENTS,
    Form,
    TeamForms,
    command_prompt,
    subagent_form,
    toml_text,
    tools_among,
)
from sg_ide.errors import SgError
from sg_ide.policy.front_matter import Page, field_lines
from sg_ide.policy.skills import Skill

_ARGUMENTS = "{{args}}"
_TOOLS = {
    "read_file": ("Read",),
    "list_directory": ("Glob",),
    "glob": ("Glob",),
    "grep_search": ("Grep",),
    "replace": ("Edit",),
    "write_file": ("Write",),
    "run_shell_command": ("Bash",),
    "web_fetch": ("WebFetch",),
    "google_web_search": ("WebSearch",),
}


def _command(skill: Skill) -> str:
    prompt = command_prompt(skill).replace(ARGUMENTS, _ARGUMENTS)
    return toml_text(skill.source, {"description": skill.page.text("description")}, "prompt", prompt)


def _read_command(name: str, text: str) -> Page:
    fields = tomllib.loads(text)
    prompt = str(fields.get("prompt", "")).strip("\n").replace(_ARGUMENTS, ARGUMENTS)
    if "!{" in prompt or "@{" in prompt:
        raise SgError(f"{name} uses `!{{}}` or `@{{}}`, which only Gemini CLI fills in.")
    return Page({"description": field_lines({"description": fields.get("description")})}, prompt)


TEAM = TeamForms(
    subagents=(
        subagent_form("gemini", ".gemini/agents", ".md", lambda each: {"tools": tools_among(each, _TOOLS)}),
    ),
    commands=Form(".gemini/commands", ".toml", _command, _read_command),
    other_skills=(".gemini/skills",),
    nested=("GEMINI.md",),
)
