"""Write the copies of rules, skills and subagents, and remove those that have left the policy.

A skill's files may be of any kind and carry no mark, so the records hold a fingerprint of each copy.
"""

import os
from collections.abc import Collection
from pathlib import Path

from sg_ide.editors.editor import Editor
from sg_ide.editors.registry import EDITORS
from sg_ide.layers import PRESETS_DIR
from sg_ide.policy.load import Policy
from sg_ide.policy.skills import SKILL_FILE, SKILLS_DIR
from sg_ide.policy.standard import Standard
from sg_ide.wiring.drafts import Drafts, UnfollowedLinkError
from sg_ide.wiring.formatting import fingerprint, meaning, says_the_same
from sg_ide.wiring.plan import Change, PlanNote
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.records import Adoption
from sg_ide.wiring.team_layout import Copy
from sg_ide.wiring.text import MalformedError


class CopyWriter:
    def __init__(self, drafts: Drafts, store: RecordStore, policy: Policy, standard: Standard) -> None:
        self._drafts, self._store, self._policy, self._standard = drafts, store, policy, standard
        self.changes: list[Change] = []
        self.notes: list[PlanNote] = []

    def put(self, copies: Collection[Copy]) -> None:
        reals = (self._drafts.resolve(Path(copy.path)) for copy in copies)
        root = self._drafts.root
        self._drafts.ignored(real.relative_to(root).as_posix() for real in reals if real.is_relative_to(root))
        for copy in copies:
            try:
                self._put(copy)
            except UnfollowedLinkError as error:
                self._fail(copy, error.cause, error.fix)
            except MalformedError as error:
                self._fail(copy, f"{copy.path} {error}.", "Move it away, and run `sg-ide wire` again.")

    def remove_all_but(
        self,
        wanted: Collection[str],
        touched: Collection[Editor],
        staying: Collection[Editor],
        *,
        wires: bool,
    ) -> None:
        """Of the `touched` editors' folders. `staying` are the editors that are wired afterwards."""
        store, request = self._store, self._drafts.request
        kept = {self._drafts.resolve(Path(path)) for path in wanted}
        current = self._skills_as_adopted()
        for path in sorted({*store.shared.copies, *store.local.copies} - {*wanted}):
            readers = {editor for editor in EDITORS if editor.team.reads(path)}
            adoption = store.shared.adopted.get(path)
            if not readers or not self._drafts.has(path) or self._drafts.resolve(Path(path)) in kept:
                if not readers or readers & {*touched}:
                    self._forget(path)
                continue
            unknown = {*request.skipped} if self._policy.is_known else readers
            if not readers & {*touched} or readers & unknown & {*staying}:
                continue
            is_ours = any(editor.team.owns(path) for editor in staying)
            is_due = adoption and wires and is_ours and adoption.part in self._policy.manages
            if adoption is None or (
                is_due and _skill_of(adoption) not in current and not self._is_left_out(adoption)
            ):
                self._remove(path, [editor for editor in EDITORS if editor in readers and editor in touched])

    def _skills_as_adopted(self) -> set[str]:
        """An editor may read a skill's source itself. Its original is out of date once that has changed."""
        is_current: dict[str, bool] = {}
        for path, adoption in self._store.shared.adopted.items():
            skill, copy = _skill_of(adoption), adoption.copy
            if adoption.part == "skills" and path != copy and any(each.team.reads(copy) for each in EDITORS):
                real = self._drafts.resolve(Path(copy))
                is_source = real.is_relative_to(self._drafts.root) and real.is_file()
                is_same = is_source and meaning(copy, real.read_bytes()) == adoption.meaning
                is_current[skill] = is_current.get(skill, True) and is_same
        return {skill for skill in is_current if is_current[skill]}

    def _is_left_out(self, adoption: Adoption) -> bool:
        """Its source is there but could not be used, so the original is all that the editor has."""
        name = _skill_of(adoption).rpartition("/")[2]
        is_used = any(skill.name == name for skill in self._standard.skills)
        return (
            adoption.part == "skills"
            and not is_used
            and self._drafts.has(f"{SKILLS_DIR}/{name}/{SKILL_FILE}")
        )

    def _put(self, copy: Copy) -> None:
        path, content, store = copy.path, copy.file.content, self._store
        change = self._drafts.whole_file(Path(path))
        is_ignored, is_check = self._drafts.is_ignored(Path(path)), self._drafts.request.tracked_only
        if change.before is not None and not copy.is_adopted and says_the_same(path, change.before, content):
            # One that the user had before us stays theirs. After a formatter, a stale record is no drift.
            if store.knows_copy(path) and not self._drafts.request.accepts_earlier:
                self._record(path, change.before, is_ignored=is_ignored)
                if (
                    copy.file.executable
                    and os.name != "nt"
                    and not self._drafts.checkout.is_executable(change.path)
                ):
                    self._write(change, copy, change.before)
            return
        if is_ignored and is_check:
            return
        if change.before is not None and not store.knows_copy(path):
            cause = f"{path} is not ours and differs from {copy.source}, so it was left alone."
            self._fail(copy, cause, "Rename or delete one of the two.")
        elif change.before is not None and not self._is_unedited(path, change.before):
            is_preset = copy.source.startswith(PRESETS_DIR)
            source = "the preset's own repository, or in a namesake of your own" if is_preset else copy.source
            fix = f"Make your change in {source}, delete this file, and run `sg-ide wire` again."
            self._fail(copy, f"{path} was edited by hand, so it was left alone.", fix)
        elif not copy.is_adopted:
            self._write(change, copy, content)
            self._record(path, content, is_ignored=is_ignored)

    def _write(self, change: Change, copy: Copy, content: bytes) -> None:
        change.after, change.kind = content, "executable" if copy.file.executable else "file"
        change.holds, change.editors = [copy.holds], list(copy.editors)
        self.changes.append(change)

    def _remove(self, path: str, editors: list[Editor]) -> None:
        try:
            change = self._drafts.whole_file(Path(path))
        except (UnfollowedLinkError, MalformedError):
            change = None
        # Behind a link lies a file that was put there for another reason.
        is_linked = change is None or change.outside or os.path.islink(self._drafts.root / path)
        if change and not is_linked and self._is_unedited(path, change.before or b""):
            change.holds, change.editors = ["no longer needed here"], editors
            self.changes.append(change)
        else:
            fix = "Delete it if you do not need it."
            self.notes.append(PlanNote(f"{path} was edited by hand, so it stays.", fix, editor=editors[0]))
        self._forget(path)

    def _is_unedited(self, path: str, content: bytes) -> bool:
        return fingerprint(path, content) in (
            self._store.shared.copies.get(path),
            self._store.local.copies.get(path),
        )

    def _record(self, path: str, content: bytes, *, is_ignored: bool) -> None:
        """A pull brings a newer record but leaves an ignored copy as it is, so this machine has its own."""
        self._store.shared.copies[path] = fingerprint(path, content)
        if is_ignored:
            self._store.local.copies[path] = self._store.shared.copies[path]

    def _forget(self, path: str) -> None:
        self._store.local.copies.pop(path, None)
        self._store.shared.copies.pop(path, None)
        self._store.shared.adopted.pop(path, None)

    def _fail(self, copy: Copy, cause: str, fix: str) -> None:
        self.notes.append(PlanNote.failure(cause, fix)._replace(editor=copy.editors[0]))


def _skill_of(adoption: Adoption) -> str:
    return "/".join(adoption.copy.split("/")[:3])
