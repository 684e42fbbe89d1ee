"""The rules against reading that hold now, set against those that the index was built with.

While no file of rules has changed, this costs a few `stat` calls and compiles nothing.
"""

import os
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from sg_ide.errors import SgError
from sg_ide.index.deny.places import IN_PROJECT, Place, names_in, user_places
from sg_ide.index.scan import MISSING, followed_stamp, settled_status
from sg_ide.members import holder_of, members_of, outermost, within
from sg_ide.multi_root import is_multi_root, on_disk
from sg_ide.repo import LOCAL_DIR, STATE_DIR, folders_up_to_checkout
from sg_ide.spelling import composed

if TYPE_CHECKING:
    from sg_ide.index.patterns import PatternList


class DenyRules:
    def __init__(self, root: str, stored: dict[str, Any] | None) -> None:
        """`stored` is an earlier `state()`."""
        self._root = root
        self._stored: dict[str, dict[str, Any]] = stored["files"] if stored else {}
        self._stored_unreadable: list[list[str]] = stored.get("constraints", []) if stored else []
        self._has_moved = bool(stored and stored["root"] != root)
        self._files: dict[str, dict[str, Any]] = {}
        self._seen_folders: set[str] = set()
        self._marked_folders: set[str] = set()
        self._lists: list[tuple[str, PatternList]] | None = None
        self._reasons: dict[str, str | None] = {}
        self._home = os.path.expanduser("~")
        members = stored.get("members", {}) if stored else dict.fromkeys(outermost(members_of(root)))
        self._members = {member: DenyRules(on_disk(root, member), own) for member, own in members.items()}
        # A hook, a server and a shell may each see another home folder. What one of them found binds all.
        places = {path: file["place"] for path, file in self._stored.items() if not file["place"][1]}
        for path, place in (user_places(self._home, os.environ) | places).items():
            self._add(path, place)
        for folder in folders_up_to_checkout(root)[1:]:
            self._add_folder(folder, names_in(folder))
        self._unreadable = _unreadable_by_constraint(root, "", self._stored_unreadable)
        for folder in ("", *(stored["folders"] if stored else ())):
            self.look_in(folder)

    @property
    def have_changed(self) -> bool:
        return self.have_own_changed or any(map(self.have_changed_in, self._members))

    def have_changed_in(self, member: str) -> bool:
        return member not in self._members or self._members[member].have_changed

    def keep_rules_of(self, member: str, stored: dict[str, Any]) -> None:
        self._members[member] = DenyRules(on_disk(self._root, member), stored)

    def keep_only(self, members: Collection[str]) -> None:
        self._members = {member: rules for member, rules in self._members.items() if member in members}

    @property
    def have_own_changed(self) -> bool:
        return _meaning(self._files) != _meaning(self._stored) or self._unreadable != self._stored_unreadable

    def state(self) -> dict[str, Any]:
        return {
            "root": self._root,
            "folders": sorted(self._marked_folders),
            "files": self._files,
            "constraints": self._unreadable,
            "members": {member: rules.state() for member, rules in self._members.items()},
        }

    def problems(self) -> list[SgError]:
        fix = "Correct it. Until then, the rules last read from it hold."
        return [
            SgError(f"{self._shown(path)} could not be read for deny rules: {problem}.", fix, "warning")
            for path, problem in self._problems().items()
        ]

    def _problems(self) -> dict[str, str]:
        found = {path: file["problem"] for path, file in self._files.items() if file["problem"]}
        for rules in self._members.values():
            found |= rules._problems()
        return found

    def look_in(self, folder: str, names: Collection[str] | None = None) -> None:
        """Take in the rules that a folder of the project holds. `names` spares a second listing."""
        if folder not in self._seen_folders:
            self._seen_folders.add(folder)
            full_path = os.path.normpath(os.path.join(self._root, folder))
            names = names_in(full_path) if names is None else names
            is_package = bool(folder) and STATE_DIR in names
            if self._add_folder(full_path, names) or is_package:
                self._marked_folders.add(folder)
            if is_package:
                found = _unreadable_by_constraint(self._root, folder, self._stored_unreadable)
                self._unreadable = sorted(
                    [*self._unreadable, *(each for each in found if each not in self._unreadable)]
                )

    def look_above(self, path: str) -> None:
        if member := holder_of(self._members, path):
            self._members[member].look_above(within(member, path))
            path = member
        while "/" in path:
            path = path.rpartition("/")[0]
            self.look_in(path)

    def reason(self, path: str, *, is_folder: bool = False) -> str | None:
        """Which rule withholds this path from the root, if any does. A member's own rules come first."""
        self.look_above(path)
        member = holder_of(self._members, path.rpartition("/")[0])
        reason = member and self._members[member].reason(within(member, path), is_folder=is_folder)
        return reason or self.own_reason(path, is_folder=is_folder)

    def own_reason(self, path: str, *, is_folder: bool) -> str | None:
        """By the root's rules, which hold in its members too."""
        if self._unreadable and (reason := _constraint_reason(self._unreadable, path, is_folder=is_folder)):
            return reason
        if is_multi_root(self._root) or not any(file["patterns"] for file in self._files.values()):
            return None
        from sg_ide.index.deny.formats import posix_form

        return self._reason(composed(f"{posix_form(self._root)}/{path}".rstrip("/")) + "/" * is_folder)

    def readable_part(self, path: str, text: str) -> str:
        """Of a document in `.sg/`. The map is made from code, and may be older than a rule."""
        real = os.path.realpath(f"{self._root}/{path}").removeprefix(self._root + os.sep)
        if reason := self.reason(path) or self.reason(real.replace(os.sep, "/")):
            raise SgError(f"{path} is {reason}.")
        if path != f"{STATE_DIR}/map.md":
            return text

        def names_withheld(line: str) -> bool:
            quoted = [name for name in line.split("`")[1::2] if "/" in name or "." in name]
            # An area's line names what is in it.
            inside = [
                name + child
                for name in quoted
                if name.endswith("/")
                for child in names_in(f"{self._root}/{name}")
            ]
            return any(
                self.reason(name, is_folder=os.path.isdir(f"{self._root}/{name}"))
                for name in (*quoted, *inside)
            )

        return "\n".join("" if names_withheld(line) else line for line in text.split("\n"))

    def _reason(self, full_path: str) -> str | None:
        """As in git, no exception reaches into a folder that is withheld."""
        parent = full_path[: full_path.rstrip("/").rfind("/") + 1]
        if len(parent) > 1:
            if parent not in self._reasons:
                self._reasons[parent] = self._reason(parent)
            if reason := self._reasons[parent]:
                return reason
        for file, patterns in self._compiled():
            if (pattern := patterns.last_match(full_path)) and not pattern.is_exception:
                reason = f"withheld by {pattern.text[:200]} in {self._shown(file)}"
                return "".join(filter(str.isprintable, reason))
        return None

    def _compiled(self) -> "list[tuple[str, PatternList]]":
        if self._lists is None:
            import re

            from sg_ide.index.patterns import Pattern, PatternList

            # Most editors ignore letter case, and so do the disks of macOS and Windows.
            self._lists = [
                (path, PatternList([Pattern(composed(r), *rest) for r, *rest in patterns], re.IGNORECASE))
                for path, file in sorted(self._files.items())
                if (patterns := file["patterns"])
            ]
        return self._lists

    def _add_folder(self, folder: str, names: Collection[str]) -> bool:
        marks = IN_PROJECT.keys() & names
        for mark in marks:
            for name, kind in IN_PROJECT[mark].items():
                self._add(os.path.normpath(os.path.join(folder, name)), (kind, folder, self._home))
        return bool(marks)

    def _add(self, path: str, place: Place) -> None:
        stamp = followed_stamp(path)
        if stamp == MISSING or path in self._files:
            return
        file = self._stored.get(path)
        is_same_home = file is not None and place[2] in file["homes"]
        if not (file and is_same_home and file["stamp"] == stamp) or self._has_moved:
            file = self._read(path, place, stamp, file)
        self._files[path] = file
        if file["patterns"]:
            self._lists, self._reasons = None, {}
        for included in file["includes"]:
            self._add(included, place)

    def _read(self, path: str, place: Place, stamp: int, before: dict[str, Any] | None) -> dict[str, Any]:
        from sg_ide.index.deny.formats import Scope, read_rules

        kind, project, home = place
        settled_status(os.path.realpath(path))
        homes = list(dict.fromkeys([*(before["homes"] if before else ()), home]))
        readings = [read_rules(kind, Scope(path, project or self._root, each, not project)) for each in homes]
        patterns, includes, problem = readings[0]
        found = [list(pattern) for pattern in patterns]
        found += [list(each) for reading in readings[1:] for each in reading.patterns if each not in patterns]
        if problem and before:
            found = [*before["patterns"], *(each for each in found if each not in before["patterns"])]
        source = {"place": list(place), "homes": homes, "stamp": stamp}
        return {**source, "patterns": found, "includes": includes, "problem": problem}

    def _shown(self, path: str) -> str:
        for folder, short in ((self._root, ""), (self._home, "~/")):
            if path.startswith(folder + os.sep):
                return short + path[len(folder) + 1 :].replace(os.sep, "/")
        return path


