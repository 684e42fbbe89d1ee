"""Questions about the whole log, and its retention."""

import contextlib
import os
import time

from sg_ide.atomic import write_atomically
from sg_ide.config import read_config, setting
from sg_ide.errors import SgError
from sg_ide.locking import LockBusyError
from sg_ide.memory.log import (
    DAY_SECONDS,
    MAX_FILE_BYTES,
    PRUNED_MARKER,
    Conversation,
    LogEntry,
    decode_entry,
    lock_log,
    log_file,
    log_folder,
    read_entries,
)
from sg_ide.multi_root import keeper_of

DEFAULT_RETENTION_DAYS = 30
LOCK_WAIT_SECONDS = 5.0
MAX_LINE_BYTES = 1_000_000
PRUNING_BOOKMARK = "pruning"
PRUNING_SECONDS = 0.05
SEARCHED_EVENTS = ("prompt", "edit", "decision")


def retention_days(root: str) -> int:
    days: int = setting(read_config(keeper_of(root)), "log", "retention_days", DEFAULT_RETENTION_DAYS)
    return days if days > 0 else DEFAULT_RETENTION_DAYS


def all_entries(root: str) -> list[LogEntry]:
    """Every conversation's entries within the retention, oldest first."""
    try:
        days = retention_days(root)
    except SgError:
        # The log is how one finds out what a broken config did to a prompt.
        days = DEFAULT_RETENTION_DAYS
    oldest = time.time() - days * DAY_SECONDS
    entries = [entry for name in _log_names(root) for entry in read_entries(log_file(root, name))]
    now = time.time()
    # An entry from the future was written before the clock was set back.
    return sorted((entry for entry in entries if entry.time >= oldest), key=lambda e: (e.time <= now, e.time))


def last_calls(root: str) -> dict[str, float]:
    """When each host last called the hook, in seconds since the epoch."""
    entries = (entry for name in _log_names(root) for entry in read_entries(log_file(root, name)))
    return {entry.host: entry.time for entry in sorted(entries, key=lambda e: e.time) if entry.host}


def search_log(root: str, query: str = "", limit: int = 20, conversation: str = "") -> list[LogEntry]:
    """Prompts, edits and decisions: the best matches, or the newest first for an empty query."""
    from sg_ide.index.matching import best_matches
    from sg_ide.memory.decisions import list_decisions

    entries = [
        entry
        for entry in reversed(all_entries(root))
        if entry.event in SEARCHED_EVENTS and entry.conversation.startswith(conversation)
    ]
    if not query.strip():
        return entries[:limit]
    if not conversation:
        # Teammates' decisions, and those older than the log, are only in the tracked file.
        logged = {entry.text for entry in entries if entry.event == "decision"}
        others = [decision for decision in list_decisions(root) if decision.text not in logged]
        entries += [LogEntry("decision", 0.0, text=decision.dated_text) for decision in reversed(others)]
    texts = [" ".join((entry.text, *entry.files)) for entry in entries]
    return [entries[at] for at in best_matches(query, texts, limit)]


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def clear_log(root: str, conversation: str | None = None) -> int:
    """Delete the log, or the one conversation whose id is or starts so, and count the entries that went."""
    count = 0
    for name in _log_names(root) if conversation is None else _names_of(root, conversation):
        with lock_log(root, name, LOCK_WAIT_SECONDS):
            count += sum(entry.event != "observed" for entry in read_entries(log_file(root, name)))
            _delete(root, name, ".jsonl", ".last")
        _delete(root, name, ".lock")
    return count


def prune_log(root: str, deadline: float) -> None:
    """Delete what is past the retention, for a moment and not past `deadline` on `time.monotonic`.

    What is left stays due, and the next call goes on from there.
    """
    folder, bookmark = log_folder(root), log_file(root, PRUNING_BOOKMARK, "")
    done = ""
    if os.path.isfile(bookmark):
        with open(bookmark, "rb") as file:
            done = os.fsdecode(file.read(MAX_LINE_BYTES))
    names = sorted(name for name in _log_names(root) if name > done)
    deadline, oldest = min(deadline, time.monotonic() + PRUNING_SECONDS), None
    for name in names:
        if time.monotonic() > deadline:
            write_atomically(bookmark, os.fsencode(done))
            return
        # A conversation that is in use, or has just gone, waits for the next round.
        with contextlib.suppress(LockBusyError, FileNotFoundError):
            first = _first_time(os.path.join(folder, f"{name}.jsonl"))
            # A new repository's first prompt need not read the config to know that nothing is old.
            if first < time.time() - DAY_SECONDS:
                oldest = oldest or time.time() - retention_days(root) * DAY_SECONDS
                if first < oldest:
                    _prune(root, name, oldest)
        done = name
    _delete(root, PRUNING_BOOKMARK, "")
    marker = log_file(root, PRUNED_MARKER, "")
    with open(marker, "wb"):
        os.utime(marker)


def _names_of(root: str, conversation: str) -> list[str]:
    """A file's name keeps only some characters of its conversation's id, so its entries decide."""
    if not conversation.strip():
        raise SgError("The conversation's id is empty.", "Leave out --conversation to delete the whole log.")
    exact, names = Conversation(root, conversation).name, _log_names(root)
    if exact in names:
        return [exact]
    found = {
        entry.conversation: name
        for name in names
        if name.startswith(exact.rpartition("-")[0])
        for entry in read_entries(log_file(root, name))
        if entry.conversation.startswith(conversation)
    }
    if len(found) > 1:
        some = ", ".join(sorted(found)[:10])
        raise SgError(f"{len(found):,} conversations' ids start with {conversation!r}.", f"Name one: {some}")
    return list(found.values())


def _first_time(path: str) -> float:
    """Entries are in order of time, so the first says whether any is old."""
    with open(path, "rb") as file:
        first = decode_entry(file.readline(1) and file.readline(MAX_LINE_BYTES))
    return first.time if first else 0.0


def _prune(root: str, name: str, oldest: float) -> None:
    path = log_file(root, name)
    with lock_log(root, name, 0):
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - MAX_FILE_BYTES))
            # Only the old entries are decoded: the rest of a long conversation is copied.
            first = next(
                (line for line in file if (entry := decode_entry(line)) and entry.time >= oldest), b""
            )
            kept = first + file.read()
        if kept:
            write_atomically(path, b"\n" + kept)
            return
        _delete(root, name, ".jsonl", ".last")
    _delete(root, name, ".lock")


def _log_names(root: str) -> list[str]:
    folder = log_folder(root)
    if not os.path.isdir(folder):
        return []
    with os.scandir(folder) as listing:
        names = [item.name for item in listing if item.is_file(follow_symlinks=False)]
    return [name.removesuffix(".jsonl") for name in names if name.endswith(".jsonl")]


def _delete(root: str, name: str, *suffixes: str) -> None:
    for suffix in suffixes:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(os.path.join(log_folder(root), name + suffix))
