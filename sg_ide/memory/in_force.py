"""The checks that hold in a repository."""

from collections.abc import Iterable, Sequence
from typing import cast

from sg_ide.memory.binding import binding_constraints
from sg_ide.memory.guards import CheckKind, Guard
from sg_ide.multi_root import keeper_of


def guards_in_force(root: str, paths: Iterable[str] = (), *, may_store: bool = True) -> list[Guard]:
    """`paths` are those in question, which may lie in a package that we did not know of."""
    rules = binding_constraints(root, paths, may_store=may_store)[0]
    return [as_guard(globs, check) for _, _, globs, check in rules if check]


def as_guard(globs: Iterable[str], check: Sequence[str]) -> Guard:
    return Guard(cast(CheckKind, check[0]), check[1], tuple(globs), *check[2:])


def reports_removed_symbols(root: str) -> bool:
    """The one check that needs no constraint. A broken config, which `doctor` shows, leaves it on."""
    from sg_ide.config import CONFIG_PATH, read_config, setting
    from sg_ide.errors import SgError
    from sg_ide.repo import read_document

    root = keeper_of(root)
    try:
        is_mentioned = "removed_symbols" in (read_document(root, CONFIG_PATH) or "")
        return not is_mentioned or bool(setting(read_config(root), "hook", "removed_symbols", True))
    except (SgError, OSError):
        return True
