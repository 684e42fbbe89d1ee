"""What is wired here and what state it is in, for diagnosis. Nothing here writes."""

from pathlib import Path
from typing import NamedTuple

from sg_ide.editors.editor import Editor
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import in_order
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.repo import is_too_broad
from sg_ide.wiring.plan import Change, Note, Request, Setup
from sg_ide.wiring.planner import plan_wire, wired_editors
from sg_ide.wiring.policy import load_policy
from sg_ide.wiring.rules_blocks import HiddenRules, hidden_rules


class EditorStatus(NamedTuple):
    editor: Editor
    scope: Scope
    # Why nothing could be planned, such as a file that does not parse.
    refusal: str | None
    # What `wire` would change: entries that are missing, outdated or there twice.
    changes: list[Change]
    notes: list[Note]
    setup: Setup | None
    hidden: list[HiddenRules]


def wiring_here(root: Path, machine: Machine) -> list[tuple[Editor, Scope]]:
    """Each editor that is wired, or that the policy lists, with its scope. A broken policy is an error."""
    wiring = wired_editors(Request(root, machine, "user"))
    if not is_too_broad(str(root)):
        in_repository = wired_editors(Request(root, machine))
        in_repository["project"] = in_order([*in_repository["project"], *load_policy(root).editors])
        wiring = in_repository | wiring
    return [(editor, scope) for scope, editors in wiring.items() for editor in editors]


def editor_status(root: Path, machine: Machine, editor: Editor, scope: Scope) -> EditorStatus:
    hidden = [] if scope == "user" else hidden_rules(editor, root)
    try:
        plan = plan_wire(Request(root, machine, scope, (editor,), only_if_installed=scope == "project"))
    except SgError as error:
        return EditorStatus(editor, scope, str(error).partition("\n")[0], [], [], None, hidden)
    changes = [change for change in plan.changes if editor in change.editors or change.kind == "link"]
    return EditorStatus(editor, scope, None, changes, plan.notes, next(iter(plan.setups), None), hidden)
