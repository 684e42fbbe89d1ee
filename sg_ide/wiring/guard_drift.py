"""Whether the editors' files are behind the constraints' checks."""

from dataclasses import replace
from pathlib import Path

from sg_ide.editors.entries import DenyList, Hooks, OwnedFile
from sg_ide.editors.machine import Machine
from sg_ide.errors import SgError
from sg_ide.wiring.plan import Change, WiringRequest
from sg_ide.wiring.planner import plan_wire, wired_editors


def checks_need_wire(root: Path) -> bool:
    """Also where nothing is wired, or where `wire` has something to say about the files."""
    request = WiringRequest(root, Machine.current(), only_if_installed=True)
    try:
        wiring = {scope: tuple(editors) for scope, editors in wired_editors(request).items() if editors}
        plans = (
            plan_wire(replace(request, scope=scope, editors=editors, tracked_only=scope == "project"))
            for scope, editors in wiring.items()
        )
        return not wiring or any(bears_on_checks(change) for plan in plans for change in plan.changes)
    except SgError:
        return True


def bears_on_checks(change: Change) -> bool:
    return not {Hooks.purpose, DenyList.purpose, OwnedFile.purpose, "hook script"}.isdisjoint(change.holds)
