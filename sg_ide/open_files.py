"""Windows neither deletes nor replaces a file that a process has open, so these wait for it to close."""

import contextlib
import os
import sys
import time
from collections.abc import Callable

# Our own readers and virus scanners let go within this time.
WAIT_SECONDS = 2.0 if sys.platform == "win32" else 0.0
_POLL_SECONDS = 0.02


def remove_file(path: str | os.PathLike[str]) -> None:
    """A file that is missing is no error."""
    with contextlib.suppress(FileNotFoundError):
        _once_closed(lambda: os.unlink(path))


def replace_file(source: str, target: str) -> None:
    _once_closed(lambda: os.replace(source, target))


def _once_closed(change: Callable[[], None]) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return change()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
        time.sleep(_POLL_SECONDS)
