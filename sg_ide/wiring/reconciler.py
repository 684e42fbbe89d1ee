"""Write entries into drafts and take them out again, keeping the undo records in step."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sg_ide.assets import read_asset
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import Block, Entry, Servers
from sg_ide.editors.rules_text import rules_text
from sg_ide.errors import SgError
from sg_ide.wiring import edits
from sg_ide.wiring.ledger import Ledger
from sg_ide.wiring.plan import Note
from sg_ide.wiring.records import Memo
from sg_ide.wiring.text import MalformedError
from sg_ide.wiring.workspace import Draft, UnfollowedLinkError, Workspace


class FileRefusedError(SgError):
    """One of an editor's files cannot be edited, so nothing is."""


class Reconciler:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace, self._ledger = workspace, ledger
        self._started: set[Path] = set()
        self.notes: list[Note] = []

    def put(self, editor: Editor, entry: Entry, siblings: Collection[Entry]) -> bool:
        """Whether `entry` is in place afterwards. `siblings` are the entries that may share its file."""
        if isinstance(entry, Block):
            entry = replace(entry, text=self._rules())
        if entry.path.is_absolute():
            self._ledger.hold(self._workspace.slot(entry))
        try:
            with self._refusing(editor, entry):
                draft = self._workspace.open(entry.path)
                if draft.path not in self._started:
                    self._start(draft, [each for each in siblings if each.path == entry.path])
                self.notes += [note._replace(editor=editor) for note in edits.put(entry, draft)]
                draft.private = entry.private
                self._ledger.remember(draft, draft.memo)
                self._label(draft, editor, entry)
                return edits.is_present(entry, draft)
        except UnfollowedLinkError as error:
            self.notes.append(Note(str(error), editor, fault=True))
            return False

    def take_out(self, editor: Editor, entry: Entry, *, last_in_file: bool) -> None:
        draft = self._workspace.peek(entry.path)
        if draft is None:
            return
        if draft.path not in self._started:
            draft.memo = self._ledger.memo(draft)
            draft.private = entry.private
            self._started.add(draft.path)
        with self._refusing(editor, entry):
            if edits.is_present(entry, draft) or (isinstance(entry, Servers) and draft.memo.servers):
                edits.take_out(entry, draft)
                self._label(draft, editor, entry)
        if last_in_file:
            self._ledger.forget(draft)

    def _rules(self) -> str:
        if self._workspace.request.scope == "user":
            return read_asset("templates/rules-user.md").rstrip()
        return rules_text(str(self._workspace.root))

    def _start(self, draft: Draft, entries: list[Entry]) -> None:
        """Records of a file that no longer holds anything of ours describe a file that is gone."""
        self._started.add(draft.path)
        memo = self._ledger.memo(draft)
        if any(edits.is_present(entry, draft) for entry in entries):
            draft.memo = memo
        else:
            draft.memo = Memo(was_empty=draft.before == b"", servers=memo.servers)

    def _label(self, draft: Draft, editor: Editor, entry: Entry) -> None:
        draft.holds.append(edits.LABELS[type(entry)])
        if isinstance(entry, Servers) and entry.team:
            draft.holds.append("team servers")
        draft.editors.append(editor)

    @contextmanager
    def _refusing(self, editor: Editor, entry: Entry) -> Iterator[None]:
        try:
            yield
        except MalformedError as error:
            raise FileRefusedError(
                f"{self._workspace.machine.shorten(entry.path)} {error}.\n"
                f"Nothing was written. Fix the file, or leave {editor.title} out with `--skip {editor.name}`."
            ) from error
