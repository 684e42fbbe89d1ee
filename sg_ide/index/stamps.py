"""Tell from `stat` alone whether a file or folder may have changed."""

import os
import time
from collections.abc import Iterable

MISSING = 0
_INT63 = (1 << 63) - 1
_CLOCK_TICK_NS = 16_000_000


def stamp_of(status: os.stat_result) -> int:
    # The change time catches tools that restore the modification time.
    return (status.st_mtime_ns + status.st_ctime_ns + status.st_size) & _INT63


def settled_status(path: str) -> os.stat_result | None:
    """`lstat`, returning only once any later write is sure to get another timestamp."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    age = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)
    if 0 <= age < _CLOCK_TICK_NS:
        time.sleep((_CLOCK_TICK_NS - age) / 1e9)
    return status


def changed_paths(root: str, stamped: Iterable[tuple[str, int]]) -> list[str]:
    """The paths whose stamp on disk differs. Every prompt runs this loop, so it is inlined."""
    prefix = root + os.sep
    lstat = os.lstat
    changed = []
    for path, known in stamped:
        try:
            status = lstat(prefix + path)
        except OSError:
            if known != MISSING:
                changed.append(path)
            continue
        if (status.st_mtime_ns + status.st_ctime_ns + status.st_size) & _INT63 != known:
            changed.append(path)
    return changed
