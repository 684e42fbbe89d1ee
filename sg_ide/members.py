"""The repositories that a root holds: submodules, clones, or the folders of a multi-root.

A member is named by its path from the root, and the root's own files belong to the member "".
"""

import contextlib
import os
from collections.abc import Collection, Iterable

from sg_ide.multi_root import folders_of, is_multi_root, on_disk
from sg_ide.repo import LOCAL_DIR, MAX_DOCUMENT_BYTES, note_paths, noted_paths

MAX_MEMBERS = 50
_MEMBERS_NAME = "members"
# In that note, before a repository that the index has seen and left out. No path starts with it.
_PASSED_OVER = "/"


def members_of(root: str) -> list[str]:
    """Those that the index found last, and those that have plainly come since. It starts no program."""
    if is_multi_root(root):
        found = ((name, members_of(folder)) for name, folder in folders_of(root).items())
        return [below(name, inner) for name, inside in found for inner in ("", *inside)]
    noted = noted_paths(root, _MEMBERS_NAME) if os.path.isfile(f"{root}/{LOCAL_DIR}/{_MEMBERS_NAME}") else []
    members = [path for path in noted if path[0] != _PASSED_OVER and _is_checkout(root, path)]
    for path in _likely_members(root, noted):
        members += [below(path, inner) for inner in ("", *members_of(on_disk(root, path)))]
    return members


def note_members(root: str, members: list[str]) -> None:
    if not is_multi_root(root):
        others = [_PASSED_OVER + path for path in _likely_members(root, members)]
        note_paths(root, _MEMBERS_NAME, members + others)


def _likely_members(root: str, known: Collection[str]) -> list[str]:
    """Submodules, or the clones directly in a plain folder. Their checks hold before any index is built."""
    paths = []
    # What cannot be listed is left to the index, which says why.
    with contextlib.suppress(OSError):
        if not os.path.exists(f"{root}/.git"):
            paths = [name for name in os.listdir(root) if name[0] != "."]
        elif os.path.isfile(f"{root}/.gitmodules"):
            with open(f"{root}/.gitmodules", encoding="utf-8-sig", errors="replace") as file:
                settings = (line.partition("=") for line in file.read(MAX_DOCUMENT_BYTES).splitlines())
            paths = [value.strip(' \t"/') for key, _, value in settings if key.strip().lower() == "path"]
    new = (path for path in sorted(set(paths)) if path not in known and _PASSED_OVER + path not in known)
    return [path for path in new if _is_checkout(root, path)][:MAX_MEMBERS]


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
    """A note or `.gitmodules` says only where to look."""
    folder = os.path.join(root, path.replace("/", os.sep))
    is_inside = bool(path) and folder.startswith(os.path.join(root, ""))
    return is_inside and os.path.exists(f"{folder}/.git") and os.path.realpath(folder) == folder
