"""The lock that keeps two runs apart. It leaves nothing behind, so a failed run has changed nothing."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from sg_ide.locking import FileLock
from sg_ide.open_files import remove_file
from sg_ide.ownership import give_to_folder_owner, make_folders
from sg_ide.repo import LOCAL_OWN_FILES, local_path
from sg_ide.wiring.rollback import missing_folders, remove_if_empty

LOCK_NAME = "wire.lock"
WAIT_SECONDS = 60


@contextlib.contextmanager
def held(path: Path) -> Iterator[str]:
    """Hold the lock at `path`, and yield its seal: a name for this very file that cannot be foreseen."""
    new_folders = missing_folders(path.parent)
    while True:
        with contextlib.ExitStack() as afterwards, contextlib.ExitStack() as stack:
            try:
                make_folders(path.parent)
                os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o666))
                give_to_folder_owner(path)
                seal = _seal(path)
                stack.enter_context(FileLock(path, wait_seconds=WAIT_SECONDS))
                # The holder before us may have deleted the file that we waited on.
                if _seal(path) != seal:
                    continue
            except FileNotFoundError:
                continue
            # Windows deletes no open file: neither ours, nor one that the next run already holds.
            (afterwards if sys.platform == "win32" else stack).callback(_clear, path, new_folders)
            yield seal
            return


@contextlib.contextmanager
def repository_state(root: Path) -> Iterator[None]:
    """Provide `.sg/local/`, and take it away again if it is new and nothing was put in `.sg/`."""
    folder = Path(local_path(str(root), LOCK_NAME)).parent
    is_new = not folder.parent.exists()
    local_path(str(root), LOCK_NAME, create=True)
    try:
        yield
    finally:
        # A `.sg/` folder tells a user-scope hook that it is welcome here.
        if is_new and sorted(path.name for path in folder.parent.rglob("*")) == [*LOCAL_OWN_FILES, "local"]:
            for name in LOCAL_OWN_FILES:
                remove_file(folder / name)
            remove_if_empty(folder)
            remove_if_empty(folder.parent)


def _seal(path: Path) -> str:
    status = path.stat()
    return f"{path}:{status.st_ino}:{status.st_ctime_ns}"


def _clear(path: Path, new_folders: list[Path]) -> None:
    # A rollback log that could not be rolled back needs its seal.
    if not path.with_suffix(".journal").exists():
        with contextlib.suppress(PermissionError, FileNotFoundError):
            path.unlink()
    for folder in (path.parent, *new_folders):
        remove_if_empty(folder)
