from collections.abc import Sequence
from pathlib import Path

from sg_ide.editors.entries import DenyList
from sg_ide.editors.guarding import Guarding, denied_commands, denied_globs, deny_list, ignore_file
from sg_ide.editors.site import Site
from sg_ide.memory.guards import Guard


def _deny_lists(_site: Site, guards: Sequence[Guard]) -> list[DenyList]:
    """The first is its command line's, and the second its window's."""
    items = [f"Read({glob})" for glob in denied_globs(guards, "read")]
    items += [f"Write({glob})" for glob in denied_globs(guards, "edit")]
    for program, *words in denied_commands(guards):
        start = f"{program}:{' '.join(words)}"
        items += [f"Shell({start})", f"Shell({start} *)"] if words else [f"Shell({program})"]
    return [
        deny_list(Path(".cursor/cli.json"), ("permissions", "deny"), items, companion="allow"),
        ignore_file(".cursorignore", guards),
    ]


GUARDING = Guarding(
    can_refuse=True,
    tells_after_edit=True,
    before_tool="preToolUse",
    at_end="stop",
    matchers={"read": "Read|Grep", "edit": "Write|Delete", "shell": "Shell"},
    deny_lists=_deny_lists,
)
