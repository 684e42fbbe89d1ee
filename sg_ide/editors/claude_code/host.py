"""Claude Code's hook. It also stands in for a host that shows no sign of its own."""

from sg_ide.editors.events import Host, text_at

HOSTS = [
    Host(
        "claude-code",
        lambda payload, _environ: (
            "/.claude/projects/" in text_at(payload, "transcript_path").replace("\\", "/")
        ),
    )
]
