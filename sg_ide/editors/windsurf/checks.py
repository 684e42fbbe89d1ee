from collections.abc import Sequence
from pathlib import Path

from sg_ide.editors.entries import DenyList
from sg_ide.editors.guarding import Guarding, denied_commands, denied_globs, deny_list, ignore_file
from sg_ide.editors.site import Site
from sg_ide.memory.guards import Guard


def _deny_lists(_site: Site, guards: Sequence[Guard]) -> list[DenyList]:
    items = [
        *(f"Read({glob})" for glob in denied_globs(guards, "read")),
        *(f"Write({glob})" for glob in denied_globs(guards, "edit")),
        *(f"Exec({' '.join(words)})" for words in denied_commands(guards)),
    ]
    return [
        deny_list(Path(".devin/config.json"), ("permissions", "deny"), items),
        ignore_file(".devinignore", guards),
    ]


GUARDING = Guarding(
    can_refuse=True,
    tells_after_edit=True,
    before_tool="PreToolUse",
    at_end="Stop",
    matchers={
        "read": "read|grep|Read|Grep",
        "edit": "edit|write|apply_patch|Edit|Write",
        "shell": "exec|Bash",
    },
    deny_lists=_deny_lists,
    caveat="The older Cascade agent runs none of our hooks.",
)
