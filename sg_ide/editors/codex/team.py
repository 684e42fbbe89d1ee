import tomllib

from sg_ide.editors.forms import Form, TeamForms, named, origin, subagent_source, toml_text
from sg_ide.policy.front_matter import Page
from sg_ide.policy.skills import SKILLS_DIR, Skill
from sg_ide.policy.subagents import Subagent

_BODY = "developer_instructions"
_SKILL_SETTINGS = "agents/openai.yaml"


def _subagent(agent: Subagent) -> str:
    sandbox = {"sandbox_mode": "read-only"} if agent.is_read_only else {}
    return toml_text(
        agent.source, {**named(agent), **sandbox, **agent.fields_for("codex")}, _BODY, agent.page.body
    )


def _read_subagent(_name: str, text: str) -> Page:
    fields = tomllib.loads(text)
    return subagent_source("codex", fields, str(fields.pop(_BODY, "")).strip("\n"))


def _command(skill: Skill) -> str | None:
    """Codex ignores `disable-model-invocation`."""
    if _SKILL_SETTINGS in skill.files:
        return None
    return f"# {origin(skill.source)}\npolicy:\n  allow_implicit_invocation: false\n"


TEAM = TeamForms(
    subagents=(Form(".codex/agents", ".toml", _subagent, _read_subagent, limits_tools=False),),
    commands=Form(SKILLS_DIR, f"/{_SKILL_SETTINGS}", _command),
    other_skills=(".codex/skills",),
)
