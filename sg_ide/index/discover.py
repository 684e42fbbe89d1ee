"""List a folder's entries and decide what becomes of each."""

import os
import stat
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.index import exclusions
from sg_ide.index.deny.places import names_in
from sg_ide.index.deny.rules import DenyRules
from sg_ide.index.file_types import has_known_type
from sg_ide.index.scan import MISSING, settled_status, stamp_of
from sg_ide.index.selection import Selection
from sg_ide.members import git_folder
from sg_ide.repo import folders_up_to_checkout, is_inside
from sg_ide.spelling import preferred_name, real_path

if TYPE_CHECKING:
    from sg_ide.index.ignore import IgnoreRules

FILE, FOLDER, RULES = "file", "folder", "rules"
MEMBER = "member"
"""A repository inside this one. What is below it comes from its own index."""
WITHHELD = "withheld"
"""A file or folder that an editor is told not to read. Its `skip_reason` names the rule."""
IGNORED = {FILE: "ignored file", FOLDER: "ignored folder"}
"""Kept so that git is asked only about new names."""


class TreeEntry(NamedTuple):
    path: str
    kind: str
    stamp: int | None
    """None where the name alone decides, so that changes need no watching."""
    size: int = 0
    skip_reason: str | None = None


class Discovery:
    def __init__(self, root: str, deny_rules: DenyRules, selection: Callable[[], Selection]) -> None:
        self._root = root
        self._deny_rules = deny_rules
        self._read_selection = selection
        self.loaded_ignore_rules: IgnoreRules | None = None

    @cached_property
    def _selection(self) -> Selection:
        return self._read_selection()

    def folder(self, path: str, known: Mapping[str, TreeEntry]) -> tuple[TreeEntry, list[TreeEntry]] | None:
        """A folder and what is directly in it; its subfolders have no stamp yet. None if it is gone.

        What is in `known` stays ignored, or not, as it was.
        """
        full_path = os.path.join(self._root, path)
        status = settled_status(full_path.rstrip("/\\"))
        if status is None or not stat.S_ISDIR(status.st_mode):
            return None
        try:
            with os.scandir(full_path) as listing:
                found = {preferred_name(full_path, item.name): item for item in listing}
        except OSError:
            return TreeEntry(path, FOLDER, stamp_of(status), skip_reason="unreadable"), []
        reason = exclusions.folder_content_reason(found) if path else None
        if path and ".git" in found and not reason:
            if not self._is_second_worktree(full_path):
                return TreeEntry(path, MEMBER, stamp_of(status)), []
            reason = "another worktree of a repository that is indexed"
        folder = TreeEntry(path, FOLDER, stamp_of(status), skip_reason=reason)
        if reason:
            return folder, []
        self._deny_rules.look_in(path, found)
        children = [child for name in sorted(found) if (child := self._child(path, name, found))]
        if barrier := self._barrier_above(path):
            children = [child if self._is_wanted(child) else _behind(barrier, child) for child in children]
        return folder, [*filter(None, self._completed(children, known))]

    def file(self, path: str) -> TreeEntry | None:
        status = settled_status(os.path.join(self._root, path))
        if status is None or not stat.S_ISREG(status.st_mode):
            return None
        is_included = self._selection.includes(path)
        is_taken = is_included or has_known_type(path) or path in self._selection.tracked
        # With its stamp kept, a file that gains a `#!` line is noticed.
        if is_taken or _is_script(os.path.join(self._root, path)):
            reason = exclusions.file_size_reason(status.st_size, path, is_included=is_included)
        else:
            reason = exclusions.UNKNOWN_TYPE
        return TreeEntry(path, FILE, stamp_of(status), status.st_size, reason)

    def rules_file(self, path: str) -> TreeEntry:
        status = settled_status(os.path.join(self._root, path))
        is_readable = status is None or os.access(os.path.join(self._root, path), os.R_OK)
        reason = None if is_readable else "unreadable, so its rules do not apply"
        return TreeEntry(path, RULES, stamp_of(status) if status else MISSING, skip_reason=reason)

    def _is_second_worktree(self, checkout: str) -> bool:
        shared = _shared_git_folder(checkout)
        if shared == real_path(git_folder(checkout)):
            return False
        is_main_inside = os.path.basename(shared) == ".git" and is_inside(self._root, shared)
        return is_main_inside or shared == _shared_git_folder(folders_up_to_checkout(self._root)[-1])

    def _child(self, folder: str, name: str, siblings: dict[str, os.DirEntry[str]]) -> TreeEntry | None:
        path = f"{folder}/{name}" if folder else name
        item = siblings[name]
        if name in exclusions.UNREPORTED_FOLDERS:
            return None
        if exclusions.printable_name(path) != path:
            return TreeEntry(exclusions.printable_name(path), FILE, None, skip_reason="unprintable name")
        if name == ".gitignore":
            return self.rules_file(path)
        is_folder = item.is_dir(follow_symlinks=False)
        reason: str | None
        # A Windows junction is a folder to `is_dir` and no link to `is_symlink`.
        if (item.is_symlink() or (is_folder and os.name == "nt")) and not is_inside(self._root, path):
            reason = "link that leaves the repository"
        elif item.is_symlink():
            reason = "link; its target is indexed under its own name"
        elif is_folder:
            reason = self._folder_reason(path, siblings)
            is_asked_for = self._selection.names(f"{path}/") or self._selection.leads_through(path)
            reason = None if is_asked_for and exclusions.gives_way(reason) else reason
        else:
            is_included = self._selection.includes(path)
            reason = exclusions.file_name_reason(path)
            reason = None if is_included and exclusions.gives_way(reason) else reason
            reason = reason or (exclusions.WIRED if path in self._selection.copies else None)
            may_be_text = "." not in name or has_known_type(name) or path in self._selection.tracked
            if not (reason or is_included or may_be_text):
                return None
        if withheld := self._deny_rules.reason(path, is_folder=is_folder):
            return TreeEntry(path, WITHHELD, None, skip_reason=withheld)
        return TreeEntry(path, FOLDER if is_folder else FILE, None, skip_reason=reason)

    def _folder_reason(self, path: str, siblings: Collection[str]) -> str | None:
        selection = self._selection
        is_hidden = exclusions.is_hidden(path) and path not in selection.tracked
        by_name = exclusions.folder_name_reason(path, siblings)
        return by_name or (exclusions.HIDDEN if is_hidden and not selection.includes(f"{path}/") else None)

    def _barrier_above(self, path: str) -> str | None:
        """Why the folder would be left out, if it is open only as the way to an included path."""
        selection = self._selection
        while path and selection.leads_through(path) and not selection.names(f"{path}/"):
            parent = path.rpartition("/")[0]
            if reason := self._folder_reason(path, names_in(os.path.join(self._root, parent))):
                return reason
            if not selection.includes(f"{path}/") and self.ignore_rules().ignored({path: True}):
                return IGNORED[FOLDER]
            path = parent
        return None

    def _is_wanted(self, entry: TreeEntry) -> bool:
        if entry.kind != FOLDER:
            return self._selection.includes(entry.path)
        return self._selection.includes(f"{entry.path}/") or self._selection.leads_through(entry.path)

    def _completed(self, children: list[TreeEntry], known: Mapping[str, TreeEntry]) -> list[TreeEntry | None]:
        """With what is ignored marked, and the stamps of the files to read."""
        ignored, new = set(), {}
        for path, kind, *_ in children:
            before = known[path].kind if path in known else None
            if kind in IGNORED and before == IGNORED[kind]:
                ignored.add(path)
            elif kind in IGNORED and before != kind:
                new[path] = kind == FOLDER
        if new:
            wanted = {child.path for child in children if self._is_wanted(child)}
            ignored |= (self.ignore_rules().ignored(new) - wanted) | self.ignore_rules().excluded(new)
        return [
            TreeEntry(child.path, IGNORED[child.kind], None)
            if child.path in ignored
            else self.file(child.path)
            if child.kind == FILE and not child.skip_reason
            else child
            for child in children
        ]

    def ignore_rules(self) -> "IgnoreRules":
        if self.loaded_ignore_rules is None:
            # A change to known files is spared this import, and git.
            from sg_ide.index.ignore import IgnoreRules

            self.loaded_ignore_rules = IgnoreRules(self._root)
        return self.loaded_ignore_rules


def _shared_git_folder(checkout: str) -> str:
    """The one that all worktrees of a repository have in common."""
    folder = real_path(git_folder(checkout))
    is_linked = os.path.isfile(os.path.join(folder, "commondir"))
    return os.path.dirname(os.path.dirname(folder)) if is_linked else folder


def _behind(barrier: str, entry: TreeEntry) -> TreeEntry:
    if entry.kind not in IGNORED:
        return entry
    if barrier == IGNORED[FOLDER]:
        return TreeEntry(entry.path, IGNORED[entry.kind], None)
    return entry._replace(skip_reason=entry.skip_reason or barrier)


def _is_script(full_path: str) -> bool:
    try:
        with open(full_path, "rb", buffering=0) as file:
            return file.read(5).removeprefix(b"\xef\xbb\xbf").startswith(b"#!")
    except OSError:
        # Reading it for the index says that it is unreadable.
        return True
