"""Which root answers for the folders that someone has open: one repository, or a workspace of several."""

import json
import os
import time
import zlib
from collections.abc import Callable, Sequence

from sg_ide.members import MAX_MEMBERS, members_of
from sg_ide.multi_root import FOLDERS_NAME, MULTI_ROOTS, folders_of, path_from
from sg_ide.repo import (
    STATE_DIR,
    find_root,
    is_inside,
    is_too_broad,
    local_path,
    note_paths,
    noted_paths,
    start_of,
    write_anew,
)

UNUSED_SECONDS = 30 * 24 * 3600
_OPEN_FOLDERS_NAME = "open-folders"
_WIRING_FILES = ("config.toml", "wired.json", "local/wired.json")


def root_for_editor(
    folders: Sequence[str],
    project: str = "",
    further: Sequence[str] = (),
    may_join: Callable[[str], bool] = lambda _root: True,
) -> str | None:
    """`project` is where the editor was started, if its agent may have moved on from there.

    The order of `folders` does not matter, so that each one's hook finds the same conversation. `further`
    ones only add to them.
    """
    if (
        project
        and not is_inside(project, folders[0])
        and any(is_inside(each, folders[0]) for each in further)
    ):
        folders = [project]
    own = _wired_roots(folders, project)
    roots = _wired_roots([*folders, *further], project) if own and further else own
    if len(roots) > 1:
        # One that cannot be written could keep neither its own index nor the joined one.
        joining = [
            each for each in sorted(roots) if os.access(f"{each}/{STATE_DIR}", os.W_OK) and may_join(each)
        ]
        is_served = not set(own).isdisjoint(joining) or not set(own) <= set(roots)
        roots = sorted(joining, key=lambda root: root not in own) if is_served else own[:1]
    return _multi_root(roots) if len(roots) > 1 else next(iter(roots), None)


def _wired_roots(folders: Sequence[str], project: str) -> list[str]:
    """A user-level hook runs everywhere, and must leave alone what nobody wired or indexed."""
    roots: list[str] = []
    for root in dict.fromkeys(map(find_root, folders)):
        root = _outermost(root, project)
        if is_too_broad(root) or not os.path.isdir(os.path.join(root, STATE_DIR)):
            continue
        roots = [each for each in roots if not _is_member(root, each)]
        # A worktree inside its checkout is a place of its own, and the first one named is where the work is.
        if not any(each == root or path_from(each, root) or path_from(root, each) for each in roots):
            roots.append(root)
    return roots


def root_for_command(repository: str) -> str:
    """The widest workspace that the repository is part of."""
    return with_open_folders(next(reversed(_holders(repository)), repository))


def with_open_folders(root: str) -> str:
    folders = open_folders(root)
    return _multi_root(folders) if folders else root


def note_open_folders(root: str) -> None:
    """A prompt leaves this for the tools and the commands, to which no editor names its folders."""
    folders = list(folders_of(root).values())
    for folder in folders or [root]:
        note_paths(folder, _OPEN_FOLDERS_NAME, folders)


def open_folders(root: str) -> list[str]:
    """Those that were open with it at its last prompt. Each must agree: a clone can claim anything."""
    folders = noted_paths(root, _OPEN_FOLDERS_NAME)
    is_mutual = root in folders and all(noted_paths(each, _OPEN_FOLDERS_NAME) == folders for each in folders)
    return folders if is_mutual else []


def _outermost(root: str, project: str) -> str:
    """A member that is wired itself, and opened by itself, stays alone."""
    is_wired = any(os.path.exists(os.path.join(root, STATE_DIR, name)) for name in _WIRING_FILES)
    if is_wired and not project:
        return root
    holders = _holders(root)
    if holders and project and (opened := find_root(project)) in holders:
        return _outermost(opened, "")
    return root if is_wired or not holders else _outermost(holders[0], "")


def _holders(root: str) -> list[str]:
    """The roots that have it as a member, the nearest first."""
    holders, folder = [], os.path.dirname(root)
    while not is_too_broad(folder):
        holders += [folder] * _is_member(folder, root)
        folder = os.path.dirname(folder)
    return holders


def _is_member(root: str, other: str) -> bool:
    return os.path.isdir(os.path.join(root, STATE_DIR)) and path_from(root, other) in members_of(root)


def _multi_root(folders: Sequence[str]) -> str:
    """The first folder keeps it."""
    named: dict[str, str] = {}
    for folder in folders[:MAX_MEMBERS]:
        name = "".join(each if each.isalnum() or each in "-_." else "-" for each in os.path.basename(folder))
        while name.lower() in map(str.lower, named):
            name += "_"
        named[name] = folder
    content, keeper = json.dumps(named).encode(), next(iter(named.values()))
    name = f"{MULTI_ROOTS}/{zlib.crc32(content):08x}/{FOLDERS_NAME}"
    path = local_path(keeper, name)
    if start_of(path) != content:
        write_anew(local_path(keeper, name, create=True), content)
        _remove_unused(local_path(keeper, MULTI_ROOTS))
    elif time.time() - os.path.getmtime(path) > UNUSED_SECONDS / 30 and os.access(path, os.W_OK):
        os.utime(path)
    return os.path.dirname(path)


def _remove_unused(folder: str) -> None:
    """Each holds a copy of its folders' indexes."""
    for entry in os.scandir(folder):
        path = os.path.join(entry.path, FOLDERS_NAME)
        is_ours = entry.is_dir(follow_symlinks=False) and os.path.isfile(path)
        if is_ours and time.time() - os.path.getmtime(path) > UNUSED_SECONDS:
            import shutil

            shutil.rmtree(entry.path)
