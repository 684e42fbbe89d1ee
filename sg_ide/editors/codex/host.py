"""Codex's hook."""

from collections.abc import Mapping

from sg_ide.editors.events import Host, Payload, text_at


def _has_sent(payload: Payload, _environ: Mapping[str, str]) -> bool:
    transcript = text_at(payload, "transcript_path")
    # Its SessionStart has no turn, and no transcript if the session is not saved.
    is_start = payload.get("hook_event_name") == "SessionStart" and payload.keys() >= {
        "model",
        "permission_mode",
    }
    return "turn_id" in payload or "rollout-" in transcript or (is_start and not transcript)


def _translate(payload: Payload) -> Payload:
    response = text_at(payload, "tool_response")
    has_failed = response.startswith("Exit code: ") and not response.startswith("Exit code: 0")
    return {"prompt_id": text_at(payload, "turn_id"), "failed": has_failed}


def _session_rules(root: str) -> str:
    from sg_ide.editors.codex.session_rules import session_rules

    return session_rules(root)


HOSTS = [
    Host(
        "codex",
        _has_sent,
        _translate,
        session_rules=_session_rules,
        names_subagents=True,
        transcript_module="sg_ide.editors.codex.transcript",
        shows_message=True,
        command_marks="/$",
        command_files=(".agents/skills/{}/SKILL.md", ".codex/skills/{}/SKILL.md"),
    )
]
