"""The rules that Codex gets from the hook. The hook imports this module, so it stays light."""

import os

from sg_ide.editors.rules_text import END, rules_text
from sg_ide.repo import is_inside

CUT_BYTES = 32_768


def session_rules(root: str) -> str:
    """The rules for Codex's SessionStart hook, or "" where Codex reads them from an AGENTS.md."""
    for name in ("AGENTS.override.md", "AGENTS.md"):
        path = os.path.join(root, name)
        if is_inside(root, name) and os.path.isfile(path) and os.path.getsize(path):
            with open(path, "rb") as file:
                lines = file.read(CUT_BYTES).splitlines()
            return "" if END.encode() in map(bytes.rstrip, lines) else rules_text(root)
    return rules_text(root)
