"""Take out the entries that no wired editor wants any more, and move the blocks whose place has changed."""

from collections.abc import Callable, Iterator

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, OwnedFile, RulesBlock, Servers
from sg_ide.editors.site import Scope
from sg_ide.wiring.block_placement import possible_blocks
from sg_ide.wiring.drafts import Drafts, UnfollowedLinkError
from sg_ide.wiring.entry_writer import EntryWriter
from sg_ide.wiring.git_exclude import exclude_private_files
from sg_ide.wiring.layout import Layout, Layouts, Wiring
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.record_store import USER_HOLDER, RecordStore

Placed = tuple[Editor, ConfigEntry]


class Cleanup:
    def __init__(
        self, drafts: Drafts, store: RecordStore, layouts: Layouts, writer: EntryWriter, before: Wiring
    ) -> None:
        self._drafts, self._request, self._store = drafts, drafts.request, store
        self._layouts, self._writer, self._before = layouts, writer, before

    def settle(
        self,
        layouts: dict[Scope, Layout],
        touched: Wiring,
        stays: Callable[[Editor, ConfigEntry], bool] = lambda *_: False,
    ) -> None:
        """Bring the files of the `touched` editors, and every rules block, in line with `layouts`.

        `stays` says of an entry that it is left as an earlier release has it, present or not.
        """
        drafts, request = self._drafts, self._request
        wanted = _flattened(layouts)
        earlier = _flattened(self._layouts.wanted(self._before))
        earlier_blocks = [(editor, entry) for editor, entry in earlier if isinstance(entry, RulesBlock)]
        self._move_blocks(wanted, {drafts.slot(block): block for _, block in earlier_blocks})
        claims = {(editor, drafts.slot(entry)) for editor, entry in wanted}
        kept = {slot for _, slot in claims}
        files_in_use = {drafts.resolve(entry.path) for _, entry in wanted}
        for editor, entry in [*self._candidates(touched), *earlier_blocks]:
            if not self._is_in_reach(entry):
                continue
            slot = drafts.slot(entry)
            if isinstance(entry, OwnedFile) and entry.from_policy and (editor, slot) not in claims:
                self._store.disown(editor.name, entry.path)
            if (
                slot not in kept
                and (entry.wanted or not stays(editor, entry))
                and self._release(editor, entry)
            ):
                last = drafts.resolve(entry.path) not in files_in_use
                self._writer.take_out(editor, entry, last_in_file=last)
        if request.scope != "user" and not request.tracked_only:
            private = [
                entry.path
                for editor, entry in wanted
                if entry.private and not entry.path.is_absolute()
                if drafts.has(entry.path) or not stays(editor, entry)
            ]
            exclude_private_files(drafts, private)

    def report_unfollowed_links(self, leaving: Wiring) -> None:
        """Entries may remain behind them, if an earlier run was told to follow them."""
        layouts = self._layouts.wanted(self._before)
        for scope, editors in leaving.items():
            for editor, entry in _flattened({scope: layouts[scope]}):
                try:
                    if editor in editors:
                        self._drafts.check_link(entry.path)
                except UnfollowedLinkError as error:
                    self._writer.notes.append(PlanNote(error.cause, error.fix, editor=editor))

    def _move_blocks(self, wanted: list[Placed], earlier: dict[str, RulesBlock]) -> None:
        """An editor that this run is not about may have shared another's block, or have had text for it."""
        handled = (*self._request.editors, *self._request.skipped)
        for editor, entry in wanted:
            if not isinstance(entry, RulesBlock):
                continue
            before = earlier.get(self._drafts.slot(entry))
            if (
                (before is None or before.text != entry.text)
                and editor not in handled
                and self._is_in_reach(entry)
            ):
                self._writer.put(editor, entry, [entry])

    def _candidates(self, touched: Wiring) -> Iterator[Placed]:
        before = self._before
        for scope, editors in touched.items():
            for editor in editors:
                # Only the records tell local entries from the project's in the same files.
                if scope == "local" and editor not in before[scope] and editor in before["project"]:
                    continue
                yield from ((editor, entry) for entry in reversed(self._layouts.entries(editor, scope)))
                if scope == "project":
                    yield from ((editor, block) for block in possible_blocks(editor))

    def _is_in_reach(self, entry: ConfigEntry) -> bool:
        return entry.tracked or not self._request.tracked_only

    def _release(self, editor: Editor, entry: ConfigEntry) -> bool:
        """Whether `entry` may go: one outside the repository stays while anything else uses it."""
        if not entry.path.is_absolute():
            return True
        slot, store = self._drafts.slot(entry), self._store
        was_in_use = any(editor in editors for editors in self._before.values())
        if not (was_in_use or self._request.scope == "user" or store.holds(slot)):
            return False
        others = store.release(slot)
        if others and isinstance(entry, Servers) and entry.wanted:
            user = "your user-scope wiring" if others[0] == USER_HOLDER else others[0]
            name = self._request.machine.shorten(entry.path)
            cause = f"The server in {name} stays, because {user} uses it."
            self._writer.notes.append(PlanNote(cause, editor=editor))
        return not others


def _flattened(layouts: dict[Scope, Layout]) -> list[Placed]:
    return [(editor, entry) for layout in layouts.values() for editor in layout for entry in layout[editor]]
