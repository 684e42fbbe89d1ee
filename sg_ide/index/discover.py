"""List a folder's entries and decide what becomes of each."""

import os
import stat
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.index import exclusions
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.scan import MISSING, settled_status, stamp_of
from sg_ide.repo import is_inside

if TYPE_CHECKING:
    from sg_ide.index.ignore import IgnoreRules

FILE, FOLDER, RULES = "file", "folder", "rules"


class TreeEntry(NamedTuple):
    path: str
    kind: str
    stamp: int | None
    """None where the name alone decides, so that changes need no watching."""
    size: int = 0
    skip_reason: str | None = None


class Discovery:
    def __init__(self, root: str) -> None:
        self._root = root

    def folder(self, path: str) -> tuple[TreeEntry, list[TreeEntry]] | None:
        """A folder and what is directly in it; its subfolders have no stamp yet. None if it is gone."""
        full_path = os.path.join(self._root, path)
        status = settled_status(full_path.rstrip("/\\"))
        if status is None or not stat.S_ISDIR(status.st_mode):
            return None
        try:
            with os.scandir(full_path) as listing:
                found = {item.name: item for item in listing}
        except OSError:
            return TreeEntry(path, FOLDER, stamp_of(status), skip_reason="unreadable"), []
        reason = exclusions.folder_content_reason(found) if path else None
        folder = TreeEntry(path, FOLDER, stamp_of(status), skip_reason=reason)
        children = [] if reason else [self._child(path, name, found) for name in sorted(found)]
        return folder, [child for child in children if child]

    def file(self, path: str) -> TreeEntry | None:
        status = settled_status(os.path.join(self._root, path))
        language = language_of(path)
        if status is None or language is None or not stat.S_ISREG(status.st_mode):
            return None
        reason = exclusions.file_size_reason(status.st_size, language)
        return TreeEntry(path, FILE, stamp_of(status), status.st_size, reason)

    def rules_file(self, path: str) -> TreeEntry:
        status = settled_status(os.path.join(self._root, path))
        return TreeEntry(path, RULES, stamp_of(status) if status else MISSING)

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
        if self._ignore_rules.ignores(path, is_folder=is_folder):
            return None
        if is_folder or reason:
            return TreeEntry(path, FOLDER if is_folder else FILE, None, skip_reason=reason)
        return self.file(path)

    @cached_property
    def _ignore_rules(self) -> "IgnoreRules":
        # An edit in place needs no listing, and so is spared this import.
        from sg_ide.index.ignore import IgnoreRules

        return IgnoreRules(self._root)
