"""A whole file of ours. Only the file itself shows that it is: a record may have come with a clone."""

import hashlib
import re

from sg_ide.editors.entries import OWNED_MARK, OwnedFile
from sg_ide.wiring.drafts import Draft
from sg_ide.wiring.formatting import without_layout
from sg_ide.wiring.plan import PlanNote
from sg_ide.wiring.text import with_newline

_MARK = re.compile(rf"{OWNED_MARK}(?::[0-9a-f]{{16}})?")


def is_present(_entry: OwnedFile, draft: Draft) -> bool:
    return OWNED_MARK in draft.text


def put(entry: OwnedFile, draft: Draft) -> list[PlanNote]:
    if draft.before is not None and not is_present(entry, draft):
        return [PlanNote.failure(f"{draft.name} is someone else's file, so it was left alone.", "Rename it.")]
    if _was_edited(entry, draft):
        fix = "Move your change into the policy, delete the file, and run `sg-ide wire` again."
        return [PlanNote.failure(f"{draft.name} was edited by hand, so it was left alone.", fix)]
    text = _stamped(draft.name, entry.text) if entry.from_policy else entry.text
    draft.kind = "executable" if entry.executable else "file"
    # Git may have given a checkout other line ends; only a shell minds.
    present = draft.text if entry.executable and not draft.as_committed else with_newline(draft.text, "\n")
    is_reformatted = entry.path.suffix == ".js" and without_layout(present) == without_layout(text)
    if text != present and not is_reformatted:
        draft.text = text
    return []


def take_out(entry: OwnedFile, draft: Draft) -> PlanNote | None:
    if _was_edited(entry, draft):
        return PlanNote(f"{draft.name} was edited by hand, so it stays.", "Delete it if you do not need it.")
    if is_present(entry, draft):
        draft.text = ""
    return None


def _was_edited(entry: OwnedFile, draft: Draft) -> bool:
    text = with_newline(draft.text, "\n")
    return entry.from_policy and is_present(entry, draft) and text != _stamped(draft.name, text)


def _stamped(name: str, text: str) -> str:
    """`text` with a digest in its mark. That covers the name too, because a copy is the user's."""
    bare = _MARK.sub(OWNED_MARK, with_newline(text, "\n"), count=1)
    digest = hashlib.sha256(f"{name}\n{bare}".encode("utf-8", "surrogateescape")).hexdigest()
    return bare.replace(OWNED_MARK, f"{OWNED_MARK}:{digest[:16]}", 1)