def _unreadable_by_constraint(root: str, package: str, stored: list[list[str]]) -> list[list[str]]:
    """The globs of each `forbid-read` of a package, or with none of the root and its presets.

    Where the constraints cannot be read, the last ones hold.
    """
    from sg_ide.layers import layers_above, shared_layers
    from sg_ide.memory.binding import constraints_in

    layers = layers_above(root, [package]) if package else shared_layers(root)
    try:
        rules, _ = constraints_in(layers, may_store=os.path.isdir(os.path.join(root, LOCAL_DIR)))
    except (SgError, OSError):
        return stored
    return sorted(list(globs) for _, _, globs, check in rules if check[:1] == ["read"])


def _constraint_reason(unreadable: list[list[str]], path: str, *, is_folder: bool) -> str | None:
    from sg_ide.memory.globs import PathMatcher

    for globs in unreadable:
        # An exception may lie inside the folder.
        is_open = is_folder and any(glob.startswith("!") for glob in globs)
        if not is_open and PathMatcher([composed(path)]).first_match(map(composed, globs)):
            reason = f"withheld by a constraint that forbids reading {', '.join(globs)[:200]}"
            return "".join(filter(str.isprintable, reason))
    return None


def _meaning(files: dict[str, dict[str, Any]]) -> dict[str, object]:
    """An editor rewrites its settings for many reasons that are no change to these rules."""
    return {path: file["patterns"] for path, file in files.items() if file["patterns"]}
