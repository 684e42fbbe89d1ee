"""Which project a tool call is about, and which ones its `root` argument may name."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.multi_root import is_multi_root, path_from
from sg_ide.repo import STATE_DIR, find_root, is_inside, is_too_broad
from sg_ide.spelling import real_path
from sg_ide.standpoint import Standpoint
from sg_ide.workspace import open_folders, root_for_editor, with_open_folders

# Editors that do not start a server in the workspace start it where they are installed.
_PROGRAM_FOLDERS = {"AppData", "Applications", "Program Files", "Windows", "opt", "snap", "usr"}


class ServedRoots(NamedTuple):
    default: str | None
    """The root of calls that name none."""
    confined: bool
    """Whether `default` is surely the user's project, so that no call may leave it."""

    def standpoint_for(self, requested: str, client_folders: Sequence[str]) -> Standpoint:
        """The folders that the client has open count if ours is among them. Else its last prompt's do."""
        listed = [find_root(folder) for folder in client_folders if os.path.isdir(folder)]
        noted = open_folders(self.default) if self.default else []
        is_listed = len(listed) > 1 and self.default in (None, *listed) and not set(listed) <= set(noted)
        folders = listed if is_listed else noted
        is_open = os.path.isabs(requested) and os.path.exists(requested) and find_root(requested) in folders
        repository = find_root(requested) if is_open else self.root_for(requested)
        root = root_for_editor(listed if is_listed and repository in listed else [repository])
        if not (root and path_from(root, repository)):
            root = repository
        root = root if is_multi_root(root) else with_open_folders(root)
        return Standpoint(root, None if is_multi_root(root) else repository, repository)

    def root_for(self, requested: str) -> str:
        if not requested.strip() or _is_unexpanded(requested):
            if self.default is None:
                raise SgError(
                    "This server was not started in a project.", "Pass `root`: the project's absolute path."
                )
            return self.default
        path = os.path.join(self.default or "", os.path.expanduser(requested))
        root = find_root(path) if os.path.isabs(path) and os.path.exists(path) else None
        if self.confined and self.default:
            if root and root != self.default and _are_worktrees(root, self.default):
                return root
            if root and is_inside(self.default, path):
                return self.default
            raise SgError(
                f"This server answers only for {self.default} and its worktrees.", "Leave `root` out."
            )
        if root and (root == self.default or _is_project(root)):
            return root
        raise SgError(
            f"{requested} is not a project.",
            "`root` must be the absolute path of a git checkout,"
            " or of a folder in which `sg-ide index` has been run.",
        )


def find_served_roots(path: str) -> ServedRoots:
    """What a server started with `--path PATH` serves; `.` is the working directory."""
    unexpanded = _is_unexpanded(path)
    root = find_root("." if unexpanded or not path else path)
    if _is_project(root):
        return ServedRoots(root, confined=True)
    if unexpanded or is_too_broad(root) or is_inside(root, os.path.expanduser("~")):
        return ServedRoots(None, confined=False)
    if path not in (".", ""):
        return ServedRoots(root, confined=True)
    # A plain folder is a project without git, or just where the editor happened to start.
    parts = root.split(os.sep)
    belongs_to_editor = parts[-1].startswith(".") or not _PROGRAM_FOLDERS.isdisjoint(parts)
    return ServedRoots(None if belongs_to_editor else root, confined=False)


def _is_unexpanded(path: str) -> bool:
    return bool(re.search(r"\$\{[^}]*\}", path)) and not os.path.exists(path)


def _is_project(root: str) -> bool:
    marked = any(os.path.exists(os.path.join(root, marker)) for marker in (".git", STATE_DIR))
    return marked and not is_too_broad(root)


def _are_worktrees(one: str, other: str) -> bool:
    """Each must list the other, since an unpacked archive can claim any folder as its worktree."""
    return _is_project(one) and one in _worktrees(other) and other in _worktrees(one)


def _worktrees(root: str) -> set[str]:
    lines = os.fsdecode(ask_git(root, "worktree", "list", "--porcelain") or b"").splitlines()
    return {real_path(line.partition(" ")[2]) for line in lines if line.startswith("worktree ")}
