"""What the index holds, without changing it."""

import contextlib
import os
import sqlite3
from typing import NamedTuple

from sg_ide.index import schema
from sg_ide.index.analyze import SkippedFile
from sg_ide.index.store import Index, open_index
from sg_ide.index.tree_diff import TreeDiff
from sg_ide.repo import local_path


class IndexStatus(NamedTuple):
    state: str
    """`missing`, `unreadable` (damaged, another version, or still being built), `stale` or `current`."""
    files: int
    symbols: int
    languages: dict[str, int]
    stale: list[str]
    """Files added, changed or removed since they were indexed."""
    skipped: list[SkippedFile]


def index_status(root: str) -> IndexStatus:
    index = open_index(root)
    if index is not None:
        with index, contextlib.suppress(sqlite3.DatabaseError):
            return _status_of(index)
    exists = os.path.exists(local_path(root, schema.FILE_NAME))
    return IndexStatus("unreadable" if exists else "missing", 0, 0, {}, [], [])


def is_damaged(root: str) -> bool:
    """`index_status` reads only a few tables, and so misses damage in the others."""
    index = open_index(root)
    if index is None:
        return True
    with index:
        try:
            verdicts = [verdict for (verdict,) in index.db.execute("PRAGMA quick_check")]
        except sqlite3.DatabaseError:
            return True
    # SQLite 3.44 cannot check a full-text table without write access, and says so.
    return any(verdict != "ok" and "readonly" not in verdict for verdict in verdicts)


def _status_of(index: Index) -> IndexStatus:
    db = index.db
    diff = TreeDiff(index.root, db).around()
    stale = [*(entry.path for entry in diff.files_to_parse()), *filter(index.has_file, diff.removed)]
    languages = dict(db.execute("SELECT language, count(*) FROM files GROUP BY 1 ORDER BY 2 DESC, 1"))
    skipped = db.execute("SELECT path, skip_reason FROM entries WHERE skip_reason IS NOT NULL ORDER BY path")
    return IndexStatus(
        state="stale" if stale else "current",
        files=sum(languages.values()),
        symbols=db.execute("SELECT count(*) FROM symbols").fetchone()[0],
        languages=languages,
        stale=sorted(stale),
        skipped=[SkippedFile(*row) for row in skipped],
    )
