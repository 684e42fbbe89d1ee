"""The root that stands for an editor's several folders, which may lie anywhere.

It is a folder in the `.sg/local/` of one of them. Its paths start with a folder's name, as they would in a
parent of clones, so only what touches the disk has to know of it.
"""

import json
import os
from functools import cache

from sg_ide.errors import SgError

MULTI_ROOTS = "workspaces"
FOLDERS_NAME = "folders.json"

_MARK = os.sep.join(("", ".sg", "local", MULTI_ROOTS, ""))


def is_multi_root(root: str) -> bool:
    return _MARK in root


def keeper_of(root: str) -> str:
    """The repository that keeps a multi-root's state, and whose settings it takes. Any other root itself."""
    return root.partition(_MARK)[0]


@cache
def folders_of(root: str) -> dict[str, str]:
    """Each folder by its name. A multi-root is named for its folders, so they never change."""
    if not is_multi_root(root):
        return {}
    try:
        with open(os.path.join(root, FOLDERS_NAME), encoding="ascii") as file:
            return dict(json.load(file))
    except (OSError, ValueError, TypeError) as error:
        raise SgError(f"The list of folders in {root} cannot be read.", "Delete that folder.") from error


def real_place(root: str, path: str) -> tuple[str, str]:
    """The same file as a real root and a path from there."""
    name, _, rest = path.partition("/")
    folder = folders_of(root).get(name)
    return (folder, rest) if folder else (root, path)


def on_disk(root: str, path: str) -> str:
    return os.path.normpath(os.path.join(*real_place(root, path)))


def path_from(root: str, full_path: str) -> str | None:
    """The reverse of `on_disk`, without following links. None for what is not below the root."""
    for name, folder in folders_of(root).items() or [("", root)]:
        if os.path.normcase(os.path.join(full_path, "")).startswith(
            os.path.normcase(os.path.join(folder, ""))
        ):
            inner = full_path[len(os.path.join(folder, "")) :].replace(os.sep, "/")
            return f"{name}/{inner}".strip("/") or None
    return None
