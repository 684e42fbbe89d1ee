"""OpenCode has no hooks. Our plugin sends Claude Code's events, and after an edit passes on only a notice."""

from sg_ide.editors.events import Host

HOSTS = [
    Host(
        "opencode",
        lambda payload, _environ: payload.get("host") == "opencode",
        passes_on=lambda event: event.name not in ("edit", "compact"),
        shows_message=True,
        command_files=(".opencode/commands/{}.md",),
    )
]
