import re
from collections.abc import Sequence
from pathlib import Path

from sg_ide.editors.entries import DenyList
from sg_ide.editors.guarding import Guarding, denied_commands, denied_globs, deny_list
from sg_ide.editors.site import Site
from sg_ide.memory.guards import ON_PATHS, Guard


def _deny_lists(site: Site, guards: Sequence[Guard]) -> list[DenyList]:
    chosen = "opencode.jsonc" if site.has("opencode.jsonc") else "opencode.json"
    patterns = {
        kind: [each for glob in denied_globs(guards, kind) for each in _patterns(glob)] for kind in ON_PATHS
    }
    commands = [f"{' '.join(words)} *" for words in denied_commands(guards)]
    return [
        deny_list(Path(name), ("permission", tool), items * (name == chosen), verdict="deny")
        for name in ("opencode.json", "opencode.jsonc")
        for tool, items in (*patterns.items(), ("bash", commands))
    ]


def _patterns(glob: str) -> list[str]:
    """Its `*` crosses folders, so a glob whose `*` does not has no equal."""
    glob = re.sub(r"(^|/)\*\*(?:/\*(?=[^*/]*$)|$)", "\\1\0", glob)
    floating = glob.removeprefix("**/")
    if "*" in floating:
        return []
    return [each.replace("\0", "*") for each in ([floating, f"*/{floating}"] if floating != glob else [glob])]


GUARDING = Guarding(can_refuse=True, tells_after_edit=True, deny_lists=_deny_lists)
