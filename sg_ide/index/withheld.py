"""Keep a rule that is newer than the index, where the index cannot be refreshed."""

import sqlite3

from sg_ide.index.discover import WITHHELD, TreeEntry
from sg_ide.index.store import Index

MAX_COPIED_BYTES = 200_000_000


def without_withheld(index: Index) -> Index | None:
    """The index or, if it holds withheld files, a copy in memory without them. None if that is too large."""
    rows = index.db.execute("SELECT path FROM entries WHERE kind = 'file'").fetchall()
    withheld = {path: reason for (path,) in rows if (reason := index.deny_rules.reason(path))}
    if not withheld:
        return index
    with index:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        if index.db.execute(size).fetchone()[0] > MAX_COPIED_BYTES:
            return None
        copy = sqlite3.connect(":memory:", isolation_level=None)
        index.db.backup(copy)
    from sg_ide.index.writer import Writer

    copy.execute("BEGIN")
    writer = Writer(copy, rebuilding=False)
    for path in withheld:
        writer.remove_file(path)
    writer.put_entries(TreeEntry(path, WITHHELD, None, skip_reason=why) for path, why in withheld.items())
    writer.finish()
    return Index(index.root, copy)
