"""The checks that hold in a repository."""

from typing import cast

from sg_ide.memory.binding import binding_constraints
from sg_ide.memory.guards import CheckKind, Guard


def guards_in_force(root: str, *, may_store: bool = True) -> list[Guard]:
    return [
        Guard(cast(CheckKind, check[0]), check[1], tuple(globs), *check[2:])
        for _, _, globs, check in binding_constraints(root, may_store=may_store)[0]
        if check
    ]


def reports_removed_symbols(root: str) -> bool:
    """The one check that needs no constraint. A broken config, which `doctor` shows, leaves it on."""
    from sg_ide.config import CONFIG_PATH, read_config, setting
    from sg_ide.errors import SgError
    from sg_ide.repo import read_document

    try:
        is_mentioned = "removed_symbols" in (read_document(root, CONFIG_PATH) or "")
        return not is_mentioned or bool(setting(read_config(root), "hook", "removed_symbols", True))
    except (SgError, OSError):
        return True
