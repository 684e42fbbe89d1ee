"""All the entries of a set of editors at one scope, and which editors are wired now."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, RulesBlock
from sg_ide.editors.guarding import Needs
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.site import Scope, Site
from sg_ide.editors.team_servers import InexpressibleError
from sg_ide.errors import SgError
from sg_ide.memory.in_force import guards_in_force, reports_removed_symbols
from sg_ide.policy.load import Policy
from sg_ide.wiring.block_placement import Placement
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.kinds import KINDS
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.text import MalformedError

Layout = dict[Editor, list[ConfigEntry]]
Wiring = dict[Scope, list[Editor]]


class Layouts:
    def __init__(self, drafts: Drafts, store: RecordStore, policy: Policy) -> None:
        self._drafts, self._store, self._policy = drafts, store, policy

    @cached_property
    def needs(self) -> Needs:
        """Unreadable constraints must not stand in the way of unwiring. `wire` refuses them first."""
        root = str(self._drafts.root)
        try:
            guards = guards_in_force(root, may_store=False)
        except (SgError, OSError):
            guards = []
        return Needs(guards, reports_removed_symbols(root))

    def entries(self, editor: Editor, scope: Scope) -> list[ConfigEntry]:
        """What `editor` has or may have at `scope`, apart from the repository's rules block."""
        if scope == "user" and not editor.has_user_scope:
            return []
        drafts = self._drafts
        team = self.team_servers(editor)[0] if scope == "project" else {}
        site = Site(drafts.root, drafts.machine, scope, team)
        entries = editor.guarding.applied(
            site, editor.entries(site), Needs() if scope == "user" else self.needs
        )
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

    def team_servers(self, editor: Editor) -> tuple[dict[str, Any], list[PlanNote]]:
        """The policy's servers in `editor`'s form, and a note for each that it cannot express."""
        rendered, notes = {}, []
        for name, spec in self._policy.servers.items():
            try:
                if editor.dialect is None:
                    raise InexpressibleError("has no servers per repository")
                rendered[name] = editor.dialect(spec)
            except InexpressibleError as error:
                notes.append(
                    PlanNote(f'It {error}, so it does not get the team\'s server "{name}".', editor=editor)
                )
        return rendered, notes

    def wired(self, scope: Scope) -> list[Editor]:
        if scope == "local":
            return [editor for editor in EDITORS if editor.name in self._store.local.editors]
        local = self.wired("local") if scope == "project" else []
        marks = {editor: list(self._marks(editor, scope)) for editor in EDITORS}
        slot = self._drafts.slot
        slots = [slot(entry) for entries in marks.values() for entry in entries]
        return [
            editor
            for editor, entries in marks.items()
            if (listed := scope == "project" and editor.name in self._policy.editors) or editor not in local
            # A file that editors share, such as .mcp.json, does not say whose it is.
            if any(self._is_present(entry) for entry in entries if listed or slots.count(slot(entry)) == 1)
        ]

    def _layout(self, editors: Collection[Editor], scope: Scope) -> Layout:
        """The entries that `editors` want when they are wired together."""
        layout = {editor: [each for each in self.entries(editor, scope) if each.wanted] for editor in editors}
        if scope != "user":
            placement = Placement(self._drafts, self._store, editors, private=scope == "local")
            for editor, blocks in placement.blocks.items():
                layout[editor] += blocks
        return layout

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
