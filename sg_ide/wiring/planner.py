"""Turn a request to wire or unwire into a plan. Nothing here writes."""

from collections.abc import Collection

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import Entry
from sg_ide.editors.registry import EDITORS, in_order, installed_evidence
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.repo import require_project
from sg_ide.wiring import launcher
from sg_ide.wiring.folders import keep_empty_folders
from sg_ide.wiring.layout import Surveyor, Wiring
from sg_ide.wiring.ledger import Ledger
from sg_ide.wiring.plan import Change, Note, Plan, Request
from sg_ide.wiring.policy import Policy, describe_server, load_policy, record_editors
from sg_ide.wiring.reconciler import Reconciler
from sg_ide.wiring.setups import setup_of
from sg_ide.wiring.sweeper import Sweeper
from sg_ide.wiring.workspace import Workspace


def plan_wire(request: Request) -> Plan:
    policy = load_policy(request.root) if request.scope == "project" else _policy_if_valid(request)
    return _Planner(request, policy).wire()


def plan_unwire(request: Request, scopes: Collection[Scope]) -> Plan:
    """`scopes` are the repository's two or one of them, or else the user's alone."""
    return _Planner(request, _policy_if_valid(request)).unwire(scopes)


def wired_editors(request: Request) -> Wiring:
    """The editors that are wired at each scope that `request` is about."""
    return _Planner(request, _policy_if_valid(request)).before


def _policy_if_valid(request: Request) -> Policy:
    """A broken policy must not stand in the way of unwiring."""
    try:
        return Policy() if request.scope == "user" else load_policy(request.root)
    except SgError:
        return Policy()


class _Planner:
    def __init__(self, request: Request, policy: Policy) -> None:
        if request.scope != "user":
            require_project(str(request.root))
        self.request, self.policy, self.plan = request, policy, Plan(request)
        self.workspace = Workspace(request)
        self.ledger = Ledger(self.workspace)
        self.surveyor = Surveyor(self.workspace, self.ledger, policy)
        self.reconciler = Reconciler(self.workspace, self.ledger)
        scopes: list[Scope] = ["user"] if request.scope == "user" else ["project", "local"]
        self.before: Wiring = {scope: self.surveyor.wired(scope) for scope in scopes}
        self.sweeper = Sweeper(self.workspace, self.ledger, self.surveyor, self.reconciler, self.before)

    def wire(self) -> Plan:
        request, scope = self.request, self.request.scope
        chosen = [each for each in request.editors if each not in request.skipped and self._has_scope(each)]
        leaving = self._displaced_by(chosen) if scope == "project" else {scope: []}
        if scope == "project":
            record_editors(self.workspace, chosen, ())
            servers = self.policy.servers
            self.plan.team_commands = {name: describe_server(spec) for name, spec in servers.items()}
        after = self._without(leaving)
        after[scope] = in_order([*after[scope], *chosen])
        layouts = self.surveyor.layouts(after)
        for editor in chosen:
            self._wire_editor(editor, layouts[scope][editor])
        self.sweeper.settle(layouts, leaving | {scope: [*leaving[scope], *chosen]})
        if chosen and not request.tracked_only:
            self._add(launcher.plan_link(request.machine, self.ledger))
            if scope == "project" and (note := launcher.path_note(request.machine)):
                self.plan.notes.append(note)
        return self._finish(after)

    def unwire(self, scopes: Collection[Scope]) -> Plan:
        request = self.request
        editors = [editor for editor in request.editors if editor not in request.skipped]
        leaving = dict.fromkeys(scopes, editors)
        after = self._without(leaving)
        if "project" in scopes and not request.whole and self.policy.editors:
            record_editors(self.workspace, (), editors)
        self.sweeper.settle(self.surveyor.layouts(after), leaving)
        self.sweeper.report_unfollowed_links(leaving)
        if not any(after.values()):
            self._add(launcher.plan_unlink(request.machine, self.ledger))
        return self._finish(after)

    def _displaced_by(self, chosen: list[Editor]) -> Wiring:
        """Editors that have left the policy, and local wiring whose files the team is about to share."""
        request = self.request
        dropped = [each for each in EDITORS if each not in (*request.editors, *request.skipped)]
        return {
            "project": dropped if request.whole else [],
            "local": [each for each in self.before["local"] if self.surveyor.shared_file(each, chosen)],
        }

    def _without(self, leaving: Wiring) -> Wiring:
        return {
            scope: [editor for editor in editors if editor not in leaving.get(scope, ())]
            for scope, editors in self.before.items()
        }

    def _has_scope(self, editor: Editor) -> bool:
        scope, reason = self.request.scope, None
        if scope == "user" and not editor.has_user_scope:
            reason = "It has no user scope that sg-ide can write. Wire it in each repository."
        elif scope == "local" and (
            path := self.surveyor.shared_file(editor, self.before["project"], or_tracked=True)
        ):
            reason = f"It has no local scope here, because it needs {path.as_posix()}, which the team shares."
        if reason:
            self.plan.notes.append(Note(reason, editor))
        return reason is None

    def _wire_editor(self, editor: Editor, entries: list[Entry]) -> None:
        request = self.request
        at_home = not request.only_if_installed or installed_evidence(editor, request.machine) is not None
        placed = []
        for entry in entries:
            if not entry.tracked and (request.tracked_only or self.workspace.is_shared(entry.path)):
                continue
            if (at_home or not entry.path.is_absolute()) and self.reconciler.put(editor, entry, entries):
                placed.append(entry)
        if request.scope == "project":
            self.plan.notes += self.surveyor.team_servers(editor)[1]
        self.plan.setups.append(setup_of(editor, placed, request.scope))

    def _add(self, change: Change | None) -> None:
        if change:
            self.plan.changes.append(change)

    def _finish(self, after: Wiring) -> Plan:
        plan, request = self.plan, self.request
        if not request.tracked_only:
            if "local" in after:
                self.ledger.local.editors = [editor.name for editor in after["local"]]
            changes = [*plan.changes, *self.workspace.changes()]
            plan.kept_folders = keep_empty_folders(request, self.ledger, changes, in_use=any(after.values()))
        self.ledger.save()
        changes = [*self.workspace.changes(), *plan.changes]
        if request.tracked_only:
            # A file that git ignores is missing from every fresh clone, which is no drift.
            ignored = self.workspace.ignored([change.name for change in changes if not change.outside])
            changes = [change for change in changes if change.name not in ignored and not change.bookkeeping]
        plan.changes = sorted(changes, key=lambda change: (change.outside, change.private, change.name))
        plan.notes = list(dict.fromkeys([*self.reconciler.notes, *plan.notes]))
        return plan
