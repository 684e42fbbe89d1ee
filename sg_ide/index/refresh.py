"""Bring the index up to date, in one transaction: readers keep the last good index until it commits."""

import contextlib
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index import problems, schema
from sg_ide.index.analyze import AnalyzedFile, SkippedFile, analyze_file
from sg_ide.index.deny.rules import DenyRules
from sg_ide.index.discover import TreeEntry
from sg_ide.index.file_rows import parsed_rows
from sg_ide.index.git_facts import lacks_git_facts
from sg_ide.index.git_refresh import refresh_git_facts
from sg_ide.index.joining import Joining, member_warnings
from sg_ide.index.linking.external import listed_graphs, load_graphs
from sg_ide.index.seal import replace_with_sealed, sealed_id
from sg_ide.index.store import has_damage, index_version, stored_deny_rules
from sg_ide.index.tree_diff import MAX_ENTRIES, TooMuchWorkError, TreeDiff, require_time
from sg_ide.index.writer import Writer
from sg_ide.layers import note_packages
from sg_ide.locking import FileLock, LockBusyError
from sg_ide.members import note_members
from sg_ide.ownership import give_tree_to_folder_owner
from sg_ide.repo import (
    LOCAL_DIR,
    committed_local_files,
    local_path,
    require_project,
    set_aside_committed,
)

MAX_RUN_SECONDS = 1800
# Below this, starting workers costs more than it saves.
PARALLEL_FROM_BYTES = 700_000
_CACHE_KIB = 64_000
# Longer than a hook that hands its work over can still hold the lock.
_HANDOVER_SECONDS = 5
_NO_LIMITS = (MAX_ENTRIES, float("inf"))

_TOO_MUCH = "Too much has changed to index it now."
_GIT_FAILED = (
    "Git did not say what it ignores, so only .gitignore files and .git/info/exclude were followed.",
    "See that `git status` works here, and run `sg-ide index`.",
)
_COMMITTED = (
    f"Git tracks files in {LOCAL_DIR}/, so a commit could publish your prompts and your index.",
    f"Run `git rm -r --cached {LOCAL_DIR}`. What came with the clone is in {LOCAL_DIR}/committed/, unused.",
)

Progress = Callable[[int, int], None]


class RefreshReport(NamedTuple):
    files: int
    symbols: int
    parsed: int
    removed: int
    skipped: int
    seconds: float
    members: list[str]


class _Run(NamedTuple):
    """What `refresh` was asked, which holds for the members too."""

    force: bool
    progress: Progress | None
    limits: tuple[int, float]
    wait_seconds: float
    deadline: float
    verify: bool

    @property
    def has_limits(self) -> bool:
        return self.limits != _NO_LIMITS


def refresh(
    root: str,
    force: bool = False,
    progress: Progress | None = None,
    *,
    changed: list[str] | None = None,
    limits: tuple[int, float] = _NO_LIMITS,
    wait_seconds: float = MAX_RUN_SECONDS,
    deadline: float = float("inf"),
    verify: bool = False,
) -> RefreshReport:
    """`changed` spares a caller that has already compared stamps a second scan.

    Past `limits`, in entries to list and bytes to parse, or past `deadline` on `time.monotonic`, it raises
    `TooMuchWorkError` and changes nothing. `verify` first reads the whole file for damage, as every refresh
    does after a failure. A failure is kept for `index_problems`.
    """
    return _refresh(
        os.path.realpath(root), changed, _Run(force, progress, limits, wait_seconds, deadline, verify)
    )


def _refresh(root: str, changed: list[str] | None, run: _Run) -> RefreshReport:
    require_project(root)
    path = local_path(root, schema.FILE_NAME, create=True)

    def update(seal: int) -> RefreshReport:
        with contextlib.closing(_connect(path, seal)) as db:
            return _update(root, db, deny_rules, changed, run)

    with FileLock(local_path(root, problems.LOCK_NAME), wait_seconds=run.wait_seconds):
        problems.note_unfinished(root)
        try:
            deny_rules = stored_deny_rules(root)
            report = _with_sound_file(path, update)
        except Exception as error:
            if not (run.has_limits and isinstance(error, TooMuchWorkError | LockBusyError)):
                problems.note_index_failure(root, error)
                problems.note_finished(root)
            raise
        problems.clear_problems(root)
        return report


