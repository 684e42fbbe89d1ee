"""Turn a request to wire or unwire into a plan. Nothing here writes."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from sg_ide.assets import read_asset
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import Block, Entry, Servers
from sg_ide.editors.registry import EDITORS, in_order, installed_evidence
from sg_ide.editors.session_rules import rules_text
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.repo import require_project
from sg_ide.wiring import launcher
from sg_ide.wiring.git_exclude import exclude_private_files
from sg_ide.wiring.layout import Layout, Surveyor
from sg_ide.wiring.ledger import USER_HOLDER, Ledger
from sg_ide.wiring.plan import Change, Note, Plan, Request
from sg_ide.wiring.policy import Policy, describe_server, load_policy, record_editors
from sg_ide.wiring.reconciler import Reconciler
from sg_ide.wiring.rules import possible_blocks
from sg_ide.wiring.setups import setup_of
from sg_ide.wiring.workspace import Workspace

Wiring = dict[Scope, list[Editor]]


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
        self.holder = USER_HOLDER if request.scope == "user" else str(request.root)
        scopes: list[Scope] = ["user"] if request.scope == "user" else ["project", "local"]
        self.before: Wiring = {scope: self.surveyor.wired(scope) for scope in scopes}

    def wire(self) -> Plan:
        request, scope = self.request, self.request.scope
        chosen = [
            editor for editor in request.editors if editor not in request.skipped and self._has_scope(editor)
        ]
        leaving: Wiring = {scope: []}
        if scope == "project":
            if request.whole:
                leaving[scope] = [
                    each for each in EDITORS if each not in (*request.editors, *request.skipped)
                ]
            leaving["local"] = [each for each in self.before["local"] if self._shared_file(each, chosen)]
            record_editors(self.workspace, chosen, ())
            self.plan.team_commands = {
                name: describe_server(spec) for name, spec in self.policy.servers.items()
            }
        after = self._without(leaving)
        after[scope] = in_order([*after[scope], *chosen])
        layouts = self._layouts(after)
        for editor in chosen:
            self._wire_editor(editor, layouts[scope][editor])
        self._settle(layouts, leaving | {scope: [*leaving[scope], *chosen]})
        if chosen and not request.tracked_only:
            self._add(launcher.plan_link(request.machine, self.ledger, self.holder))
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
        self._settle(self._layouts(after), leaving)
        for scope, layout in self._layouts(self.before).items():
            for editor in in_order(set(layout) & set(leaving.get(scope, ()))):
                self.reconciler.report_unfollowed(editor, layout[editor])
        if not any(after.values()):
            self._add(launcher.plan_unlink(request.machine, self.ledger, self.holder))
        return self._finish(after)

    def _without(self, leaving: Wiring) -> Wiring:
        return {
            scope: [editor for editor in editors if editor not in leaving.get(scope, ())]
            for scope, editors in self.before.items()
        }

    def _layouts(self, wiring: Wiring) -> dict[Scope, Layout]:
        layouts = {scope: self.surveyor.layout(editors, scope) for scope, editors in wiring.items()}
        for editor in set(wiring.get("local", ())) & set(wiring.get("project", ())):
            layouts["local"][editor] = [
                each for each in layouts["local"][editor] if not isinstance(each, Block)
            ]
        return layouts

    def _has_scope(self, editor: Editor) -> bool:
        scope, reason = self.request.scope, None
        if scope == "user" and not editor.has_user_scope:
            reason = "It has no user scope that sg-ide can write. Wire it in each repository."
        elif scope == "local" and (
            path := self._shared_file(editor, self.before["project"], or_tracked=True)
        ):
            reason = f"It has no local scope here, because it needs {path.as_posix()}, which the team shares."
        if reason:
            self.plan.notes.append(Note(reason, editor))
        return reason is None

    def _shared_file(
        self, editor: Editor, at_project: list[Editor], *, or_tracked: bool = False
    ) -> Path | None:
        """A file that `editor` needs at local scope and that is not this machine's alone."""
        entries = (entry for other in at_project for entry in self.surveyor.entries(other, "project"))
        shared = {entry.path for entry in entries if entry.tracked and entry.wanted}
        needed = (entry.path for entry in self.surveyor.entries(editor, "local") if entry.wanted)
        return next(
            (path for path in needed if path in shared or (or_tracked and self._is_tracked(path))), None
        )

    def _is_tracked(self, path: Path) -> bool:
        real = self.workspace.resolve(path)
        return not path.is_absolute() and (
            self.workspace.is_tracked(path)
            or (
                real.is_relative_to(self.request.root)
                and self.workspace.is_tracked(real.relative_to(self.request.root))
            )
        )

    def _wire_editor(self, editor: Editor, entries: list[Entry]) -> None:
        request = self.request
        at_home = not request.only_if_installed or installed_evidence(editor, request.machine) is not None
        placed = []
        for entry in entries:
            if not entry.tracked and (request.tracked_only or self._is_tracked(entry.path)):
                continue
            if (at_home or not entry.path.is_absolute()) and self._put(editor, entry, entries):
                placed.append(entry)
        if request.scope == "project":
            self.plan.notes += self.surveyor.team_servers(editor)[1]
        self.plan.setups.append(setup_of(editor, placed, request.scope))

    def _put(self, editor: Editor, entry: Entry, siblings: list[Entry]) -> bool:
        if isinstance(entry, Block):
            at_user = self.request.scope == "user"
            text = (
                read_asset("templates/rules-user.md").rstrip()
                if at_user
                else rules_text(str(self.request.root))
            )
            entry = replace(entry, text=text)
        if entry.path.is_absolute():
            self.ledger.hold(self.surveyor.slot(entry), self.holder)
        return self.reconciler.put(editor, entry, siblings)

    def _settle(self, layouts: dict[Scope, Layout], touched: Wiring) -> None:
        """Take out what the `touched` editors have and nobody wants, and move blocks to their new place."""
        slot = self.surveyor.slot
        wanted = [
            (editor, entry) for layout in layouts.values() for editor in layout for entry in layout[editor]
        ]
        earlier = [
            (editor, entry)
            for layout in self._layouts(self.before).values()
            for editor in layout
            for entry in layout[editor]
            if isinstance(entry, Block)
        ]
        earlier_slots = {slot(entry) for _, entry in earlier}
        for editor, entry in wanted:
            moved = isinstance(entry, Block) and slot(entry) not in earlier_slots
            if (
                moved
                and editor not in (*self.request.editors, *self.request.skipped)
                and self._is_in_reach(entry)
            ):
                self._put(editor, entry, [entry])
        kept = {slot(entry) for _, entry in wanted}
        files_in_use = {self.workspace.resolve(entry.path) for _, entry in wanted}
        for editor, entry in [*self._candidates(touched), *earlier]:
            if slot(entry) not in kept and self._is_in_reach(entry) and self._is_released(editor, entry):
                last = self.workspace.resolve(entry.path) not in files_in_use
                self.reconciler.take_out(editor, entry, last_in_file=last)
        if self.request.scope != "user" and not self.request.tracked_only:
            private = [entry.path for _, entry in wanted if entry.private and not entry.path.is_absolute()]
            exclude_private_files(self.workspace, private)

    def _candidates(self, touched: Wiring) -> Iterable[tuple[Editor, Entry]]:
        for scope, editors in touched.items():
            for editor in editors:
                # Only the records tell local entries from the project's in the same files.
                if scope == "local" and editor not in self.before[scope] and editor in self.before["project"]:
                    continue
                yield from ((editor, entry) for entry in reversed(self.surveyor.entries(editor, scope)))
                if scope == "project":
                    yield from ((editor, block) for block in possible_blocks(editor))

    def _is_in_reach(self, entry: Entry) -> bool:
        return entry.tracked or not self.request.tracked_only

    def _is_released(self, editor: Editor, entry: Entry) -> bool:
        """Whether `entry` may go: one outside the repository stays while anything else uses it."""
        if not entry.path.is_absolute():
            return True
        slot = self.surveyor.slot(entry)
        was_in_use = any(editor in editors for editors in self.before.values())
        if not (
            was_in_use or self.holder == USER_HOLDER or self.holder in self.ledger.user.holders.get(slot, ())
        ):
            return False
        others = self.ledger.release(slot, self.holder)
        if others and isinstance(entry, Servers) and entry.wanted:
            user = "your user-scope wiring" if others[0] == USER_HOLDER else others[0]
            name = self.request.machine.shorten(entry.path)
            self.plan.notes.append(Note(f"The server in {name} stays, because {user} uses it.", editor))
        return not others

    def _add(self, change: Change | None) -> None:
        if change:
            self.plan.changes.append(change)

    def _finish(self, after: Wiring) -> Plan:
        plan, request = self.plan, self.request
        if "local" in after and not request.tracked_only:
            self.ledger.local.editors = [editor.name for editor in after["local"]]
        if not request.tracked_only:
            self._keep_empty_folders([*plan.changes, *self._drafted()], in_use=any(after.values()))
        self.ledger.save()
        changes = [*self._drafted(), *plan.changes]
        if request.tracked_only:
            # A file that git ignores is missing from every fresh clone, which is no drift.
            ignored = self.workspace.ignored([change.name for change in changes if not change.outside])
            changes = [change for change in changes if change.name not in ignored and not change.bookkeeping]
        plan.changes = sorted(changes, key=lambda change: (change.outside, change.private, change.name))
        plan.notes = list(dict.fromkeys([*self.reconciler.notes, *plan.notes]))
        return plan

    def _drafted(self) -> list[Change]:
        return [change for draft in self.workspace.drafts.values() if (change := draft.change())]

    def _keep_empty_folders(self, changes: list[Change], *, in_use: bool) -> None:
        """Note the empty folders that we are about to fill, which an unwire must leave."""
        root = self.request.root
        for change in changes:
            records = self.ledger.user if change.outside else self.ledger.local
            self.plan.kept_folders.update(root / name for name in records.folders)
            folder = next(parent for parent in change.path.parents if parent.exists())
            name = str(folder) if change.outside else os.path.relpath(folder, root)
            is_kept = name in records.folders or folder in (root, self.request.machine.home.resolve())
            if change.before is None and not is_kept and not any(folder.iterdir()):
                records.folders.append(name)
        if not in_use:
            if self.request.scope != "user":
                self.ledger.local.folders.clear()
            if not any(self.ledger.user.holders.values()):
                self.ledger.user.folders.clear()
