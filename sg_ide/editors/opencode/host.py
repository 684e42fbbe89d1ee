"""OpenCode has no hooks. Our plugin sends Claude Code's events; that of 0.1.0 drops a reply to an edit."""

from sg_ide.editors.events import Host

HOSTS = [
    Host(
        "opencode",
        lambda payload, _environ: payload.get("host") == "opencode",
        passes_on=lambda event: event.name not in ("edit", "compact") or "takes_context" in event.payload,
        shows_message=True,
        command_files=(".opencode/commands/{}.md",),
    )
]
