"""A lock between processes that the system releases when its holder dies."""

import os
import sys
import time

from sg_ide.errors import SgError

POLL_SECONDS = 0.02


class LockBusyError(SgError):
    """Another process held the lock for longer than the caller would wait."""


class FileLock:
    def __init__(self, path: str | os.PathLike[str], *, wait_seconds: float) -> None:
        self._path = path
        self._wait_seconds = wait_seconds

    def __enter__(self) -> None:
        self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        deadline = time.monotonic() + self._wait_seconds
        while not _try_lock(self._descriptor):
            if time.monotonic() >= deadline:
                os.close(self._descriptor)
                raise LockBusyError(f"Another sg-ide run holds {self._path}.", "Try again when it has ended.")
            time.sleep(POLL_SECONDS)

    def __exit__(self, *exception: object) -> None:
        try:
            if sys.platform == "win32":
                import msvcrt

                # Windows takes its time to release the lock of a file that is merely closed.
                msvcrt.locking(self._descriptor, msvcrt.LK_UNLCK, 1)
        finally:
            os.close(self._descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