def _update(
    root: str, db: sqlite3.Connection, deny_rules: DenyRules, changed: list[str] | None, run: _Run
) -> RefreshReport:
    started, (max_entries, max_bytes) = time.monotonic(), run.limits
    rebuilding = run.force or db.execute("PRAGMA user_version").fetchone()[0] != index_version()
    if not rebuilding and (run.verify or problems.last_failure(root)) and has_damage(db):
        raise sqlite3.DatabaseError("it is damaged")
    diff = TreeDiff(root, None if rebuilding else db, deny_rules, max_entries, run.deadline)
    to_parse = diff.around(changed).files_to_parse()
    if diff.has_asked_git and set_aside_committed(root) and not rebuilding:
        raise sqlite3.DatabaseError("git has written beside it")
    if sum(entry.size for entry in to_parse) > max_bytes:
        raise TooMuchWorkError(_TOO_MUCH)
    # A refresh with limits asks git for none.
    if rebuilding or run.verify or (not run.has_limits and lacks_git_facts(db)):
        diff.due_members = dict.fromkeys(sorted(diff.members))
    joining = Joining(root, diff, deny_rules)
    joining.refresh_members(partial(_refresh_member, run), has_limits=run.has_limits)
    removed, warnings = 0, [_GIT_FAILED] * diff.has_git_failed
    warnings += [_COMMITTED] * bool(committed_local_files(root))
    db.execute("BEGIN IMMEDIATE")
    if diff.updated or diff.removed or diff.due_members or rebuilding:
        writer, outcomes = Writer(db, rebuilding=rebuilding), _analyze(root, to_parse, warnings, run.deadline)
        removed = _apply(root, writer, diff, to_parse, outcomes, run.progress)
        removed += joining.copy(db, writer, run.deadline)
        writer.finish()
    members = schema.stored(db, "members")
    if (graphs := listed_graphs(root, members)) != (schema.stored(db, "graphs") or {}):
        # A graph can take seconds to read, which a caller with limits does not have.
        if run.has_limits:
            raise TooMuchWorkError(_TOO_MUCH)
        load_graphs(db, root, graphs)
    schema.store(db, {**diff.rules_state(), "warnings": warnings + member_warnings(db)})
    db.execute("COMMIT")
    note_members(root, members)
    if not run.has_limits:
        refresh_git_facts(root, db)
    files, symbols, skipped = db.execute(
        "SELECT (SELECT count(*) FROM files), (SELECT count(*) FROM symbols),"
        " (SELECT count(skip_reason) FROM entries)"
    ).fetchone()
    indexed = [member for member in members if member not in schema.stored(db, "member_failures")]
    parsed, seconds = len(to_parse) + joining.parsed, time.monotonic() - started
    return RefreshReport(files, symbols, parsed, removed, skipped, seconds, indexed)


def _refresh_member(run: _Run, folder: str, changed: list[str] | None) -> int:
    try:
        if not run.has_limits:
            note_packages(folder)
        return _refresh(folder, changed, run).parsed
    finally:
        give_tree_to_folder_owner(os.path.join(folder, LOCAL_DIR))


def _with_sound_file(path: str, update: Callable[[int], RefreshReport]) -> RefreshReport:
    try:
        try:
            if seal := sealed_id(path):
                return update(seal)
        except sqlite3.DatabaseError as error:
            if not problems.is_damage(error):
                raise
        return update(replace_with_sealed(path))
    except sqlite3.DatabaseError as error:
        raise SgError(f"The index could not be written: {error}.") from error


def _connect(path: str, seal: int) -> sqlite3.Connection:
    is_new = not os.path.getsize(path)
    db = sqlite3.connect(path, isolation_level=None, timeout=1)
    try:
        if is_new:
            db.execute(f"PRAGMA application_id = {seal}")
        elif db.execute("PRAGMA application_id").fetchone()[0] != seal:
            raise sqlite3.DatabaseError("it was not built here")
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def _apply(
    root: str,
    writer: Writer,
    diff: TreeDiff,
    to_parse: list[TreeEntry],
    outcomes: Iterator[AnalyzedFile | SkippedFile],
    progress: Progress | None,
) -> int:
    """Returns the number of files that left the index."""
    readable = {entry.path for entry in diff.files_to_read()}
    removed = sum(map(writer.remove_file, sorted((diff.removed | diff.updated.keys()) - readable)))
    writer.remove_entries(diff.removed)
    writer.put_entries(diff.updated.values())
    for entry in to_parse:
        writer.remove_file(entry.path)
    for done, outcome in enumerate(outcomes, start=1):
        if isinstance(outcome, SkippedFile):
            writer.put_entries([diff.updated[outcome.path]._replace(skip_reason=outcome.reason)])
        else:
            writer.add_file(parsed_rows(root, outcome))
        if progress and len(to_parse) > 20:
            progress(done, len(to_parse))
    return removed


def _analyze(
    root: str, entries: list[TreeEntry], warnings: list[tuple[str, str]], deadline: float
) -> Iterator[AnalyzedFile | SkippedFile]:
    paths, done = [entry.path for entry in entries], 0
    if sum(entry.size for entry in entries) >= PARALLEL_FROM_BYTES:
        from sg_ide.index.workers import WorkerStartError, analyze_in_parallel

        try:
            for outcome in analyze_in_parallel(root, paths):
                done += 1
                yield outcome
        except WorkerStartError as error:
            warnings.append((error.cause, error.fix))
    for path in paths[done:]:
        outcome = analyze_file(root, path)
        require_time(deadline)
        yield outcome


if __name__ == "__main__":  # As `refresh_in_background` starts it.
    import atexit
    import faulthandler

    faulthandler.dump_traceback_later(MAX_RUN_SECONDS, exit=True)
    if hasattr(os, "nice"):
        os.nice(10)
    atexit.register(give_tree_to_folder_owner, os.path.join(sys.argv[1], LOCAL_DIR))
    # Whoever holds the lock is doing the same work.
    with contextlib.suppress(LockBusyError):
        refresh(sys.argv[1], force="--force" in sys.argv[2:], wait_seconds=_HANDOVER_SECONDS)
