"""The team's servers in each editor's entries."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, HomeServer, Servers
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.team_servers import for_all_projects, in_dialect
from sg_ide.policy.load import Policy
from sg_ide.policy.mcp_servers import Spec, editors_for
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.kinds import home_server
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.text import MalformedError


class ServerLayout:
    def __init__(self, drafts: Drafts, store: RecordStore, policy: Policy) -> None:
        self._drafts, self._store, self._policy = drafts, store, policy

    def rendered(self, editor: Editor) -> dict[str, Spec]:
        dialect = editor.dialect
        return (
            {name: in_dialect(dialect, spec) for name, spec in self._specs(editor).items()} if dialect else {}
        )

    def completed(self, editor: Editor, entry: ConfigEntry) -> Iterator[ConfigEntry]:
        """An entry of the project's scope, and those that go with it."""
        if not isinstance(entry, Servers):
            yield entry
        elif entry.tracked and "servers" not in self._policy.manages:
            yield replace(entry, own={})
        else:
            yield replace(entry, specs=self._specs(editor))
            yield from self._at_home(editor, entry) if entry.takes_team_at_home else ()

    def _specs(self, editor: Editor) -> dict[str, Spec]:
        """Editors with one dialect share a file, and so get each other's servers."""
        wired = {editor.name, *self._policy.editors, *(each.name for each in self._drafts.request.editors)}
        sharing = {each.name for each in EDITORS if each.dialect is editor.dialect} & wired
        return {
            name: {key: value for key, value in spec.items() if key != "editors" and value}
            for name, spec in self._policy.servers.items()
            if sharing & set(editors_for(spec))
        }

    def _at_home(self, editor: Editor, file: Servers) -> Iterator[HomeServer]:
        drafts, slots = self._drafts, set()
        for name, spec in self._specs(editor).items() if file.wanted else ():
            server = for_all_projects(spec, drafts.root, drafts.machine.command)
            entry = HomeServer(file.path, (*file.keys, name), server)
            if self._would_change_anothers(entry):
                digest = hashlib.sha256(json.dumps(server).encode()).hexdigest()
                entry = replace(entry, keys=(*file.keys, f"{name}-{digest[:6]}"))
            slots.add(drafts.slot(entry))
            yield entry
        prefix = drafts.slot(HomeServer(file.path, (*file.keys, "")))
        for slot in self._store.user.holders.keys() - slots:
            if slot.startswith(prefix) and self._store.holds(slot):
                yield HomeServer(file.path, (*file.keys, slot.removeprefix(prefix)), wanted=False)

    def _would_change_anothers(self, entry: HomeServer) -> bool:
        draft = self._drafts.peek(entry.path) if self._store.other_holders(self._drafts.slot(entry)) else None
        if draft is None:
            return False
        trial = draft.copy_with(draft.record)
        try:
            home_server.put(entry, trial)
            return home_server.is_present(entry, draft) and trial.text != draft.text
        except MalformedError:
            return False
