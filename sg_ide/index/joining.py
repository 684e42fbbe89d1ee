"""Join the members' indexes to the root's.

Each member is refreshed by its own rules, into its own index. What has changed there is then copied, so one
search and one graph span them all, and nothing is parsed twice.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from typing import Any

from sg_ide.config import CONFIG_PATH
from sg_ide.errors import SgError
from sg_ide.index import schema
from sg_ide.index.deny.rules import DenyRules
from sg_ide.index.discover import FILE, FOLDER, IGNORED, MEMBER, WITHHELD, TreeEntry
from sg_ide.index.file_rows import stored_rows
from sg_ide.index.patterns import PatternList, ignore_patterns
from sg_ide.index.scan import followed_stamp, settled_status, stamp_of, unwatched_rules
from sg_ide.index.selection import path_setting
from sg_ide.index.store import Index, open_index
from sg_ide.index.tree_diff import TooMuchWorkError, TreeDiff, require_time
from sg_ide.index.writer import Writer
from sg_ide.locking import LockBusyError
from sg_ide.members import below, holder_of
from sg_ide.multi_root import on_disk

MemberRefresh = Callable[[str, list[str] | None], int]
"""From a member's root and the paths that changed in it, if known, to the number of files parsed."""


class Joining:
    def __init__(self, root: str, diff: TreeDiff, deny_rules: DenyRules) -> None:
        self.parsed = 0
        self._root, self._diff, self._deny_rules = root, diff, deny_rules
        self._failures: dict[str, str] = {}

    def refresh_members(self, refresh: MemberRefresh, *, has_limits: bool) -> None:
        """A member that cannot be indexed costs only its own files."""
        for member, changed in self._diff.due_members.items():
            try:
                self.parsed += refresh(on_disk(self._root, member), changed)
            except (SgError, OSError) as error:
                is_late = isinstance(error, TooMuchWorkError) and has_limits
                if is_late or isinstance(error, LockBusyError):
                    raise
                self._failures[member] = str(error).rstrip(".") + "."

    def copy(self, db: sqlite3.Connection, writer: Writer, deadline: float) -> int:
        """Inside the writer's transaction. Returns the number of files that left the index."""
        diff, removed = self._diff, 0
        failures = schema.stored(db, "member_failures") or {}
        before = schema.stored(db, "members") or ()
        kept = diff.members.difference(diff.due_members)
        members = [each for each in before if holder_of(kept, each)]
        failures = {member: cause for member, cause in failures.items() if holder_of(kept, member)}
        for member in diff.due_members:
            source = None if member in self._failures else open_index(on_disk(self._root, member))
            if source is None:
                failures[member] = self._failures.get(member, "Its index could not be opened.")
                removed += self._leave_out(db, writer, member)
                members.append(member)
                continue
            with source:
                entries = list(self._entries(source, member))
                removed += _mirror(db, writer, source, member, entries, deadline)
                members += [entry.path for entry in entries if entry.kind == MEMBER]
                inner_failures = source.stored("member_failures") or {}
                failures |= {below(member, path): cause for path, cause in inner_failures.items()}
                diff.keep_rules_of(member, source.stored("ignore"))
                self._deny_rules.keep_rules_of(member, source.stored("deny"))
        self._deny_rules.keep_only(diff.members)
        schema.store(db, {"members": sorted(members), "member_failures": failures})
        return removed

    def _leave_out(self, db: sqlite3.Connection, writer: Writer, member: str) -> int:
        """Until its folder or its settings change, or the whole is refreshed."""
        folder = on_disk(self._root, member)
        status, config = settled_status(folder), os.path.join(folder, CONFIG_PATH)
        rules: dict[str, Any] = {**unwatched_rules(folder), "stamps": {config: followed_stamp(config)}}
        self._diff.keep_rules_of(member, rules | {"has_failed": True})
        self._deny_rules.keep_rules_of(member, DenyRules(folder, None).state())
        entry = TreeEntry(
            member, MEMBER, status and stamp_of(status), 0, "a repository that cannot be indexed"
        )
        return _mirror(db, writer, None, member, [entry], float("inf"))

    def _entries(self, source: Index, member: str) -> Iterator[TreeEntry]:
        """The member's own, less what the root's `exclude` and deny rules take out."""
        excluded, closed = PatternList(ignore_patterns(path_setting(self._root, "exclude"))), set()
        for row in source.db.execute(
            "SELECT path, kind, stamp, size, skip_reason FROM entries ORDER BY path"
        ):
            entry = TreeEntry(below(member, row[0]), *row[1:])
            is_folder = entry.kind in (FOLDER, MEMBER)
            if not row[0]:
                yield entry._replace(kind=MEMBER)
            elif entry.path.rpartition("/")[0] in closed:
                closed.add(entry.path)
            elif not is_folder and entry.kind != FILE:
                yield entry
            elif reason := self._deny_rules.own_reason(entry.path, is_folder=is_folder):
                closed.add(entry.path)
                yield TreeEntry(entry.path, WITHHELD, None, skip_reason=reason)
            elif (pattern := excluded.last_match(entry.path + "/" * is_folder)) and not pattern.is_exception:
                closed.add(entry.path)
                yield TreeEntry(entry.path, IGNORED[FOLDER if is_folder else FILE], None)
            else:
                yield entry


def _mirror(
    db: sqlite3.Connection,
    writer: Writer,
    source: Index | None,
    member: str,
    entries: list[TreeEntry],
    deadline: float,
) -> int:
    is_below, ends = schema.paths_below(member)
    inside, bounds = f"path = ? OR ({is_below})", (member, *ends)
    known = set(
        db.execute(f"SELECT path, kind, stamp, size, skip_reason FROM entries WHERE {inside}", bounds)
    )
    writer.remove_entries({row[0] for row in known} - {entry.path for entry in entries})
    writer.put_entries(entry for entry in entries if entry not in known)
    readable = {entry.path for entry in entries if entry.kind == FILE}
    held = dict(db.execute(f"SELECT path, digest FROM files WHERE {inside}", bounds))
    rows = source.db.execute("SELECT path, id, digest FROM files ORDER BY id").fetchall() if source else ()
    for inner, file_id, digest in rows:
        path = below(member, inner)
        if source and path in readable and held.pop(path, None) != digest:
            require_time(deadline)
            writer.remove_file(path)
            writer.add_file(stored_rows(source.db, file_id, member))
    return sum(map(writer.remove_file, sorted(held)))


def member_warnings(db: sqlite3.Connection) -> list[tuple[str, str]]:
    failures = schema.stored(db, "member_failures") or {}
    fix = "Put that right and run `sg-ide index`, or name it under `exclude`."
    return [(f"The repository {member} is left out. {cause}", fix) for member, cause in failures.items()]
