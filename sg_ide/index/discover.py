"""List a folder's entries and decide what becomes of each."""

import os
import stat
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.index import exclusions
from sg_ide.index.deny.rules import DenyRules
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.scan import MISSING, settled_status, stamp_of
from sg_ide.repo import is_inside
from sg_ide.spelling import preferred_name

if TYPE_CHECKING:
    from sg_ide.index.ignore import IgnoreRules

FILE, FOLDER, RULES = "file", "folder", "rules"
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
    def __init__(self, root: str, deny_rules: DenyRules) -> None:
        self._root = root
        self._deny_rules = deny_rules
        self.loaded_ignore_rules: IgnoreRules | None = None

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
        folder = TreeEntry(path, FOLDER, stamp_of(status), skip_reason=reason)
        if reason:
            return folder, []
        self._deny_rules.look_in(path, found)
        children = [child for name in sorted(found) if (child := self._child(path, name, found))]
        return folder, [*filter(None, self._completed(children, known))]

    def file(self, path: str) -> TreeEntry | None:
        status = settled_status(os.path.join(self._root, path))
        language = language_of(path)
        if status is None or language is None or not stat.S_ISREG(status.st_mode):
            return None
        reason = exclusions.file_size_reason(status.st_size, language)
        return TreeEntry(path, FILE, stamp_of(status), status.st_size, reason)

    def rules_file(self, path: str) -> TreeEntry:
        status = settled_status(os.path.join(self._root, path))
        is_readable = status is None or os.access(os.path.join(self._root, path), os.R_OK)
        reason = None if is_readable else "unreadable, so its rules do not apply"
        return TreeEntry(path, RULES, stamp_of(status) if status else MISSING, skip_reason=reason)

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
            reason = exclusions.folder_name_reason(path, siblings)
        else:
            reason = exclusions.file_name_reason(name)
            if not reason and language_of(path) is None:
                return None
        if withheld := self._deny_rules.reason(path, is_folder=is_folder):
            return TreeEntry(path, WITHHELD, None, skip_reason=withheld)
        return TreeEntry(path, FOLDER if is_folder else FILE, None, skip_reason=reason)

    def _completed(self, children: list[TreeEntry], known: Mapping[str, TreeEntry]) -> list[TreeEntry | None]:
        """With what is ignored marked, and the stamps of the files to read."""
        ignored, new = set(), {}
        for path, kind, *_ in children:
            before = known[path].kind if path in known else None
            if kind in IGNORED and before == IGNORED[kind]:
                ignored.add(path)
            elif kind in IGNORED and before != kind:
                new[path] = kind == FOLDER
        ignored |= self.ignore_rules().ignored(new) if new else set()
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
