"""Give a prompt the most current index that can be had without making it wait."""

import sqlite3
import time
from collections.abc import Collection

from sg_ide.errors import SgError
from sg_ide.index.background import refresh_in_background
from sg_ide.index.early_scan import is_scanning, scan_result
from sg_ide.index.scan import changed_among, scan
from sg_ide.index.store import Index, open_index
from sg_ide.locking import LockBusyError

# Where the scan is partial, a detached refresh makes a full one this often.
FULL_SCAN_PAUSE_SECONDS = 120.0

INLINE_ENTRIES = 400
INLINE_BYTES = 500_000
_INLINE_SECONDS = 0.5
_LOCK_WAIT_SECONDS = 0.3


def index_for_prompt(root: str, deadline: float, suspects: Collection[str] = ()) -> Index | None:
    """Small changes are indexed now, and larger ones by a detached refresh.

    `deadline` is on `time.monotonic`. `suspects` are paths to check even where the scan is partial: files
    that the agent edited, or `Index.stale_paths`.

    An early scan is waited for only if a suspect has changed, so the caller asks `has_late_changes` before
    it trusts what it found.
    """
    index = open_index(root)
    if index is None:
        _catch_up(root, None, deadline)
        return open_index(root)
    try:
        if is_scanning(root) and not changed_among(index, suspects):
            return index
        found, is_partial = scan_result(root) or scan(index)
        changed: list[str] | None = [*found, *changed_among(index, suspects)] if is_partial else found
    except sqlite3.DatabaseError:
        changed, is_partial = None, False
    if changed != []:
        index.close()
        _catch_up(root, changed, deadline)
        index = open_index(root)
    if is_partial:
        _start_quietly(root, FULL_SCAN_PAUSE_SECONDS)
    return index


def has_late_changes(root: str) -> bool:
    """Whether an early scan that `index_for_prompt` did not wait for found a change, or failed."""
    if not is_scanning(root):
        return False
    result = scan_result(root)
    if result == ([], True):
        _start_quietly(root, FULL_SCAN_PAUSE_SECONDS)
    return result is None or bool(result[0])


def _catch_up(root: str, changed: list[str] | None, deadline: float) -> None:
    if len(changed or ()) > INLINE_ENTRIES or deadline - time.monotonic() < _INLINE_SECONDS:
        _start_quietly(root)
        return

    from sg_ide.index.refresh import refresh
    from sg_ide.index.tree_diff import TooMuchWorkError

    try:
        refresh(root, changed=changed, limits=(INLINE_ENTRIES, INLINE_BYTES), wait_seconds=_LOCK_WAIT_SECONDS)
    except TooMuchWorkError:
        _start_quietly(root)
    except (LockBusyError, SgError, OSError):
        # Busy or read-only: the last index still serves the files that have not changed.
        return


def _start_quietly(root: str, pause_seconds: float = 2.0) -> None:
    try:
        refresh_in_background(root, pause_seconds=pause_seconds)
    except OSError:
        return
