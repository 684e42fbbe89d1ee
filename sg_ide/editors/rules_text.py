"""The text of our rules block. The hook imports this module, so it stays light."""

from sg_ide.assets import read_asset
from sg_ide.repo import read_document

BEGIN = "<!-- sg-ide:begin -->"
END = "<!-- sg-ide:end -->"
TEAM_RULES_PATH = ".sg/rules.md"


def rules_text(root: str) -> str:
    """What the block says in this repository: our lines, then the team's."""
    team_rules = (read_document(root, TEAM_RULES_PATH) or "").strip("\n").rstrip()
    return f"{read_asset('templates/rules.md')}\n{team_rules}".rstrip()
