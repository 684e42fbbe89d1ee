"""Take out the entries that no wired editor wants any more, and move the blocks whose place has changed."""

from collections.abc import Iterator

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import Block, Entry, Servers
from sg_ide.editors.site import Scope
from sg_ide.wiring.git_exclude import exclude_private_files
from sg_ide.wiring.layout import Layout, Surveyor, Wiring
from sg_ide.wiring.ledger import USER_HOLDER, Ledger
from sg_ide.wiring.plan import Note
from sg_ide.wiring.reconciler import Reconciler
from sg_ide.wiring.rules_blocks import possible_blocks
from sg_ide.wiring.workspace import UnfollowedLinkError, Workspace

Placed = tuple[Editor, Entry]


class Sweeper:
    def __init__(
        self, workspace: Workspace, ledger: Ledger, surveyor: Surveyor, reconciler: Reconciler, before: Wiring
    ) -> None:
        self._workspace, self._request, self._ledger = workspace, workspace.request, ledger
        self._surveyor, self._reconciler, self._before = surveyor, reconciler, before

    def settle(self, layouts: dict[Scope, Layout], touched: Wiring) -> None:
        """Bring the files of the `touched` editors, and every rules block, in line with `layouts`."""
        workspace, request = self._workspace, self._request
        wanted = _flattened(layouts)
        earlier = _flattened(self._surveyor.layouts(self._before))
        earlier_blocks = [(editor, entry) for editor, entry in earlier if isinstance(entry, Block)]
        self._move_blocks(wanted, {workspace.slot(block) for _, block in earlier_blocks})
        kept = {workspace.slot(entry) for _, entry in wanted}
        files_in_use = {workspace.resolve(entry.path) for _, entry in wanted}
        for editor, entry in [*self._candidates(touched), *earlier_blocks]:
            if (
                workspace.slot(entry) not in kept
                and self._is_in_reach(entry)
                and self._release(editor, entry)
            ):
                last = workspace.resolve(entry.path) not in files_in_use
                self._reconciler.take_out(editor, entry, last_in_file=last)
        if request.scope != "user" and not request.tracked_only:
            private = [entry.path for _, entry in wanted if entry.private and not entry.path.is_absolute()]
            exclude_private_files(workspace, private)

    def report_unfollowed_links(self, leaving: Wiring) -> None:
        """Entries may remain behind them, if an earlier run was told to follow them."""
        layouts = self._surveyor.layouts(self._before)
        for scope, editors in leaving.items():
            for editor, entry in _flattened({scope: layouts[scope]}):
                try:
                    if editor in editors:
                        self._workspace.check_link(entry.path)
                except UnfollowedLinkError as error:
                    self._reconciler.notes.append(Note(str(error), editor))

    def _move_blocks(self, wanted: list[Placed], earlier_slots: set[str]) -> None:
        """An editor that this run is not about may lose the file in which it shared another's block."""
        handled = (*self._request.editors, *self._request.skipped)
        for editor, entry in wanted:
            moved = isinstance(entry, Block) and self._workspace.slot(entry) not in earlier_slots
            if moved and editor not in handled and self._is_in_reach(entry):
                self._reconciler.put(editor, entry, [entry])

    def _candidates(self, touched: Wiring) -> Iterator[Placed]:
        before = self._before
        for scope, editors in touched.items():
            for editor in editors:
                # Only the records tell local entries from the project's in the same files.
                if scope == "local" and editor not in before[scope] and editor in before["project"]:
                    continue
                yield from ((editor, entry) for entry in reversed(self._surveyor.entries(editor, scope)))
                if scope == "project":
                    yield from ((editor, block) for block in possible_blocks(editor))

    def _is_in_reach(self, entry: Entry) -> bool:
        return entry.tracked or not self._request.tracked_only

    def _release(self, editor: Editor, entry: Entry) -> bool:
        """Whether `entry` may go: one outside the repository stays while anything else uses it."""
        if not entry.path.is_absolute():
            return True
        slot, ledger = self._workspace.slot(entry), self._ledger
        was_in_use = any(editor in editors for editors in self._before.values())
        if not (was_in_use or self._request.scope == "user" or ledger.holds(slot)):
            return False
        others = ledger.release(slot)
        if others and isinstance(entry, Servers) and entry.wanted:
            user = "your user-scope wiring" if others[0] == USER_HOLDER else others[0]
            name = self._request.machine.shorten(entry.path)
            self._reconciler.notes.append(
                Note(f"The server in {name} stays, because {user} uses it.", editor)
            )
        return not others


def _flattened(layouts: dict[Scope, Layout]) -> list[Placed]:
    return [(editor, entry) for layout in layouts.values() for editor in layout for entry in layout[editor]]
