"""Where undo records are kept: beside what they describe, so that a clone has those of its tracked files."""

import os
from functools import cached_property
from pathlib import Path

from sg_ide.errors import SgError
from sg_ide.repo import LOCAL_DIR, STATE_DIR, confined, local_path
from sg_ide.wiring.records import FILE_NAME, Memo, Records, dump_records, load_records
from sg_ide.wiring.text import MalformedError, newline_of, with_newline
from sg_ide.wiring.workspace import Draft, Workspace

USER_HOLDER = "user"


class Ledger:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._holder = USER_HOLDER if workspace.request.scope == "user" else str(workspace.root)
        self._opened: list[tuple[Draft, Records, str]] = []

    @cached_property
    def shared(self) -> Records:
        name = f"{STATE_DIR}/{FILE_NAME}"
        if os.path.islink(confined(str(self._workspace.root), name)):
            raise SgError(f"{name} is a link.", "Remove it and try again.")
        return self._open(Path(name), bookkeeping=False)

    @cached_property
    def local(self) -> Records:
        local_path(str(self._workspace.root), FILE_NAME)
        return self._open(Path(LOCAL_DIR, FILE_NAME), bookkeeping=True)

    @cached_property
    def user(self) -> Records:
        return self._open(self._workspace.machine.state_dir / FILE_NAME, bookkeeping=True)

    def memo(self, draft: Draft) -> Memo:
        places = [self.user] if draft.outside else [self.shared, self.local]
        return next((place.files[draft.name] for place in places if draft.name in place.files), Memo())

    def remember(self, draft: Draft, memo: Memo) -> None:
        self.forget(draft)
        place = self.user if draft.outside else self.local if draft.private else self.shared
        place.files[draft.name] = memo

    def forget(self, draft: Draft) -> None:
        for place in [self.user] if draft.outside else [self.shared, self.local]:
            place.files.pop(draft.name, None)

    def hold(self, key: str) -> None:
        """Claim something outside the repository, for this repository or for the user scope."""
        self.user.holders[key] = sorted({*self.user.holders.get(key, ()), self._holder})

    def holds(self, key: str) -> bool:
        return self._holder in self.user.holders.get(key, ())

    def release(self, key: str) -> list[str]:
        """Give up the claim, and return the holders that remain and still exist."""
        others = [
            other
            for other in self.user.holders.get(key, ())
            if other != self._holder
            and (other == USER_HOLDER or os.path.isdir(os.path.join(other, STATE_DIR)))
        ]
        self.user.holders[key] = others
        return others

    def save(self) -> None:
        """Put the records that changed into their drafts."""
        for draft, records, loaded in self._opened:
            if (text := dump_records(records)) != loaded:
                draft.text = with_newline(text, newline_of(draft.original))

    def _open(self, path: Path, *, bookkeeping: bool) -> Records:
        try:
            draft = self._workspace.open(path)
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
