from collections.abc import Sequence
from pathlib import Path

from sg_ide.editors.entries import DenyList
from sg_ide.editors.guarding import Guarding, denied_commands, denied_globs, deny_list
from sg_ide.editors.site import Site
from sg_ide.memory.guards import Guard


def _deny_lists(_site: Site, guards: Sequence[Guard]) -> list[DenyList]:
    commands = map(" ".join, denied_commands(guards))
    items = [
        *(f"Read(/{glob})" for glob in denied_globs(guards, "read")),
        *(f"Edit(/{glob})" for glob in denied_globs(guards, "edit")),
        *(f"{tool}({command} *)" for command in commands for tool in ("Bash", "PowerShell")),
    ]
    return [deny_list(Path(".claude/settings.json"), ("permissions", "deny"), items, rejects=("comments",))]


GUARDING = Guarding(
    can_refuse=True,
    tells_after_edit=True,
    before_tool="PreToolUse",
    at_end="Stop",
    matchers={"read": "Read|Grep", "edit": "Edit|Write|MultiEdit|NotebookEdit", "shell": "Bash|PowerShell"},
    deny_lists=_deny_lists,
)
