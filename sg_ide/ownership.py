"""What root creates in a user's folder, under sudo or in a container, belongs to that user."""

import os
import sys


def make_folders(path: str | os.PathLike[str]) -> None:
    missing, folder = [], os.path.abspath(path)
    while not os.path.exists(folder) and folder not in missing:
        missing.append(folder)
        folder = os.path.dirname(folder)
    os.makedirs(path, exist_ok=True)
    for folder in reversed(missing):
        give_to_folder_owner(folder)


def give_to_folder_owner(path: str | os.PathLike[str]) -> None:
    """`path` is something that we created. A link is never followed."""
    if sys.platform == "win32" or os.geteuid():
        return
    try:
        folder, status = os.stat(os.path.dirname(os.path.abspath(path))), os.lstat(path)
        # A second name could be that of a file of root's own.
        if folder.st_uid and not status.st_uid and (status.st_nlink == 1 or os.path.isdir(path)):
            os.lchown(path, folder.st_uid, folder.st_gid)
    except (FileNotFoundError, PermissionError):
        # It was temporary, or the file system decides on owners by itself.
        return


def give_tree_to_folder_owner(top: str) -> None:
    """For a folder that holds only files of ours, some of which libraries create."""
    if sys.platform == "win32" or os.geteuid() or not os.path.isdir(top):
        return
    if os.stat(top).st_uid and os.path.realpath(top) == top:
        for folder, folders, files in os.walk(top):
            for name in (*folders, *files):
                give_to_folder_owner(os.path.join(folder, name))
