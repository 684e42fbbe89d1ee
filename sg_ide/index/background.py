"""One detached refresh, for work that a prompt must not wait for."""

import os
import sys
import time

from sg_ide.index.problems import LOCK_NAME, LOG_NAME
from sg_ide.locking import FileLock, LockBusyError
from sg_ide.repo import local_path

_STARTED_NAME = "index.started"
_MAX_LOG_BYTES = 50_000


def module_command(module: str, *arguments: str) -> list[str]:
    # -P keeps the working directory, which may be an untrusted clone, off the import path.
    return [sys.executable, "-P", "-m", module, *arguments]


def refresh_in_background(
    root: str, *, force: bool = False, pause_seconds: float = 2.0, takes_over: bool = False
) -> None:
    """Start a refresh, unless one is running or one was started less than `pause_seconds` ago.

    With `takes_over`, the one that is running is this process's own, and will not finish.
    """
    started = local_path(root, _STARTED_NAME, create=True)
    try:
        with FileLock(local_path(root, LOCK_NAME), wait_seconds=0):
            if os.path.exists(started) and 0 <= time.time() - os.path.getmtime(started) < pause_seconds:
                return
            with open(started, "wb"):
                os.utime(started)
    except LockBusyError:
        if not takes_over:
            return

    with open(local_path(root, LOG_NAME), "ab") as log:
        # The last failure stays on record until a refresh succeeds.
        if log.tell() > _MAX_LOG_BYTES:
            log.truncate(0)
        start_detached(
            module_command("sg_ide.index.refresh", root, *(["--force"] if force else [])), log.fileno()
        )


def start_detached(command: list[str], log: int | None = None) -> None:
    """`log` is the descriptor of a file for its output."""
    import subprocess

    subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL if log is None else log,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        # A hidden console of its own. With none at all, Windows would open a window for its children.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
