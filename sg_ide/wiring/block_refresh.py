"""Carry a change of the constraints into the rules blocks of the editors that have no prompt hook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from sg_ide.editors.entries import RulesBlock
from sg_ide.editors.machine import Machine
from sg_ide.errors import SgError
from sg_ide.wiring import transaction
from sg_ide.wiring.plan import Plan, WiringRequest
from sg_ide.wiring.planner import plan_wire, wired_editors


@dataclass
class BlockRefresh:
    updated: list[str] = field(default_factory=list)
    is_behind: bool = False


@contextmanager
def blocks_kept_current(root: Path) -> Iterator[BlockRefresh]:
    """Nobody is shown a plan here, so a block that differed already is left to `wire`, as is any error."""
    refresh = BlockRefresh()
    try:
        requests = _requests(root)
        was_current = not any(_block_plan(request).changes for request in requests)
    except SgError:
        requests, was_current = [], False
    yield refresh
    refresh.is_behind = not was_current
    try:
        for request in requests if was_current else ():
            if (plan := _block_plan(request)).changes:
                refresh.updated += (change.name for change in transaction.apply(plan).changes)
    except SgError:
        refresh.is_behind = True


def _requests(root: Path) -> list[WiringRequest]:
    request = WiringRequest(root, Machine.current(), only_if_installed=True)
    return [
        replace(request, scope=scope, editors=tuple(editors))
        for scope, editors in wired_editors(request).items()
        if scope != "user" and not all(editor.has_prompt_hook for editor in editors)
    ]


def _block_plan(request: WiringRequest) -> Plan:
    plan = plan_wire(request)
    return replace(plan, changes=[change for change in plan.changes if RulesBlock.purpose in change.holds])
