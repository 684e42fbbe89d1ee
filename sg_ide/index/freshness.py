"""Give a prompt the most current index that can be had without making it wait."""

import contextlib
import sqlite3
import time
from collections.abc import Collection

from sg_ide.deadline import finishes_by
from sg_ide.errors import SgError
from sg_ide.index.background import refresh_in_background
from sg_ide.index.early_scan import is_scanning, scan_result
from sg_ide.index.git_facts import has_head_moved
from sg_ide.index.problems import (
    is_being_refreshed,
    is_unfinished,
    last_failure,
    misread_paths,
    note_index_failure,
    note_unfinished,
)
from sg_ide.index.scan import changed_among, changed_graphs, have_ignore_rules_changed, scan, with_folders
from sg_ide.index.store import Index, open_index
from sg_ide.locking import LockBusyError

# Where the scan is partial, a detached refresh makes a full one this often.
FULL_SCAN_PAUSE_SECONDS = 120.0

INLINE_ENTRIES = 400
INLINE_BYTES = 500_000
_INLINE_SECONDS = 0.5
_LOCK_WAIT_SECONDS = 0.3
# What a prompt keeps for its search when a refresh runs out of time.
_SEARCH_SECONDS = 0.45
_RETRY_PAUSE_SECONDS = 10.0


def index_for_prompt(
    root: str, deadline: float, suspects: Collection[str] = (), may_lag: Collection[str] = ()
) -> Index | None:
    """Small changes are indexed now, and larger ones by a detached refresh.

    `deadline` is on `time.monotonic`. `suspects` are paths to check even where the scan is partial: files
    that the agent edited, or `Index.stale_paths`. If only files in `may_lag` have changed, they wait for a
    prompt that needs them.

    An early scan is waited for only if a suspect has changed, so the caller asks `has_late_changes` before
    it trusts what it found.
    """
    index = open_index(root)
    changed: list[str] | None = None
    is_partial = False
    if index is not None:
        try:
            misread = misread_paths(root)
            is_due = (
                misread
                or index.deny_rules.have_changed
                or changed_graphs(index)
                or have_ignore_rules_changed(index.root, index.stored("ignore"), with_staged=False)
            )
            if last_failure(root) and not is_due:
                _start_detached(root, _RETRY_PAUSE_SECONDS)
            if is_scanning(root) and not is_due and not changed_among(index, suspects):
                return index
            found, is_partial = scan_result(root) or scan(index)
            changed = [*found, *misread, *(changed_among(index, suspects) if is_partial else ())]
            if not is_due and set(changed) <= with_folders(may_lag):
                if is_partial or is_unfinished(root):
                    _start_detached(root, FULL_SCAN_PAUSE_SECONDS if is_partial else _RETRY_PAUSE_SECONDS)
                return index
        except sqlite3.DatabaseError:
            changed = None
        index.close()
    _catch_up(root, changed, deadline)
    if is_partial:
        _start_detached(root, FULL_SCAN_PAUSE_SECONDS)
    return _reopened(root, changed or ())


def _reopened(root: str, changed: Collection[str]) -> Index | None:
    """The refresh may have failed or be under way, and a new rule must hold all the same."""
    index = open_index(root)
    if index is None:
        return None
    for path in changed:
        index.deny_rules.look_above(f"{path}/")
    if not index.deny_rules.have_changed:
        return index
    from sg_ide.index.withheld import without_withheld

    return without_withheld(index)


def catch_up_with_git(root: str) -> None:
    """For the start of a conversation. A commit changes no file, so no prompt's scan would notice it."""
    if index := open_index(root):
        # The next prompt finds the damage too, and reports it.
        with index, contextlib.suppress(sqlite3.DatabaseError):
            if has_head_moved(index.git_facts):
                _start_detached(root)


def has_late_changes(root: str) -> bool:
    """Whether an early scan that `index_for_prompt` did not wait for found a change, or failed."""
    if not is_scanning(root):
        return False
    result = scan_result(root)
    if result == ([], True):
        _start_detached(root, FULL_SCAN_PAUSE_SECONDS)
    return result is None or bool(result[0])


def _catch_up(root: str, changed: list[str] | None, deadline: float) -> None:
    # What one prompt could not finish, the next would not either.
    has_failed_before = is_unfinished(root) and not is_being_refreshed(root)
    if (
        len(changed or ()) > INLINE_ENTRIES
        or deadline - time.monotonic() < _INLINE_SECONDS
        or has_failed_before
    ):
        _start_detached(root, is_behind=True)
        return

    def work() -> None:
        from sg_ide.index.refresh import refresh
        from sg_ide.index.tree_diff import TooMuchWorkError

        limits = (INLINE_ENTRIES, INLINE_BYTES)
        try:
            refresh(root, changed=changed, limits=limits, wait_seconds=_LOCK_WAIT_SECONDS, deadline=stop)
        except TooMuchWorkError:
            _start_detached(root)

    stop = deadline - _SEARCH_SECONDS
    try:
        if not finishes_by(stop, work):
            _start_detached(root, takes_over=True)
    except LockBusyError:
        # The last index still serves the files that have not changed.
        note_unfinished(root)
    except (SgError, OSError) as error:
        note_index_failure(root, error)


def _start_detached(
    root: str, pause_seconds: float = 2.0, *, is_behind: bool = False, takes_over: bool = False
) -> None:
    try:
        if is_behind:
            note_unfinished(root)
        refresh_in_background(root, pause_seconds=pause_seconds, takes_over=takes_over)
    except (SgError, OSError) as error:
        note_index_failure(root, SgError(f"A background refresh could not start: {error}"))
