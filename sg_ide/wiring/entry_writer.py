"""Write entries into drafts and take them out again, keeping the undo records in step."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, OwnedFile, RulesBlock, Servers
from sg_ide.errors import Severity, SgError
from sg_ide.policy.load import Policy
from sg_ide.wiring.checkout import sparse_fix
from sg_ide.wiring.drafts import Draft, Drafts, UnfollowedLinkError
from sg_ide.wiring.jsonc import JsonDocument
from sg_ide.wiring.kinds import KINDS
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.records import FileRecord
from sg_ide.wiring.text import MalformedError


class EntryWriter:
    def __init__(self, drafts: Drafts, store: RecordStore, policy: Policy) -> None:
        self._drafts, self._store, self._policy = drafts, store, policy
        self._started: set[Path] = set()
        self.notes: list[PlanNote] = []

    def put(self, editor: Editor, entry: ConfigEntry, siblings: Collection[ConfigEntry]) -> bool:
        """Whether `entry` is in place afterwards. `siblings` are the entries that may share its file."""
        if self._is_beyond_check(entry):
            return True
        if entry.path.is_absolute():
            self._store.hold(self._drafts.slot(entry))
        try:
            with self._refusing(editor, entry):
                draft = self._drafts.open(entry.path)
                if draft.path not in self._started:
                    self._start(draft, [each for each in siblings if each.path == entry.path])
                notes = [*KINDS[type(entry)].put(entry, draft), *_syntax_notes(entry, draft)]
                notes += self._checkout_notes(entry, draft)
                self.notes += [note._replace(editor=editor) for note in notes]
                is_present = KINDS[type(entry)].is_present(entry, draft)
                if isinstance(entry, OwnedFile) and entry.from_policy and is_present:
                    draft.record.written_for = sorted({*draft.record.written_for, editor.name})
                if isinstance(entry, Servers) and not self._drafts.request.accepts_earlier:
                    draft.record.policy = self._policy.servers_digest if entry.team else ""
                draft.private = entry.private
                self._store.remember(draft)
                self._label(draft, editor, entry)
                return is_present
        except UnfollowedLinkError as error:
            self.notes.append(PlanNote(error.cause, error.fix, "fault", editor, failed=True))
            return False

    def take_out(self, editor: Editor, entry: ConfigEntry, *, last_in_file: bool) -> None:
        draft = self._drafts.peek(entry.path)
        if draft is None or self._is_beyond_check(entry):
            return
        if draft.path not in self._started:
            draft.record, draft.private = self._store.record_of(draft), entry.private
            self._started.add(draft.path)
        text = draft.text
        with self._refusing(editor, entry):
            if note := KINDS[type(entry)].take_out(entry, draft):
                self.notes.append(note._replace(editor=editor))
        if draft.text != text:
            self._label(draft, editor, entry)
        if last_in_file:
            self._store.keep_only_adopted(draft)

    def _is_beyond_check(self, entry: ConfigEntry) -> bool:
        """A file that git ignores is missing from every fresh clone, which is no drift."""
        return self._drafts.request.tracked_only and self._drafts.is_ignored(entry.path)

    def _start(self, draft: Draft, entries: list[ConfigEntry]) -> None:
        """Records of a file that no longer holds anything of ours describe a file that is gone."""
        self._started.add(draft.path)
        record = self._store.record_of(draft)
        has_denials = bool(record.denied) and draft.before is not None
        if has_denials or any(KINDS[type(entry)].is_present(entry, draft) for entry in entries):
            draft.record = record
        else:
            draft.record = FileRecord(
                was_empty=draft.before == b"",
                servers=record.servers,
                policy=record.policy,
                adopted=record.adopted,
            )

    def _checkout_notes(self, entry: ConfigEntry, draft: Draft) -> Iterator[PlanNote]:
        """The entry is right for the team, but the editor does not see it in this checkout."""
        if self._drafts.request.tracked_only:
            return
        severity: Severity = "warning" if isinstance(entry, RulesBlock) else "fault"
        if draft.left_out:
            cause = f"It cannot read {draft.name}, which is outside the sparse checkout."
            yield PlanNote(cause, sparse_fix(draft.name), severity)
        if link := self._drafts.checkout.text_link(self._drafts.root / entry.path):
            name = link.relative_to(self._drafts.root).as_posix()
            cause = f"Git checked out the link {name} as text, so here it does not lead to {draft.name}."
            fix = f"Run `git config core.symlinks true`, delete {name} and run `git restore {name}`."
            yield PlanNote(cause, f"{fix} On Windows, links need Developer Mode.", severity)

    def _label(self, draft: Draft, editor: Editor, entry: ConfigEntry) -> None:
        draft.holds.append(entry.purpose)
        if isinstance(entry, Servers) and entry.team:
            draft.holds.append("team servers")
        draft.editors.append(editor)

    @contextmanager
    def _refusing(self, editor: Editor, entry: ConfigEntry) -> Iterator[None]:
        try:
            yield
        except MalformedError as error:
            skip = f"with `--skip {editor.name}`"
            raise SgError(
                f"{self._drafts.machine.shorten(entry.path)} {error}.",
                f"Nothing was written. Fix the file, or leave {editor.title} out {skip}.",
            ) from error


def _syntax_notes(entry: ConfigEntry, draft: Draft) -> Iterator[PlanNote]:
    """The entry is written all the same, but nothing in such a file arrives."""
    ignored = f"It ignores {draft.name} as long as that"
    document = draft.parsed_as(entry.path) if "comments" in entry.rejects else None
    if isinstance(document, JsonDocument) and not document.is_plain:
        yield PlanNote(f"{ignored} has comments or trailing commas.", "Remove them.", "fault")
    if "BOM" in entry.rejects and draft.bom:
        yield PlanNote(f"{ignored} starts with a BOM.", "Save it as plain UTF-8.", "fault")
