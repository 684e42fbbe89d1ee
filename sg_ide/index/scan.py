"""Find what has changed since it was indexed, in a time that a prompt can spare."""

import json
from collections.abc import Collection

from sg_ide.index.stamps import changed_paths
from sg_ide.index.store import Index, watched_stamps

# A larger tree has only its most recently changed entries checked.
MAX_SCANNED_ENTRIES = 12_000


def scan(index: Index) -> tuple[list[str], bool]:
    """The changed paths, and whether some went unchecked."""
    stamps = watched_stamps(index.db, MAX_SCANNED_ENTRIES)
    return changed_paths(index.root, stamps), len(stamps) == MAX_SCANNED_ENTRIES


def changed_among(index: Index, suspects: Collection[str]) -> list[str]:
    # A new file shows as a change to the nearest folder that the index knows.
    paths = {"/".join(path.split("/")[:depth]) for path in suspects for depth in range(path.count("/") + 2)}
    stamps = index.db.execute(
        "SELECT path, stamp FROM entries WHERE stamp IS NOT NULL "
        "AND path IN (SELECT value FROM json_each(?))",
        (json.dumps(["", *paths]),),
    )
    return changed_paths(index.root, stamps)
