"""Turn a request to wire or unwire into a plan. Nothing here writes."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from sg_ide.assets import read_asset
from sg_ide.config import CONFIG_PATH
from sg_ide.editors.commands import hook_of, server_of
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, Servers
from sg_ide.editors.registry import EDITORS, editor_named, in_order, installed_evidence
from sg_ide.editors.site import Scope, Site
from sg_ide.errors import SgError
from sg_ide.policy.load import Policy, load_policy
from sg_ide.policy.mcp_servers import describe_server
from sg_ide.policy.standard import Standard
from sg_ide.policy.versions import UpgradeNeededError
from sg_ide.repo import STATE_DIR, require_project
from sg_ide.wiring import launcher, shell_path
from sg_ide.wiring.approval_cost import approval_notes
from sg_ide.wiring.checkout import sparse_fix
from sg_ide.wiring.cleanup import Cleanup
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.entry_writer import EntryWriter
from sg_ide.wiring.layout import Layouts, Wiring
from sg_ide.wiring.plan import EarlierEntry, Plan, PlanNote, Setup, WiringRequest
from sg_ide.wiring.presets import due_fetches, preset_changes
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.releases import CURRENT_RELEASE, EarlierWiring, newest_writer
from sg_ide.wiring.team_files import TeamFiles, ignored_note, read_standard, scripts_of
from sg_ide.wiring.text import MalformedError
from sg_ide.wiring.toml import TomlDocument


def plan_wire(request: WiringRequest) -> Plan:
    policy = load_policy(request.root) if request.scope == "project" else _policy_if_valid(request)
    return _Planner(request, policy, is_strict=True).wire()


def plan_unwire(request: WiringRequest, scopes: Collection[Scope]) -> Plan:
    """`scopes` are the repository's two or one of them, or else the user's alone."""
    return _Planner(request, _policy_if_valid(request)).unwire(scopes)


def wired_editors(request: WiringRequest) -> Wiring:
    """The editors that are wired at each scope that `request` is about."""
    return _Planner(request, replace(_policy_if_valid(request), is_known=False)).before


def _policy_if_valid(request: WiringRequest) -> Policy:
    """A broken policy must not stand in the way of unwiring."""
    try:
        return Policy() if request.scope == "user" else load_policy(request.root)
    except UpgradeNeededError:
        raise
    except SgError:
        return Policy(is_known=False)


class _Planner:
    def __init__(self, request: WiringRequest, policy: Policy, *, is_strict: bool = False) -> None:
        if request.scope != "user":
            require_project(str(request.root))
        self.request, self.plan = request, Plan(request)
        self.drafts = Drafts(request)
        if request.scope != "user" and self.drafts.checkout.leaves_out_part_of(f"{STATE_DIR}/"):
            cause = f"The team's policy and rules in {STATE_DIR}/ are outside the sparse checkout."
            raise SgError(cause, sparse_fix(CONFIG_PATH))
        self.store = RecordStore(self.drafts)
        self.standard = Standard()
        try:
            if request.scope != "user" and (policy.is_known or is_strict):
                self.standard = read_standard(self.drafts, self.store, policy)
        except SgError as error:
            if is_strict or isinstance(error, UpgradeNeededError):
                raise
            policy = replace(policy, is_known=False)
        # Without the constraints, we would take their checks out of the editors.
        if self.standard.unreadable and is_strict and (request.tracked_only or not request.accepts_earlier):
            raise self.standard.unreadable
        self.policy = policy = replace(policy, servers=self.standard.servers)
        self.layouts = Layouts(self.drafts, self.store, policy, self.standard)
        self.team_files = TeamFiles(self.plan, self.drafts, self.store, self.layouts, policy)
        self.writer = EntryWriter(self.drafts, self.store, policy)
        self.earlier = EarlierWiring(self.drafts, self.store, policy)
        scopes: list[Scope] = ["user"] if request.scope == "user" else ["project", "local"]
        if newer := newest_writer(self.store, scopes):
            whose = "Your user scope" if request.scope == "user" else "This repository"
            raise UpgradeNeededError(f"{whose} has the wiring of sg-ide {newer}")
        self.before: Wiring = {scope: self.layouts.wired(scope) for scope in scopes}
        self.cleanup = Cleanup(self.drafts, self.store, self.layouts, self.writer, self.before)

    def wire(self) -> Plan:
        request, scope = self.request, self.request.scope
        chosen = [each for each in request.editors if each not in request.skipped and self._has_scope(each)]
        leaving = self._displaced_by(chosen) if scope == "project" else {scope: []}
        if scope == "project":
            _record_editors(self.drafts, chosen, ())
            self._take_in_standard()
        after = self._without(leaving)
        after[scope] = in_order([*after[scope], *chosen])
        layouts = self.layouts.wanted(after)
        for editor in chosen:
            self._wire_editor(editor, layouts[scope][editor])
        touched = leaving | {scope: [*leaving[scope], *chosen]}
        self.cleanup.settle(layouts, touched, self._stays)
        if scope != "user":
            for each in leaving:
                self.team_files.settle(each, self.before[each], after[each], chosen if each == scope else ())
        if scope == "project":
            entries = [entry for editor in chosen for entry in layouts[scope][editor] if entry.tracked]
            shared = [entry.path for entry in entries if not isinstance(entry, Servers) or entry.own]
            shared += [Path(copy.path) for copy in self.layouts.arranged(after[scope], scope)[1].copies]
            shared += [change.path for change in self.plan.changes if change.after is not None]
            self.plan.notes += ignored_note(self.drafts, [Path(CONFIG_PATH), *shared])
        if not request.accepts_earlier:
            self.store.at(scope).releases |= {editor.name: CURRENT_RELEASE for editor in chosen}
        if chosen and not request.tracked_only:
            self._make_command_found()
        return self._finish(after)

    def unwire(self, scopes: Collection[Scope]) -> Plan:
        request = self.request
        editors = [editor for editor in request.editors if editor not in request.skipped]
        leaving = dict.fromkeys(scopes, editors)
        after = self._without(leaving)
        if "project" in scopes and not request.whole and self.policy.editors:
            _record_editors(self.drafts, (), editors)
        self.cleanup.settle(self.layouts.wanted(after), leaving)
        self.cleanup.report_unfollowed_links(leaving)
        for scope in {*scopes} - {"user"}:
            self.team_files.settle(scope, self.before[scope], after[scope], ())
        if not any(after.values()):
            self.plan.changes += launcher.plan_unlink(
                self.drafts, self.store, was_wired=any(self.before.values())
            )
        return self._finish(after)

    def _take_in_standard(self) -> None:
        plan, policy = self.plan, self.policy
        plan.team_commands = {name: describe_server(spec) for name, spec in policy.servers.items()}
        plan.scripts = scripts_of(self.standard)
        plan.notes += map(PlanNote.of, self.standard.problems)
        plan.changes += preset_changes(self.drafts, policy)
        for fetch in due_fetches(self.drafts, policy):
            if fetch.folder not in self.request.fetched:
                cause = f"The preset in {fetch.folder} {fetch.reason}."
                plan.notes.append(
                    PlanNote.failure(cause, "Run `sg-ide wire` to fetch it, and commit the result.")
                )
        if "servers" not in policy.manages:
            cause = "Another tool owns the editors' servers."
            plan.notes.append(
                PlanNote(cause, 'Have it list ours: "sg", with the command `sg-ide serve`.', "info")
            )

    def _make_command_found(self) -> None:
        machine = self.request.machine
        self.plan.changes += launcher.plan_link(self.drafts, self.store)
        if not self.request.accepts_earlier:
            shell_path.extend(self.drafts, self.store)
        if shell_path.is_missing(machine) and shell_path.is_extended(self.drafts):
            self.plan.path_command = shell_path.command_for_open_shell(machine)
        elif self.request.scope == "project" and (note := launcher.path_note(machine)):
            self.plan.notes.append(note)

    def _stays(self, editor: Editor, entry: ConfigEntry) -> bool:
        """Whether `entry` is left as an earlier release has it."""
        request = self.request
        if not (
            request.accepts_earlier and editor in request.editors and editor in self.before[request.scope]
        ):
            return False
        if release := self.earlier.release_of(editor, request.scope, entry):
            self.plan.earlier.append(EarlierEntry(editor, entry, release))
        return bool(release)

    def _displaced_by(self, chosen: list[Editor]) -> Wiring:
        """Editors that have left the policy, and local wiring whose files the team is about to share."""
        request = self.request
        dropped = [each for each in EDITORS if each not in (*request.editors, *request.skipped)]
        return {
            "project": dropped if request.whole else [],
            "local": [each for each in self.before["local"] if self.layouts.shared_file(each, chosen)],
        }

    def _without(self, leaving: Wiring) -> Wiring:
        return {
            scope: [editor for editor in editors if editor not in leaving.get(scope, ())]
            for scope, editors in self.before.items()
        }

    def _has_scope(self, editor: Editor) -> bool:
        scope, cause, fix = self.request.scope, "", ""
        if scope == "user" and not editor.has_user_scope:
            cause, fix = "It has no user scope that sg-ide can write.", "Wire it in each repository."
        elif scope == "local" and (
            path := self.layouts.shared_file(editor, self.before["project"], or_tracked=True)
        ):
            cause = f"It has no local scope here, because it needs {path.as_posix()}, which the team shares."
        if cause:
            self.plan.notes.append(PlanNote(cause, fix, editor=editor))
        return not cause

    def _wire_editor(self, editor: Editor, entries: list[ConfigEntry]) -> None:
        request = self.request
        at_home = not request.only_if_installed or installed_evidence(editor, request.machine) is not None
        placed = []
        for entry in entries:
            if not entry.tracked and (request.tracked_only or self.drafts.is_shared(entry.path)):
                continue
            if entry.path.is_absolute() and not at_home:
                continue
            if self._stays(editor, entry) or self.writer.put(editor, entry, entries):
                placed.append(entry)
        if not request.accepts_earlier:
            self.plan.notes += approval_notes(editor, placed, self.drafts)
        if self.layouts.needs.guards:
            self._describe_checks(editor)
        self.plan.setups.append(_setup(editor, placed, request.scope, windows=request.machine.windows))

    def _describe_checks(self, editor: Editor) -> None:
        request = self.request
        text = editor.guarding.describe(
            Site(request.root, request.machine, request.scope), self.layouts.needs
        )
        has_trouble = any(note.editor is editor and note.severity != "info" for note in self.writer.notes)
        self.plan.enforcement[editor] = text = f"Once its files are mended: {text}" if has_trouble else text
        if request.scope != "user" and not request.accepts_earlier:
            self.plan.notes.append(PlanNote(text, "", "info", editor))

    def _finish(self, after: Wiring) -> Plan:
        plan, request = self.plan, self.request
        for scope, editors in after.items():
            gone = (
                editor.name for editor in (*self.before[scope], *request.editors) if editor not in editors
            )
            for name in () if request.accepts_earlier else gone:
                self.store.at(scope).releases.pop(name, None)
        if "project" in after:
            kinds = self.layouts.needs.members_kinds if after["project"] else ()
            self.store.shared.member_checks = list(kinds)
        if not request.tracked_only:
            if "local" in after:
                self.store.local.editors = [editor.name for editor in after["local"]]
            changes = [*plan.changes, *self.drafts.changes()]
            plan.kept_folders = self.store.keep_empty_folders(changes, in_use=any(after.values()))
        self.store.save()
        changes = [*self.drafts.changes(), *plan.changes]
        if request.tracked_only:
            # A file that git ignores is missing from every fresh clone, which is no drift.
            ignored = self.drafts.ignored([change.name for change in changes if not change.outside])
            changes = [change for change in changes if change.name not in ignored and not change.bookkeeping]
        elif left_out := [each.name for each in changes if self.drafts.checkout.is_left_out(each.path)]:
            cause = f"Outside the sparse checkout, these would have to change: {', '.join(left_out)}."
            raise SgError(cause, f"Nothing was written. {' '.join(dict.fromkeys(map(sparse_fix, left_out)))}")
        plan.changes = sorted(changes, key=lambda change: (change.outside, change.private, change.name))
        plan.notes = list(dict.fromkeys([*self.writer.notes, *plan.notes]))
        return plan


def _record_editors(drafts: Drafts, add: Collection[Editor], remove: Collection[Editor]) -> None:
    """Change the `editors` list. Names that stay keep their spelling and their place."""
    draft = drafts.open(Path(CONFIG_PATH))
    try:
        document = TomlDocument(read_asset("templates/config.toml") if draft.before is None else draft.text)
        listed = document.get(("editors",)) or []
        names = [name for name in listed if editor_named(name) not in remove]
        names += [editor.name for editor in add if editor not in map(editor_named, listed)]
        if names != listed:
            document.put(("editors",), names)
            draft.text = document.text
            draft.holds.append("team policy")
    except MalformedError as error:
        raise SgError(f"{CONFIG_PATH} {error}") from error


def _setup(editor: Editor, entries: list[ConfigEntry], scope: Scope, *, windows: bool) -> Setup:
    server, hook = server_of(editor, entries, windows=windows), hook_of(editor, entries, windows=windows)
    return Setup(editor, server, hook, editor.user_approval if scope == "user" else editor.approval)
