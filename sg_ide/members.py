"""The repositories that a root holds: submodules, clones, or the folders of a multi-root.

A member is named by its path from the root, and the root's own files belong to the member "".
"""

import contextlib
import os
from collections.abc import Collection, Iterable

from sg_ide.errors import SgError
from sg_ide.multi_root import folders_of, is_multi_root, on_disk
from sg_ide.repo import LOCAL_DIR, noted_paths

MAX_MEMBERS = 50
MEMBERS_NAME = "members"


def members_of(root: str) -> list[str]:
    """Those that the index found last, and theirs. It starts no program and opens no index."""
    if is_multi_root(root):
        found = ((name, members_of(folder)) for name, folder in folders_of(root).items())
        return [below(name, inner) for name, inside in found for inner in ("", *inside)]
    if not os.path.isfile(f"{root}/{LOCAL_DIR}/{MEMBERS_NAME}"):
        return []
    return [path for path in noted_paths(root, MEMBERS_NAME) if _is_checkout(root, path)]


def holder_of(members: Iterable[str], path: str) -> str:
    """The innermost member that is, or holds, `path`."""
    return max((member for member in members if f"{path}/".startswith(f"{member}/")), key=len, default="")


def outermost(members: Collection[str]) -> list[str]:
    return [member for member in members if not holder_of(members, member.rpartition("/")[0])]


def below(member: str, path: str) -> str:
    """A member's own path as one from the root."""
    return f"{member}/{path}" if member and path else member or path


def within(member: str, path: str) -> str:
    """The reverse of `below`."""
    return path[len(member) + 1 :] if member else path


def in_member(root: str, path: str) -> tuple[str, str]:
    """The root of the member that holds `path`, and the path from there."""
    member = holder_of(members_of(root), path)
    return on_disk(root, member), within(member, path)


def repositories_in(root: str) -> dict[str, str]:
    """The folder of each member, and first that of the root itself if it is a real one."""
    own = [] if is_multi_root(root) else [""]
    return {member: on_disk(root, member) for member in (*own, *members_of(root))}


def git_folder(checkout: str) -> str:
    """In a submodule or a linked worktree, `.git` is a file that names it."""
    folder = os.path.join(checkout, ".git")
    if os.path.isfile(folder):
        with contextlib.suppress(OSError), open(folder, "rb") as file:
            return os.path.join(checkout, os.fsdecode(file.readline(4_000)).removeprefix("gitdir:").strip())
    return folder


def _is_checkout(root: str, path: str) -> bool:
    """The note says only where to look."""
    with contextlib.suppress(SgError, ValueError):
        folder = on_disk(root, path)
        is_direct = folder.startswith(root + os.sep) and os.path.realpath(folder) == folder
        return is_direct and os.path.exists(os.path.join(folder, ".git"))
    return False
