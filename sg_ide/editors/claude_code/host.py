"""Claude Code's hook. It also stands in for a host that shows no sign of its own."""

from collections.abc import Mapping

from sg_ide.editors.events import Host, Payload, text_at


def _has_sent(payload: Payload, _environ: Mapping[str, str]) -> bool:
    return "/.claude/projects/" in text_at(payload, "transcript_path").replace("\\", "/")


HOSTS = [
    Host(
        "claude-code",
        _has_sent,
        names_subagents=True,
        transcript_module="sg_ide.editors.claude_code.transcript",
        shows_message=True,
        delegating_tools=("Agent", "Task"),
        # It was seen to attach 60 KB, and not 145 KB.
        attached_bytes=100_000,
        command_files=(".claude/commands/{}.md", ".claude/skills/{}/SKILL.md"),
    )
]
