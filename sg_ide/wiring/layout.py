"""All the entries of a set of editors at one scope, and which editors are wired now."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import Block, Entry, Hooks
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.site import Scope, Site
from sg_ide.editors.team_servers import InexpressibleError
from sg_ide.wiring import edits
from sg_ide.wiring.ledger import Ledger
from sg_ide.wiring.plan import Note
from sg_ide.wiring.policy import Policy
from sg_ide.wiring.rules_blocks import Placement
from sg_ide.wiring.text import MalformedError
from sg_ide.wiring.workspace import Workspace

Layout = dict[Editor, list[Entry]]
Wiring = dict[Scope, list[Editor]]


class Surveyor:
    def __init__(self, workspace: Workspace, ledger: Ledger, policy: Policy) -> None:
        self._workspace, self._ledger, self._policy = workspace, ledger, policy

    def entries(self, editor: Editor, scope: Scope) -> list[Entry]:
        """What `editor` has or may have at `scope`, apart from the repository's rules block."""
        if scope == "user" and not editor.has_user_scope:
            return []
        workspace = self._workspace
        team = self.team_servers(editor)[0] if scope == "project" else {}
        site = Site(workspace.root, workspace.machine, scope, team)
        entries = editor.entries(site)
        if scope == "local":
            return [replace(entry, private=True) for entry in entries]
        if scope == "project" and site.machine.windows and editor.powershell_hooks:
            entries += [
                each for each in editor.entries(replace(site, scope="user")) if isinstance(each, Hooks)
            ]
        return entries

    def layouts(self, wiring: Wiring) -> dict[Scope, Layout]:
        layouts = {scope: self._layout(editors, scope) for scope, editors in wiring.items()}
        # The project's block serves an editor that is wired at both scopes.
        for editor in set(wiring.get("local", ())) & set(wiring.get("project", ())):
            entries = layouts["local"][editor]
            layouts["local"][editor] = [each for each in entries if not isinstance(each, Block)]
        return layouts

    def shared_file(
        self, editor: Editor, at_project: list[Editor], *, or_tracked: bool = False
    ) -> Path | None:
        """A file that `editor` needs at local scope and that is not this machine's alone."""
        entries = (entry for other in at_project for entry in self.entries(other, "project"))
        shared = {entry.path for entry in entries if entry.tracked and entry.wanted}
        for entry in self.entries(editor, "local"):
            if entry.wanted and (
                entry.path in shared or (or_tracked and self._workspace.is_shared(entry.path))
            ):
                return entry.path
        return None

    def team_servers(self, editor: Editor) -> tuple[dict[str, Any], list[Note]]:
        """The policy's servers in `editor`'s form, and a note for each that it cannot express."""
        rendered, notes = {}, []
        for name, spec in self._policy.servers.items():
            try:
                if editor.dialect is None:
                    raise InexpressibleError("has no servers per repository")
                rendered[name] = editor.dialect(spec)
            except InexpressibleError as error:
                notes.append(Note(f'It {error}, so it does not get the team\'s server "{name}".', editor))
        return rendered, notes

    def wired(self, scope: Scope) -> list[Editor]:
        if scope == "local":
            return [editor for editor in EDITORS if editor.name in self._ledger.local.editors]
        local = self.wired("local") if scope == "project" else []
        marks = {editor: list(self._marks(editor, scope)) for editor in EDITORS}
        slot = self._workspace.slot
        slots = [slot(entry) for entries in marks.values() for entry in entries]
        return [
            editor
            for editor, entries in marks.items()
            if (listed := scope == "project" and editor in self._policy.editors) or editor not in local
            # A file that editors share, such as .mcp.json, does not say whose it is.
            if any(self._is_present(entry) for entry in entries if listed or slots.count(slot(entry)) == 1)
        ]

    def _layout(self, editors: Collection[Editor], scope: Scope) -> Layout:
        """The entries that `editors` want when they are wired together."""
        layout = {editor: [each for each in self.entries(editor, scope) if each.wanted] for editor in editors}
        if scope != "user":
            placement = Placement(self._workspace, self._ledger, editors, private=scope == "local")
            for editor, blocks in placement.blocks.items():
                layout[editor] += blocks
        return layout

    def _marks(self, editor: Editor, scope: Scope) -> Iterator[Entry]:
        """The entries that only wiring at `scope` writes."""
        at_project = self.entries(editor, "project")
        if scope == "project":
            return (entry for entry in at_project if entry.tracked)
        shared: set[Path] = {entry.path for entry in at_project}
        return (entry for entry in self.entries(editor, scope) if entry.path not in shared)

    def _is_present(self, entry: Entry) -> bool:
        draft = self._workspace.peek(entry.path)
        try:
            return draft is not None and edits.is_present(entry, draft)
        except MalformedError:
            return True
