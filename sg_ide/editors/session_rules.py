"""The text of our rules block. The hook imports this module, so it stays light."""

import os

from sg_ide.assets import read_asset
from sg_ide.repo import is_inside, read_document

BEGIN = "<!-- sg-ide:begin -->"
END = "<!-- sg-ide:end -->"
TEAM_RULES_PATH = ".sg/rules.md"
CODEX_CUT_BYTES = 32_768


def rules_text(root: str) -> str:
    """What the block says in this repository: our lines, then the team's."""
    team_rules = (read_document(root, TEAM_RULES_PATH) or "").strip("\n").rstrip()
    return f"{read_asset('templates/rules.md')}\n{team_rules}".rstrip()


def session_rules(root: str) -> str:
    """The rules for Codex's SessionStart hook, or "" where Codex reads them from an AGENTS.md."""
    for name in ("AGENTS.override.md", "AGENTS.md"):
        path = os.path.join(root, name)
        if is_inside(root, name) and os.path.isfile(path) and os.path.getsize(path):
            with open(path, "rb") as file:
                lines = file.read(CODEX_CUT_BYTES).splitlines()
            return "" if END.encode() in map(bytes.rstrip, lines) else rules_text(root)
    return rules_text(root)
