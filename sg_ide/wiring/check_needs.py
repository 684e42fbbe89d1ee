"""What a repository's checks need of its editors."""

from pathlib import Path

from sg_ide.editors.guarding import Needs
from sg_ide.errors import SgError
from sg_ide.memory.in_force import guards_in_force, reports_removed_symbols
from sg_ide.policy.load import Policy


def needs_of(root: Path, policy: Policy) -> Needs:
    """Constraints that cannot be read must not stand in the way of unwiring. `wire` refuses them first."""
    try:
        guards = guards_in_force(str(root), may_store=False)
    except (SgError, OSError):
        guards = []
    return Needs(guards, reports_removed_symbols(str(root)))
