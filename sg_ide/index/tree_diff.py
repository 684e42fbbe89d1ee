"""Work out how the tree differs from the index, looking only where a stamp has changed."""

import sqlite3
import time
from collections.abc import Iterable
from typing import Any

from sg_ide.config import CONFIG_PATH
from sg_ide.errors import SgError
from sg_ide.index import schema
from sg_ide.index.deny.rules import DenyRules
from sg_ide.index.discover import FILE, FOLDER, IGNORED, MEMBER, RULES, Discovery, TreeEntry
from sg_ide.index.exclusions import TOO_LARGE, UNKNOWN_TYPE
from sg_ide.index.file_types import read_indexed
from sg_ide.index.problems import misread_paths
from sg_ide.index.scan import changed_paths, have_ignore_rules_changed, unwatched_rules, watched_stamps
from sg_ide.index.selection import Selection, SelectionState
from sg_ide.index.source import digest_of
from sg_ide.members import MAX_MEMBERS, holder_of, within
from sg_ide.multi_root import folders_of, is_multi_root, on_disk

MAX_ENTRIES = 500_000
TOO_MANY_MEMBERS = f"a repository past the limit of {MAX_MEMBERS}"


class TooMuchWorkError(SgError):
    """The change is larger than the caller allows, or has time for."""


def require_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise TooMuchWorkError("There is no time to index the change now.")


