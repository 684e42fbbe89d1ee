"""Questions about the whole log, and its retention."""

import contextlib
import os
import time

from sg_ide.atomic import write_atomically
from sg_ide.config import read_config, setting
from sg_ide.errors import SgError
from sg_ide.memory.log import (
    DAY_SECONDS,
    LOG_FOLDER,
    PRUNED_MARKER,
    Conversation,
    LogEntry,
    decode_entry,
    encode_entries,
    lock_log,
    log_file,
    read_entries,
)
from sg_ide.repo import local_path

DEFAULT_RETENTION_DAYS = 30
LOCK_WAIT_SECONDS = 5.0
MAX_LINE_BYTES = 1_000_000
SEARCHED_EVENTS = ("prompt", "edit", "decision")


def retention_days(root: str) -> int:
    days: int = setting(read_config(root), "log", "retention_days", DEFAULT_RETENTION_DAYS)
    return days if days > 0 else DEFAULT_RETENTION_DAYS


def all_entries(root: str) -> list[LogEntry]:
    """Every conversation's entries within the retention, oldest first."""
    try:
        days = retention_days(root)
    except SgError:
        # The log is how one finds out what a broken config did to a prompt.
        days = DEFAULT_RETENTION_DAYS
    oldest = time.time() - days * DAY_SECONDS
    entries = (entry for name in _log_names(root) for entry in read_entries(log_file(root, name)))
    return sorted((entry for entry in entries if entry.time >= oldest), key=lambda entry: entry.time)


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


def clear_log(root: str, conversation: str = "") -> int:
    """Delete the log, or the conversations whose id starts so, and count the entries that went."""
    prefix = Conversation(root, conversation).name.rpartition("-")[0]
    count = 0
    for name in _log_names(root):
        if name.startswith(prefix):
            with lock_log(root, name, LOCK_WAIT_SECONDS):
                count += len(read_entries(log_file(root, name)))
                _delete(root, name, ".jsonl", ".last")
            _delete(root, name, ".lock")
    return count


def prune_log(root: str, deadline: float) -> None:
    """Delete what is past the retention. What `deadline`, on `time.monotonic`, cuts short stays due."""
    names = _log_names(root)
    # A new repository's first prompt need not read the config to know that nothing is old.
    old = [name for name in names if _first_time(root, name) < time.time() - DAY_SECONDS]
    for name in old:
        if time.monotonic() > deadline:
            return
        _prune(root, name, time.time() - retention_days(root) * DAY_SECONDS)
    marker = log_file(root, PRUNED_MARKER, "")
    with open(marker, "wb"):
        os.utime(marker)


def _first_time(root: str, name: str) -> float:
    """Entries are in order of time, so the first says whether any is old."""
    with open(log_file(root, name), "rb") as file:
        first = decode_entry(file.readline(1) and file.readline(MAX_LINE_BYTES))
    return first.time if first else 0.0


def _prune(root: str, name: str, oldest: float) -> None:
    if _first_time(root, name) >= oldest:
        return
    path = log_file(root, name)
    with lock_log(root, name, 0):
        kept = [entry for entry in read_entries(path) if entry.time >= oldest]
        if kept:
            write_atomically(path, encode_entries(kept))
            return
        _delete(root, name, ".jsonl", ".last")
    _delete(root, name, ".lock")


def _log_names(root: str) -> list[str]:
    folder = local_path(root, LOG_FOLDER)
    if not os.path.isdir(folder):
        return []
    with os.scandir(folder) as listing:
        names = [item.name for item in listing if item.is_file(follow_symlinks=False)]
    return [name.removesuffix(".jsonl") for name in names if name.endswith(".jsonl")]


def _delete(root: str, name: str, *suffixes: str) -> None:
    for suffix in suffixes:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(os.path.join(local_path(root, LOG_FOLDER), name + suffix))
