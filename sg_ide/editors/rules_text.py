"""The text of our rules block. The hook imports this module, so it stays light."""

from collections.abc import Iterable

from sg_ide.assets import read_asset
from sg_ide.layers import shared_layers
from sg_ide.repo import read_document

BEGIN = "<!-- sg-ide:begin -->"
END = "<!-- sg-ide:end -->"


def rules_text(root: str) -> str:
    """The part of the block that is the same for every editor."""
    layers = [layer for layer in shared_layers(root) if not (layer.project or layer.disables("", "rules.md"))]
    return with_team_texts(read_document(root, f"{layer.folder}/rules.md") or "" for layer in layers)


def with_team_texts(texts: Iterable[str]) -> str:
    """Our lines, then the team's."""
    parts = (text.strip("\n").rstrip() for text in (read_asset("templates/rules.md"), *texts))
    return "\n\n".join(filter(None, parts))
