"""All the entries of a set of editors at one scope, and which editors are wired now."""

import contextlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sg_ide.assets import read_asset
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, RulesBlock
from sg_ide.editors.guarding import Needs
from sg_ide.editors.hosts import all_hosts
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.site import Scope, Site
from sg_ide.errors import SgError
from sg_ide.layers import packages_in
from sg_ide.members import members_of
from sg_ide.memory.in_force import as_guard, guards_in_force, reports_removed_symbols
from sg_ide.multi_root import on_disk
from sg_ide.policy.load import Policy
from sg_ide.policy.standard import Standard
from sg_ide.repo import find_root
from sg_ide.wiring.block_placement import Placement
from sg_ide.wiring.block_text import block_text
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.kinds import KINDS
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.releases import CURRENT_RELEASE
from sg_ide.wiring.server_layout import ServerLayout
from sg_ide.wiring.team_layout import TeamLayout
from sg_ide.wiring.text import MalformedError

Layout = dict[Editor, list[ConfigEntry]]
Wiring = dict[Scope, list[Editor]]


class Layouts:
    def __init__(self, drafts: Drafts, store: RecordStore, policy: Policy, standard: Standard) -> None:
        self._drafts, self._store, self._policy, self.standard = drafts, store, policy, standard
        self._servers = ServerLayout(drafts, store, policy)
        self._arranged: dict[tuple[Scope, tuple[Editor, ...]], tuple[Placement, TeamLayout]] = {}

    @cached_property
    def needs(self) -> Needs:
        checked = (rule for rule in self.standard.constraints if rule.enforced_check)
        guards = [as_guard(rule.paths, rule.enforced_check) for rule in checked]
        root = str(self._drafts.root)
        # The record keeps the tracked files the same in a clone that lacks a submodule.
        kinds = {*self._store.shared.member_checks, *_members_checks(root)}
        return Needs(guards, reports_removed_symbols(root), "deny" in self._policy.manages, sorted(kinds))

    def entries(self, editor: Editor, scope: Scope) -> list[ConfigEntry]:
        """What `editor` has or may have at `scope`, apart from the repository's rules block."""
        if scope == "user" and not editor.has_user_scope:
            return []
        drafts = self._drafts
        team = self._servers.rendered(editor) if scope == "project" else {}
        site = Site(drafts.root, drafts.machine, scope, team)
        entries = [self._with_text(entry, editor, scope) for entry in editor.entries(site)]
        entries = editor.guarding.applied(site, entries, Needs() if scope == "user" else self.needs)
        if scope == "project" and drafts.request.scope != "user":
            entries = [each for entry in entries for each in self._servers.completed(editor, entry)]
        if drafts.request.scope != "user":
            current = {drafts.resolve(entry.path) for entry in entries}
            recorded = self._store.files_written_for(editor.name, scope)
            entries += [each for each in recorded if drafts.resolve(each.path) not in current]
            entries += self._former_hooks(editor, site)
        if scope == "local":
            return [replace(entry, private=True) for entry in entries]
        return entries

    def wanted(self, wiring: Wiring) -> dict[Scope, Layout]:
        layouts = {scope: self._layout(editors, scope) for scope, editors in wiring.items()}
        # The project's block serves an editor that is wired at both scopes.
        for editor in set(wiring.get("local", ())) & set(wiring.get("project", ())):
            entries = layouts["local"][editor]
            layouts["local"][editor] = [each for each in entries if not isinstance(each, RulesBlock)]
        return layouts

    def shared_file(
        self, editor: Editor, at_project: list[Editor], *, or_tracked: bool = False
    ) -> Path | None:
        """A file that `editor` needs at local scope and that is not this machine's alone."""
        entries = (entry for other in at_project for entry in self.entries(other, "project"))
        shared = {entry.path for entry in entries if entry.tracked and entry.wanted}
        for entry in self.entries(editor, "local"):
            if entry.wanted and (entry.path in shared or (or_tracked and self._drafts.is_shared(entry.path))):
                return entry.path
        return None

    def arranged(self, editors: Collection[Editor], scope: Scope) -> tuple[Placement, TeamLayout]:
        """Where the rules block goes in the repository, and the team's rules, skills and subagents."""
        drafts, store, key = self._drafts, self._store, (scope, tuple(editors))
        if key not in self._arranged:
            placed = editors if "rules" in self._policy.manages else ()
            earlier = [each for each in editors if self.is_earlier(each, scope)]
            placement = Placement(drafts, store, placed, private=scope == "local", earlier=earlier)
            team = TeamLayout(
                drafts, store, self.standard, key[1], placement.readers(), writes=scope == "project"
            )
            self._arranged[key] = placement, team
        return self._arranged[key]

    def is_earlier(self, editor: Editor, scope: Scope) -> bool:
        """Whether `editor` is to be left with an earlier release's wiring."""
        noted = self._store.at(scope).releases.get(editor.name)
        return self._drafts.request.accepts_earlier and noted != CURRENT_RELEASE

    def wired(self, scope: Scope) -> list[Editor]:
        if scope == "local":
            return [editor for editor in EDITORS if editor.name in self._store.local.editors]
        local = self.wired("local") if scope == "project" else []
        marks = {editor: list(self._marks(editor, scope)) for editor in EDITORS}
        slot = self._drafts.slot
        slots = [slot(entry) for entries in marks.values() for entry in entries]
        # Where another tool owns the servers, some editors have no file that shows our wiring.
        unmarked = (
            self._store.shared.releases
            if scope == "project" and "servers" not in self._policy.manages
            else ()
        )
        return [
            editor
            for editor, entries in marks.items()
            if (listed := scope == "project" and editor.name in self._policy.editors) or editor not in local
            # A file that editors share, such as .mcp.json, does not say whose it is.
            if editor.name in unmarked
            or any(self._is_present(entry) for entry in entries if listed or slots.count(slot(entry)) == 1)
        ]

    def _layout(self, editors: Collection[Editor], scope: Scope) -> Layout:
        """The entries that `editors` want when they are wired together."""
        layout = {editor: [each for each in self.entries(editor, scope) if each.wanted] for editor in editors}
        if scope != "user":
            placement, team = self.arranged(editors, scope)
            for editor, blocks in placement.blocks.items():
                text = self._block_text(placement, team, placement.chosen.get(editor, ""))
                layout[editor] += [replace(block, text=block.text or text) for block in blocks]
        return layout

    def _block_text(self, placement: Placement, team: TeamLayout, name: str) -> str:
        """The same under each of a file's names."""
        real = self._drafts.resolve(Path(name))
        sharing = (
            each for each, path in placement.chosen.items() if self._drafts.resolve(Path(path)) == real
        )
        hookless = [editor for editor in sharing if not editor.has_prompt_hook]
        pointed_at = [
            rule
            for rule in self.standard.rules
            if any(rule.is_for(editor.name) and rule.name not in team.carriers[editor] for editor in hookless)
        ]
        return block_text(self.standard, team.in_block.get(name, []), pointed_at, has_hook=not hookless)

    def _with_text(self, entry: ConfigEntry, editor: Editor, scope: Scope) -> ConfigEntry:
        """For a block whose place does not depend on other editors."""
        if not isinstance(entry, RulesBlock):
            return entry
        if scope == "user":
            return replace(entry, text=read_asset("templates/rules-user.md").rstrip())
        rules = [rule for rule in self.standard.rules if rule.is_for(editor.name)]
        text = block_text(self.standard, [], rules, has_hook=entry.has_hook)
        return replace(entry, text=text, wanted=entry.wanted and "rules" in self._policy.manages)

    def _former_hooks(self, editor: Editor, site: Site) -> list[ConfigEntry]:
        """On Windows, release 0.1.0 gave a repository's editors a second hook in the home folder."""
        if not (site.machine.windows and site.scope == "project"):
            return []
        at_home = (each for each in editor.entries(replace(site, scope="user")) if each.kind == "hooks")
        return [replace(each, wanted=False) for each in at_home if self._store.holds(self._drafts.slot(each))]

    def _marks(self, editor: Editor, scope: Scope) -> Iterator[ConfigEntry]:
        """The entries that only wiring at `scope` writes."""
        if scope == "project":
            return (entry for entry in self.entries(editor, scope) if entry.tracked)
        shared = {entry.path for entry in self.entries(editor, "project")}
        return (entry for entry in self.entries(editor, scope) if entry.path not in shared)

    def _is_present(self, entry: ConfigEntry) -> bool:
        draft = self._drafts.peek(entry.path)
        try:
            return draft is not None and KINDS[type(entry)].is_present(entry, draft)
        except MalformedError:
            return True


def _members_checks(root: str) -> Iterator[str]:
    further = (find_root(folder) for host in all_hosts() for folder in host.further_folders(root))
    for folder in {*(on_disk(root, member) for member in members_of(root)), *further} - {root}:
        # The hook tells of constraints that cannot be read.
        with contextlib.suppress(SgError, OSError):
            yield from (guard.kind for guard in guards_in_force(folder, packages_in(folder), may_store=False))
