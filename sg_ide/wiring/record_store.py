"""Where undo records are kept: beside what they describe, so that a clone has those of its tracked files."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from sg_ide.editors.entries import OwnedFile
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.repo import LOCAL_DIR, STATE_DIR, confined, local_path
from sg_ide.spelling import real_path
from sg_ide.wiring.drafts import Draft, Drafts
from sg_ide.wiring.plan import Change
from sg_ide.wiring.records import FILE_NAME, FileRecord, Records, dump_records, load_records
from sg_ide.wiring.text import MalformedError, newline_of, with_newline

USER_HOLDER = "user"


class RecordStore:
    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts
        self._holder = USER_HOLDER if drafts.request.scope == "user" else str(drafts.root)
        self._opened: list[tuple[Draft, Records, str]] = []

    @cached_property
    def shared(self) -> Records:
        name = f"{STATE_DIR}/{FILE_NAME}"
        if os.path.islink(confined(str(self._drafts.root), name)):
            raise SgError(f"{name} is a link.", "Remove it and try again.")
        return self._open(Path(name), bookkeeping=False)

    @cached_property
    def local(self) -> Records:
        local_path(str(self._drafts.root), FILE_NAME)
        return self._open(Path(LOCAL_DIR, FILE_NAME), bookkeeping=True)

    @cached_property
    def user(self) -> Records:
        return self._open(self._drafts.machine.state_dir / FILE_NAME, bookkeeping=True)

    def at(self, scope: Scope) -> Records:
        return self.shared if scope == "project" else self.local if scope == "local" else self.user

    def record_of(self, draft: Draft) -> FileRecord:
        records = (place.files[name] for place in self._places(draft) for name in self._names(draft, place))
        return next(records, FileRecord())

    def keep_only_adopted(self, draft: Draft) -> None:
        """Our last entry has left the file, but what `import` adopted there is still the policy's."""
        record = draft.record
        self.forget(draft)
        if record.adopted:
            draft.record = FileRecord(servers=record.servers, adopted=record.adopted)
            self.remember(draft)

    def remember(self, draft: Draft) -> None:
        self.forget(draft)
        is_personal = not draft.outside and (draft.private or self._drafts.is_ignored(draft.path))
        place = self.user if draft.outside else self.local if is_personal else self.shared
        place.files[draft.name] = draft.record

    def forget(self, draft: Draft) -> None:
        for place in self._places(draft):
            for name in self._names(draft, place):
                del place.files[name]

    def files_written_for(self, editor: str, scope: Scope) -> Iterator[OwnedFile]:
        """The files that the policy once gave `editor` in this repository."""
        for place in (self.shared, self.local) if scope == "project" else (self.local,):
            for name, record in place.files.items():
                stays_inside = name.isprintable() and not Path(name).anchor and ".." not in Path(name).parts
                if editor in record.written_for and stays_inside:
                    yield OwnedFile(Path(name), private=place is self.local, wanted=False)

    def disown(self, editor: str, path: Path) -> None:
        for place in (self.shared, self.local):
            if record := place.files.get(path.as_posix()):
                record.written_for = [name for name in record.written_for if name != editor]

    def knows_copy(self, path: str) -> bool:
        return path in self.shared.copies or path in self.local.copies

    def keep_empty_folders(self, changes: list[Change], *, in_use: bool) -> set[Path]:
        """Unwiring removes the folders that it empties, so note those that were empty. Returns them."""
        root = self._drafts.root
        kept = {root, self._drafts.machine.home.resolve()}
        for change in changes:
            records = self.user if change.outside else self.local
            kept.update(root / name for name in records.folders)
            folder = next(parent for parent in change.path.parents if parent.exists())
            if change.before is None and folder not in kept and not any(folder.iterdir()):
                records.folders.append(str(folder) if change.outside else os.path.relpath(folder, root))
                kept.add(folder)
        if not in_use:
            if self._holder != USER_HOLDER:
                self.local.folders.clear()
            if not any(self.user.holders.values()):
                self.user.folders.clear()
        return kept

    def hold(self, key: str) -> None:
        """Claim something outside the repository, for this repository or for the user scope."""
        self.user.holders[key] = sorted({*self.user.holders.get(key, ()), self._holder})

    def holds(self, key: str) -> bool:
        return any(map(self._is_own, self.user.holders.get(key, ())))

    def other_holders(self, key: str) -> list[str]:
        """Those that still exist."""
        return [
            other
            for other in self.user.holders.get(key, ())
            if not self._is_own(other)
            and (other == USER_HOLDER or os.path.isdir(os.path.join(other, STATE_DIR)))
        ]

    def release(self, key: str) -> list[str]:
        """Give up the claim, and return the holders that remain."""
        self.user.holders[key] = self.other_holders(key)
        return self.user.holders[key]

    def save(self) -> None:
        """Put the records that changed into their drafts."""
        for draft, records, loaded in self._opened:
            if (text := dump_records(records)) != loaded:
                draft.text = with_newline(text, newline_of(draft.original))

    def _is_own(self, holder: str) -> bool:
        """Release 0.1.0 noted a repository in the letter case in which it was typed."""
        return holder == self._holder or (os.path.isabs(holder) and real_path(holder) == self._holder)

    def _names(self, draft: Draft, place: Records) -> list[str]:
        """A file with hard links may be recorded under another of its names."""
        if draft.outside or not os.path.isfile(draft.path) or draft.path.stat().st_nlink == 1:
            return [draft.name] if draft.name in place.files else []
        names = filter(str.isprintable, place.files)
        return [name for name in names if self._drafts.resolve(Path(name)) == draft.path]

    def _places(self, draft: Draft) -> list[Records]:
        return [self.user] if draft.outside else [self.shared, self.local]

    def _open(self, path: Path, *, bookkeeping: bool) -> Records:
        try:
            draft = self._drafts.open(path)
        except MalformedError as error:
            raise SgError(f"{path.as_posix()} {error}.", "Remove it and try again.") from error
        draft.bookkeeping = draft.private = bookkeeping
        draft.holds.append("undo records")
        try:
            records = load_records(draft.text, draft.name)
        except (ValueError, RecursionError) as error:
            if not bookkeeping:
                raise SgError(f"{draft.name} is not valid JSON ({error}).", "Restore it from git.") from error
            records = Records()
        self._opened.append((draft, records, dump_records(records)))
        return records
