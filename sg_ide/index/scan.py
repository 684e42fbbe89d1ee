"""Tell from `stat` alone what may have changed since it was indexed, in a time that a prompt can spare."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any

from sg_ide.multi_root import is_multi_root, on_disk, real_place

if TYPE_CHECKING:
    from sg_ide.index.store import Index

# A larger tree has only its most recently changed entries checked.
MAX_SCANNED_ENTRIES = 12_000
MISSING = 0
_INT63 = (1 << 63) - 1
_CLOCK_TICK_NS = 16_000_000


def stamp_of(status: os.stat_result) -> int:
    # The change time catches tools that restore the modification time.
    return (status.st_mtime_ns + status.st_ctime_ns + status.st_size) & _INT63


def followed_stamp(path: str) -> int:
    """For a file of settings, which is often a link into the user's dotfiles."""
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return MISSING


def have_ignore_rules_changed(root: str, state: dict[str, Any] | None, *, with_staged: bool = True) -> bool:
    """Whether to ask git again. `state` is an `IgnoreRules.state()`, with the same for each of `members`.

    Git's own index changes all the time, and without `with_staged` counts only where it can hide a file.
    """
    if state is None or state["root"] != root:
        return True
    stamps = state["stamps"] | (state["staged"] if with_staged else {})
    return any(followed_stamp(path) != stamp for path, stamp in stamps.items()) or any(
        have_ignore_rules_changed(on_disk(root, member), own, with_staged=with_staged)
        for member, own in state.get("members", {}).items()
    )


def unwatched_rules(root: str) -> dict[str, Any]:
    """The state of a root whose files nobody lists."""
    return {"root": root, "stamps": {}, "staged": {}, "has_git_failed": False}


def changed_graphs(index: "Index") -> list[str]:
    """The files of other tools' graphs that have changed since they were read."""
    stamps = index.stored("graphs") or {}
    return [path for path in stamps if followed_stamp(on_disk(index.root, path)) != stamps[path]]


def settled_status(path: str) -> os.stat_result | None:
    """`lstat`, returning only once any later write is sure to get another timestamp."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    age = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)
    if 0 <= age < _CLOCK_TICK_NS:
        time.sleep((_CLOCK_TICK_NS - age) / 1e9)
    return status


def changed_paths(root: str, stamped: Iterable[tuple[str, int]]) -> list[str]:
    """The paths whose stamp on disk differs. Every prompt runs this loop, so it is inlined."""
    prefix = root + os.sep
    lstat: Callable[[str], os.stat_result] = os.lstat
    if is_multi_root(root):
        prefix, lstat = "", lambda path: os.lstat(os.sep.join(real_place(root, path)))
    changed = []
    for path, known in stamped:
        try:
            status = lstat(prefix + path)
        except OSError:
            if known != MISSING:
                changed.append(path)
            continue
        if (status.st_mtime_ns + status.st_ctime_ns + status.st_size) & _INT63 != known:
            changed.append(path)
    return changed


def watched_stamps(db: sqlite3.Connection, limit: int = -1) -> list[tuple[str, int]]:
    """The paths to check for changes with their stamps, the most recently changed first."""
    query = "SELECT path, stamp FROM entries WHERE stamp IS NOT NULL ORDER BY stamp DESC LIMIT ?"
    return db.execute(query, (limit,)).fetchall()


def scan(index: "Index") -> tuple[list[str], bool]:
    """The changed paths, and whether some went unchecked."""
    stamps = watched_stamps(index.db, MAX_SCANNED_ENTRIES)
    return changed_paths(index.root, stamps), len(stamps) == MAX_SCANNED_ENTRIES


def with_folders(paths: Iterable[str]) -> set[str]:
    """A new file shows as a change to the nearest folder that the index knows."""
    return {"/".join(path.split("/")[:depth]) for path in paths for depth in range(path.count("/") + 2)}


def changed_among(index: "Index", suspects: Collection[str]) -> list[str]:
    stamps = index.db.execute(
        "SELECT path, stamp FROM entries WHERE stamp IS NOT NULL "
        "AND path IN (SELECT value FROM json_each(?))",
        (json.dumps(["", *with_folders(suspects)]),),
    )
    return changed_paths(index.root, stamps)
