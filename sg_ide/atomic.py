"""Replace a file so that a reader, or a crash, sees the old content or the new and nothing between."""

import errno
import os
import stat
import sys

from sg_ide.open_files import remove_file, replace_file
from sg_ide.spelling import real_path


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write through links, keeping owner, mode and attributes. Callers decide whether to follow a link.

    A file that a new one cannot stand in for is overwritten in place, which is not atomic: one that has a
    second name, that is mounted by itself, whose owner we could not keep, or that a program on
    Windows keeps open.
    """
    target = real_path(path)
    staged = staging_path(target)
    remove_file(staged)
    try:
        with open(staged, "xb") as file:
            can_stand_in = _make_alike(staged, target)
            if can_stand_in:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        if not (can_stand_in and _replace(staged, target)):
            _overwrite(target, content)
    finally:
        remove_file(staged)


def staging_path(target: str) -> str:
    """One fixed name, so the next write clears what a killed one left. Writers hold a `FileLock`."""
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name}.sg-ide-tmp")


def _make_alike(staged: str, target: str) -> bool:
    try:
        old, new = os.stat(target), os.stat(staged)
    except FileNotFoundError:
        # The hook loads this module, and seldom creates a file.
        from sg_ide.ownership import give_to_folder_owner

        give_to_folder_owner(staged)
        return True
    if sys.platform == "win32":
        # Its only mode is read-only, and such a file could not be deleted again.
        return old.st_nlink <= 1
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(staged, old.st_uid, old.st_gid)
        if sys.platform == "linux":
            # Access control lists are among these.
            for name in os.listxattr(target):
                os.setxattr(staged, name, os.getxattr(target, name))
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            return False
    os.chmod(staged, stat.S_IMODE(old.st_mode))
    return old.st_nlink <= 1


def _replace(staged: str, target: str) -> bool:
    try:
        replace_file(staged, target)
    except OSError as error:
        if error.errno != (errno.EACCES if sys.platform == "win32" else errno.EBUSY):
            raise
        return False
    return True


def _overwrite(target: str, content: bytes) -> None:
    """The file grows first, so that a full disk is met before any old byte is gone."""
    size = os.path.getsize(target)
    try:
        with open(target, "ab") as file:
            file.write(content[size:])
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        os.truncate(target, size)
        raise
    with open(target, "r+b") as file:
        file.write(content[:size])
        file.truncate(len(content))
        os.fsync(file.fileno())
