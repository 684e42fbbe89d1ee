"""Scan for changes on another core while the hook classifies and searches.

A process, because a thread would have to win the interpreter's lock back after every `stat`.
"""

import contextlib
import json
import os
import sys

from sg_ide.index.schema import FILE_NAME
from sg_ide.repo import LOCAL_DIR

# A smaller index is scanned in less time than a fork takes.
MIN_INDEX_BYTES = 4_000_000

_pipes: dict[str, int] = {}


def start_scan(root: str) -> None:
    """For a process that answers one prompt and exits.

    Only on Linux. The thread that read the input may still run, and the system libraries of macOS, SQLite
    among them, can crash in a child that was forked beside a thread.
    """
    with contextlib.suppress(OSError):
        if sys.platform == "linux" and os.path.getsize(f"{root}/{LOCAL_DIR}/{FILE_NAME}") >= MIN_INDEX_BYTES:
            reader, writer = os.pipe()
            if os.fork() == 0:
                _scan_and_exit(root, reader, writer)
            os.close(writer)
            _pipes[root] = reader


def is_scanning(root: str) -> bool:
    return root in _pipes


def scan_result(root: str) -> tuple[list[str], bool] | None:
    """What `scan` found, once. None if no scan was started, or it failed."""
    if root not in _pipes:
        return None
    with open(_pipes.pop(root), "rb") as pipe, contextlib.suppress(ValueError):
        changed, is_partial = json.load(pipe)
        return changed, is_partial
    return None


def _scan_and_exit(root: str, reader: int, writer: int) -> None:
    try:
        # The host reads until every copy of our output is closed.
        os.closerange(0, 3)
        os.close(reader)
        from sg_ide.index.scan import scan
        from sg_ide.index.store import open_index

        if index := open_index(root):
            with open(writer, "w", encoding="ascii") as pipe:
                json.dump(scan(index), pipe)
    finally:
        os._exit(0)
