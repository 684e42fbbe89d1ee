"""Bring the index up to date, in one transaction: readers keep the last good index until it commits."""

import contextlib
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index import schema
from sg_ide.index.analyze import AnalyzedFile, SkippedFile, analyze_file
from sg_ide.index.background import LOCK_NAME
from sg_ide.index.discover import TreeEntry
from sg_ide.index.store import index_version
from sg_ide.index.tree_diff import MAX_ENTRIES, TooMuchWorkError, TreeDiff
from sg_ide.index.writer import Writer
from sg_ide.locking import FileLock
from sg_ide.repo import local_path, require_project

MAX_RUN_SECONDS = 1800
# Below this, starting workers costs more than it saves.
PARALLEL_FROM_BYTES = 700_000
_CACHE_KIB = 64_000
# What a new file would cure, as it would not a full disk or a lock.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)

Progress = Callable[[int, int], None]


class RefreshReport(NamedTuple):
    files: int
    symbols: int
    parsed: int
    removed: int
    skipped: int
    seconds: float


def refresh(
    root: str,
    force: bool = False,
    progress: Progress | None = None,
    *,
    changed: list[str] | None = None,
    limits: tuple[int, float] = (MAX_ENTRIES, float("inf")),
    wait_seconds: float = MAX_RUN_SECONDS,
) -> RefreshReport:
    """`changed` spares a caller that has already compared stamps a second scan.

    Past `limits`, in entries to list and bytes to parse, it raises `TooMuchWorkError` and changes nothing.
    """
    root = os.path.realpath(root)
    require_project(root)
    max_entries, max_bytes = limits
    path = local_path(root, schema.FILE_NAME, create=True)

    def update_database() -> RefreshReport:
        started = time.monotonic()
        with contextlib.closing(sqlite3.connect(path, isolation_level=None, timeout=1)) as db:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            rebuilding = force or db.execute("PRAGMA user_version").fetchone()[0] != index_version()
            diff = TreeDiff(root, None if rebuilding else db, max_entries)
            to_parse = diff.around(changed).files_to_parse()
            if sum(entry.size for entry in to_parse) > max_bytes:
                raise TooMuchWorkError("Too much has changed to index it now.")
            removed = 0
            if diff.updated or diff.removed:
                db.execute("BEGIN IMMEDIATE")
                removed = _apply(root, Writer(db, root, rebuilding=rebuilding), diff, to_parse, progress)
                db.execute("COMMIT")
            files, symbols, skipped = db.execute(
                "SELECT (SELECT count(*) FROM files), (SELECT count(*) FROM symbols),"
                " (SELECT count(skip_reason) FROM entries)"
            ).fetchone()
        return RefreshReport(files, symbols, len(to_parse), removed, skipped, time.monotonic() - started)

    with FileLock(local_path(root, LOCK_NAME), wait_seconds=wait_seconds):
        try:
            return update_database()
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF not in _DAMAGE:
                raise SgError(f"The index could not be written: {error}") from error
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path + suffix)
        return update_database()


def _apply(
    root: str, writer: Writer, diff: TreeDiff, to_parse: list[TreeEntry], progress: Progress | None
) -> int:
    """Returns the number of files that left the index."""
    readable = {entry.path for entry in diff.files_to_read()}
    removed = sum(map(writer.remove_file, sorted((diff.removed | diff.updated.keys()) - readable)))
    writer.remove_entries(diff.removed)
    writer.put_entries(diff.updated.values())
    for entry in to_parse:
        writer.remove_file(entry.path)
    for done, outcome in enumerate(_analyze(root, to_parse), start=1):
        if isinstance(outcome, SkippedFile):
            writer.put_entries([diff.updated[outcome.path]._replace(skip_reason=outcome.reason)])
        else:
            writer.add_file(outcome)
        if progress and len(to_parse) > 20:
            progress(done, len(to_parse))
    writer.finish()
    return removed


def _analyze(root: str, entries: list[TreeEntry]) -> Iterator[AnalyzedFile | SkippedFile]:
    paths = [entry.path for entry in entries]
    if sum(entry.size for entry in entries) < PARALLEL_FROM_BYTES:
        return (analyze_file(root, path) for path in paths)
    from sg_ide.index.workers import analyze_in_parallel

    return analyze_in_parallel(root, paths)


if __name__ == "__main__":  # As `refresh_in_background` starts it.
    import faulthandler

    faulthandler.dump_traceback_later(MAX_RUN_SECONDS, exit=True)
    if hasattr(os, "nice"):
        os.nice(10)
    refresh(sys.argv[1], force="--force" in sys.argv[2:], wait_seconds=1)