class TreeDiff:
    """`updated` holds new and changed entries, and `removed` the paths that are gone.

    It does not look into members. `due_members` are those to refresh, with their changed paths if known.
    """

    def __init__(
        self,
        root: str,
        db: sqlite3.Connection | None,
        deny_rules: DenyRules,
        max_entries: int = MAX_ENTRIES,
        deadline: float = float("inf"),
    ) -> None:
        self.updated: dict[str, TreeEntry] = {}
        self.removed: set[str] = set()
        self.has_asked_git = False
        """About its rules and what it tracks, and not only about a new name."""
        self._root = root
        self._deny_rules = deny_rules
        self._discovery = Discovery(root, deny_rules, self._selection)
        self._db = db
        self._max_entries = max_entries
        self._ignored_entries = 0
        self._deadline = deadline
        self._rules_changed = db is None
        self._ignore_state: dict[str, Any] = (db and schema.stored(db, "ignore")) or {}
        self._new_selection: SelectionState | None = None
        self._members_rules: dict[str, Any] = self._ignore_state.pop("members", {})
        self.members = set(self._members_rules)
        self.due_members: dict[str, list[str] | None] = {}

    def keep_rules_of(self, member: str, state: dict[str, Any]) -> None:
        self._members_rules[member] = state

    @property
    def has_git_failed(self) -> bool:
        return bool(self._ignore_state["has_git_failed"])

    def rules_state(self) -> dict[str, Any]:
        """What the index must keep to notice a change of rules."""
        # The selection can be long, so it is kept apart from what every prompt reads.
        selection = {"selection": self._new_selection} if self._new_selection else {}
        ignore = {**self._ignore_state, "members": {each: self._members_rules[each] for each in self.members}}
        return {"deny": self._deny_rules.state(), "ignore": ignore, **selection}

    def _selection(self) -> Selection:
        state: Any = self._new_selection or (self._db and schema.stored(self._db, "selection"))
        return Selection(state)

    def around(self, changed: Iterable[str] | None = None) -> "TreeDiff":
        """Look at these paths, or at all whose stamp has changed. With no index, look at the whole tree."""
        is_whole = changed is None
        try:
            self._check_ignore_rules(with_staged=is_whole)
            if self._db and not self._rules_changed:
                if changed is None:
                    changed = changed_paths(self._root, watched_stamps(self._db))
                self._look_at({*changed, *misread_paths(self._root)})
            if is_multi_root(self._root):
                self.members = set(folders_of(self._root))
            elif self._rules_changed or self._deny_rules.have_own_changed:
                self.updated, self.removed, self._ignored_entries = {}, set(), 0
                self.members = set(self._members_rules)
                self._visit("", into_known=True)
        finally:
            if rules := self._discovery.loaded_ignore_rules:
                rules.close()
        if rules and rules.has_git_failed:
            self._ignore_state |= {"has_git_failed": True, "meaning": None}
        self._find_due_members(is_whole=is_whole)
        return self

    def _find_due_members(self, *, is_whole: bool) -> None:
        due = {}
        has_new_rules = self._rules_changed or self._deny_rules.have_own_changed
        for member in sorted(self.members):
            rules, changed = self._members_rules.get(member), self.due_members.get(member)
            if (
                changed
                or rules is None
                or has_new_rules
                or (is_whole and rules.get("has_failed"))
                or self._deny_rules.have_changed_in(member)
                or have_ignore_rules_changed(on_disk(self._root, member), rules, with_staged=is_whole)
            ):
                due[member] = None if is_whole or rules is None else changed or []
        self.due_members = due

    def _check_ignore_rules(self, *, with_staged: bool) -> None:
        if is_multi_root(self._root):
            self._ignore_state = unwatched_rules(self._root)
            return
        before = self._ignore_state
        is_in_doubt = not before or (with_staged and self.has_git_failed)
        if is_in_doubt or have_ignore_rules_changed(self._root, before, with_staged=with_staged):
            self._ignore_state, self.has_asked_git = self._discovery.ignore_rules().state(), True
            self._new_selection = self._ignore_state.pop("selection")
            self._rules_changed |= self._ignore_state["meaning"] != before.get("meaning")

    def _look_at(self, changed: Iterable[str]) -> None:
        for path in sorted(changed):
            if member := holder_of(self.members, path):
                self.due_members[member] = [*(self.due_members.get(member) or ()), within(member, path)]
                if path != member or is_multi_root(self._root):
                    continue
            known = self._known(path)
            if known is None or known.stamp is None or path in self.removed or path in self.updated:
                continue
            if known.kind in (FOLDER, MEMBER):
                self._visit(path, into_known=False)
            elif known.kind == RULES:
                self._rules_changed = True
            elif entry := self._discovery.file(path):
                self.updated[path] = entry
            else:
                self.removed.add(path)

    def files_to_read(self) -> list[TreeEntry]:
        return [entry for entry in self.updated.values() if entry.kind == FILE and not entry.skip_reason]

    def files_to_parse(self) -> list[TreeEntry]:
        return [entry for entry in self.files_to_read() if self._has_new_text(entry.path)]

    def _has_new_text(self, path: str) -> bool:
        row = self._db and self._db.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
        text = read_indexed(self._root, path) if row else None
        return not row or text is None or digest_of(text) != row[0]

    def _visit(self, path: str, *, into_known: bool) -> None:
        require_time(self._deadline)
        # What is below a member was not listed by our rules.
        known = {} if path in self.members else self._known_children(path)
        listing = self._discovery.folder(path, {} if into_known else known)
        if listing is None:
            self._remove(path)
            return
        folder, children = listing
        if folder.kind == MEMBER and path not in self.members and len(self.members) >= MAX_MEMBERS:
            folder = folder._replace(kind=FOLDER, skip_reason=TOO_MANY_MEMBERS)
        if (folder.kind == MEMBER) != (path in self.members):
            self._remove(path)
        if folder.kind == MEMBER:
            self.members.add(path)
            return
        self._update(folder)
        for child in children:
            before = known.pop(child.path, None)
            is_open_folder = child.kind == FOLDER and not child.skip_reason
            was_open_folder = (
                before is not None and before.kind in (FOLDER, MEMBER) and before.stamp is not None
            )
            if was_open_folder and not is_open_folder:
                self._remove(child.path)
            if is_open_folder:
                if into_known or not was_open_folder:
                    self._visit(child.path, into_known=into_known)
            elif before is None or _differs(before, child):
                self._rules_changed |= child.kind == RULES and (before is not None or bool(self._known(path)))
                self._update(child)
        for gone in known.values():
            self._rules_changed |= gone.kind == RULES
            self._remove(gone.path)

    def _update(self, entry: TreeEntry) -> None:
        if entry.kind == FOLDER and self._known(entry.path) == entry:
            return
        self.updated[entry.path] = entry
        self.removed.discard(entry.path)
        self._ignored_entries += entry.kind in IGNORED.values()
        if len(self.updated) - self._ignored_entries > self._max_entries:
            raise TooMuchWorkError(
                f"There are more than {self._max_entries:,} files and folders to index.",
                f"Leave some out with `exclude` under [index] in {CONFIG_PATH}.",
            )

    def _remove(self, path: str) -> None:
        self.members -= {member for member in self.members if holder_of([path], member)}
        self.removed.add(path)
        # "0" follows "/", so this range is everything below the folder.
        self.removed.update(
            entry.path for entry in self._select("path > ? AND path < ?", f"{path}/", f"{path}0")
        )

    def _known(self, path: str) -> TreeEntry | None:
        return next(iter(self._select("path = ?", path)), None)

    def _known_children(self, folder: str) -> dict[str, TreeEntry]:
        return {entry.path: entry for entry in self._select("folder = ? AND path != ''", folder)}

    def _select(self, condition: str, *values: str) -> list[TreeEntry]:
        if self._db is None:
            return []
        query = f"SELECT path, kind, stamp, size, skip_reason FROM entries WHERE {condition}"
        return [TreeEntry(*row) for row in self._db.execute(query, values) if row[0] not in self.removed]


def _differs(before: TreeEntry, now: TreeEntry) -> bool:
    # A stamped file may have been skipped for its content, which a listing cannot know.
    is_for_content = before.skip_reason and not before.skip_reason.startswith((TOO_LARGE, UNKNOWN_TYPE))
    return now != (before._replace(skip_reason=None) if now.stamp is not None and is_for_content else before)
