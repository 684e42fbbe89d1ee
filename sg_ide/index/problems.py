"""What keeps the index from being current, kept in small files beside it until a refresh succeeds."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Collection
from typing import TYPE_CHECKING

from sg_ide.errors import SgError
from sg_ide.locking import FileLock, LockBusyError
from sg_ide.open_files import remove_file
from sg_ide.repo import LOCAL_DIR, local_path

if TYPE_CHECKING:
    from sg_ide.index.store import Index

LOCK_NAME = "index.lock"
LOG_NAME = "index.log"
"""What a detached refresh printed, which is nothing unless it failed."""
_UNFINISHED_NAME = "index.unfinished"
_FAILURE_NAME = "index.failure"
_MISREAD_NAME = "index.misread"
_MAX_NOTE_BYTES = 100_000

# What a new file would cure, as it would not a full disk or a lock.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)

# For a folder that cannot be written, where this process is the only one to know.
_unsaved: dict[str, SgError] = {}


def index_problems(root: str, index: "Index | None" = None) -> list[SgError]:
    """Why the index may lack something. It scans nothing, so every prompt can ask."""
    problems = [*filter(None, [last_failure(root)])]
    if not problems and (output := _read(root, LOG_NAME).strip()):
        cause = f"The background refresh failed: {output.splitlines()[-1][:200]}"
        problems.append(SgError(cause, f"{LOCAL_DIR}/{LOG_NAME} has the rest. Run `sg-ide index`."))
    elif not problems and is_unfinished(root):
        cause = "The last refresh did not finish, so changed files are left out."
        fix = "The next prompt starts one in the background; `sg-ide index` does it now."
        is_running = is_being_refreshed(root)
        running = SgError(
            "The index is being refreshed, and changed files are left out until then.", "", "info"
        )
        problems.append(running if is_running else SgError(cause, fix, "warning"))
    if index:
        problems += index.deny_rules.problems()
        problems += [SgError(cause, fix, "warning") for cause, fix in index.stored("warnings") or ()]
        problems += graph_problems(index)
    return problems


def graph_problems(index: "Index") -> list[SgError]:
    return [SgError(cause, fix, "warning") for cause, fix in (index.stored("graph_errors") or {}).values()]


def is_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return isinstance(error, sqlite3.DatabaseError) and code in _DAMAGE


def note_index_failure(root: str, error: BaseException) -> None:
    """The next refresh also checks the whole file for damage."""
    known = error if isinstance(error, SgError) else SgError(f"{type(error).__name__}: {error}.")
    cause = f"The index is not up to date. {known.cause}"
    fix = known.fix or "Once that is put right, the next prompt or `sg-ide index` brings it up to date."
    if not _write(root, _FAILURE_NAME, json.dumps([cause, fix])):
        _unsaved[root] = SgError(cause, fix)


def last_failure(root: str) -> SgError | None:
    if text := _read(root, _FAILURE_NAME):
        with contextlib.suppress(ValueError, TypeError, RecursionError):
            cause, fix = json.loads(text)
            return SgError(str(cause), str(fix))
    return _unsaved.get(root)


def note_misread(root: str, paths: Collection[str]) -> None:
    """Files whose text differs from the index. A stamp can miss that, above all on Windows."""
    _write(root, _MISREAD_NAME, "\n".join(sorted({*misread_paths(root), *paths})))


def misread_paths(root: str) -> list[str]:
    return _read(root, _MISREAD_NAME).splitlines()


def note_unfinished(root: str) -> None:
    """Set before the work, since a process that is killed leaves no other trace."""
    _write(root, _UNFINISHED_NAME, "")


def note_finished(root: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(local_path(root, _UNFINISHED_NAME))


def is_unfinished(root: str) -> bool:
    return os.path.lexists(f"{root}/{LOCAL_DIR}/{_UNFINISHED_NAME}")


def clear_problems(root: str) -> None:
    _unsaved.pop(root, None)
    for name in (_FAILURE_NAME, _MISREAD_NAME, _UNFINISHED_NAME):
        remove_file(local_path(root, name))
    if _read(root, LOG_NAME):
        _write(root, LOG_NAME, "")


def is_being_refreshed(root: str) -> bool:
    lock = local_path(root, LOCK_NAME)
    if not os.access(lock, os.W_OK):
        return False
    try:
        with FileLock(lock, wait_seconds=0):
            return False
    except LockBusyError:
        return True


def _read(root: str, name: str) -> str:
    if not os.path.isfile(f"{root}/{LOCAL_DIR}/{name}"):
        return ""
    try:
        with open(local_path(root, name), encoding="utf-8", errors="replace") as file:
            return file.read(_MAX_NOTE_BYTES)
    except (FileNotFoundError, PermissionError):
        return ""


def _write(root: str, name: str, text: str) -> bool:
    try:
        with open(local_path(root, name, create=True), "w", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except (OSError, SgError):
        return False
    return True
