"""Bring the index up to date, in one transaction: readers keep the last good index until it commits."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index import schema
from sg_ide.index.analyze import AnalyzedFile, SkippedFile, analyze_file
from sg_ide.index.background import LOCK_NAME, MAX_RUN_SECONDS
from sg_ide.index.discover import Entry
from sg_ide.index.source import digest_of, read_source
from sg_ide.index.stamps import changed_paths
from sg_ide.index.store import index_version, watched_stamps
from sg_ide.index.survey import MAX_ENTRIES, Survey, TooMuchWorkError
from sg_ide.index.writer import Writer
from sg_ide.locking import FileLock
from sg_ide.repo import local_path, require_project

# Below this, starting workers costs more than it saves.
PARALLEL_FROM_BYTES = 700_000
_CACHE_KIB = 64_000

Progress = Callable[[int, int], None]


class RefreshReport(NamedTuple):
    files: int
    symbols: int
    parsed: int
    removed: int
    skipped: int
    seconds: float


class Allowance(NamedTuple):
    """How much a refresh may take on before it raises `TooMuchWorkError`, having changed nothing."""

    entries: int = MAX_ENTRIES
    parsed_bytes: float = float("inf")


UNLIMITED = Allowance()


def refresh(
    root: str,
    force: bool = False,
    progress: Progress | None = None,
    *,
    changed: list[str] | None = None,
    allowance: Allowance = UNLIMITED,
    wait_seconds: float = MAX_RUN_SECONDS,
) -> RefreshReport:
    """`changed` spares a caller that has already compared stamps a second scan."""
    root = os.path.realpath(root)
    require_project(root)
    path = local_path(root, schema.FILE_NAME, create=True)
    with FileLock(local_path(root, LOCK_NAME), wait_seconds=wait_seconds):
        try:
            return _refresh_database(root, path, force, changed, allowance, progress)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise SgError(f"The index could not be written: {error}") from error
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path + suffix)
        return _refresh_database(root, path, True, None, allowance, progress)


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether a new file would cure it, as it would not a full disk or a lock."""
    primary_code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return primary_code in (
        *(sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT),
    )


def _refresh_database(
    root: str,
    path: str,
    force: bool,
    changed: list[str] | None,
    allowance: Allowance,
    progress: Progress | None,
) -> RefreshReport:
    started = time.monotonic()
    with contextlib.closing(sqlite3.connect(path, isolation_level=None, timeout=1)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        rebuilding = force or db.execute("PRAGMA user_version").fetchone()[0] != index_version()
        if rebuilding:
            survey = Survey(root, None, allowance.entries).whole_tree()
            to_parse = survey.files_to_read()
        else:
            changed = changed_paths(root, watched_stamps(db)) if changed is None else changed
            survey = Survey(root, db, allowance.entries).around(changed)
            to_parse = [entry for entry in survey.files_to_read() if has_new_text(root, db, entry.path)]
        if sum(entry.size for entry in to_parse) > allowance.parsed_bytes:
            raise TooMuchWorkError("Too much has changed to index it now.")
        removed = 0
        if survey.updated or survey.removed:
            db.execute("BEGIN IMMEDIATE")
            removed = _apply(root, Writer(db, root, rebuilding=rebuilding), survey, to_parse, progress)
            db.execute("COMMIT")
        files, symbols, skipped = db.execute(
            "SELECT (SELECT count(*) FROM files), (SELECT count(*) FROM symbols),"
            " (SELECT count(skip_reason) FROM entries)"
        ).fetchone()
    return RefreshReport(files, symbols, len(to_parse), removed, skipped, time.monotonic() - started)


def has_new_text(root: str, db: sqlite3.Connection, path: str) -> bool:
    row = db.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
    text = read_source(root, path) if row else None
    return text is None or digest_of(text) != row[0]


def _apply(
    root: str, writer: Writer, survey: Survey, to_parse: list[Entry], progress: Progress | None
) -> int:
    """Returns the number of files that left the index."""
    readable = {entry.path for entry in survey.files_to_read()}
    removed = sum(map(writer.remove_file, sorted((survey.removed | survey.updated.keys()) - readable)))
    writer.remove_entries(survey.removed)
    writer.put_entries(survey.updated.values())
    for entry in to_parse:
        writer.remove_file(entry.path)
    for done, outcome in enumerate(_analyze(root, to_parse), start=1):
        if isinstance(outcome, SkippedFile):
            writer.put_entries([survey.updated[outcome.path]._replace(skip_reason=outcome.reason)])
        else:
            writer.add_file(outcome)
        if progress and len(to_parse) > 20:
            progress(done, len(to_parse))
    writer.finish()
    return removed


def _analyze(root: str, entries: list[Entry]) -> Iterator[AnalyzedFile | SkippedFile]:
    paths = [entry.path for entry in entries]
    if sum(entry.size for entry in entries) < PARALLEL_FROM_BYTES:
        return (analyze_file(root, path) for path in paths)
    from sg_ide.index.workers import analyze_in_parallel

    return analyze_in_parallel(root, paths)
