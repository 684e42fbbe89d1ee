"""What git ignores, and the `exclude` setting. In a checkout git decides; elsewhere we read its files."""

import contextlib
import os
import threading
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sg_ide.config import CONFIG_PATH
from sg_ide.git import TIMEOUT_SECONDS, ask_git, start_git
from sg_ide.index.patterns import PatternList, ignore_patterns
from sg_ide.index.scan import followed_stamp, settled_status
from sg_ide.index.selection import WIRING_RECORDS, path_setting, selection_state
from sg_ide.repo import MAX_DOCUMENT_BYTES, folders_up_to_checkout

if TYPE_CHECKING:
    from subprocess import Popen

# No more than the smallest pipe holds, so that git's answers cannot block our questions.
_BATCH_BYTES = 4_000
_FIELDS_PER_ANSWER = 4


class IgnoreRules:
    def __init__(self, root: str) -> None:
        self._root = root
        self._folders = folders_up_to_checkout(root)
        self._top = self._folders[-1]
        self._prefix = os.path.join(root, "")[len(os.path.join(self._top, "")) :].replace(os.sep, "/")
        self._asks_git = os.path.exists(os.path.join(self._top, ".git"))
        self.has_git_failed = False
        self._process: Popen[bytes] | None = None
        self._lists: dict[str, PatternList] = {}
        self._own_stamps = self._stamps(*(os.path.join(root, path) for path in (CONFIG_PATH, WIRING_RECORDS)))
        self._exclude = path_setting(root, "exclude")
        self._excluded = PatternList(ignore_patterns(self._exclude))
        # A project that is unpacked in an ignored folder of a checkout is no part of that checkout.
        if self._prefix and self._matched_by_git([self._prefix.rstrip("/")]):
            self._asks_git = False

    def close(self) -> None:
        if self._process:
            self._process.kill()
            with contextlib.suppress(OSError):
                self._process.communicate()
            self._process = None

    def ignored(self, paths: Mapping[str, bool]) -> set[str]:
        """Of these paths, each with whether it is a folder."""
        matched = self._matched_by_git([self._prefix + path for path in paths])
        if matched is None:
            return {path for path in paths if self._matched_by_files(path + "/" * paths[path])}
        return {path.removeprefix(self._prefix) for path in matched if path not in self._tracked_anyway}

    def excluded(self, paths: Mapping[str, bool]) -> set[str]:
        matches = ((path, self._excluded.last_match(path + "/" * paths[path])) for path in paths)
        return {path for path, pattern in matches if pattern and not pattern.is_exception}

    def tracked_files(self) -> list[str] | None:
        """From the root. None where git does not answer."""
        listing = ask_git(self._top, "ls-files", "-z") if self._asks_git else None
        if listing is None:
            return None
        # A file in conflict is listed once for each side.
        paths = dict.fromkeys(os.fsdecode(listing).split("\0")[:-1])
        return [path.removeprefix(self._prefix) for path in paths if path.startswith(self._prefix)]

    def state(self) -> dict[str, Any]:
        """The stamps of the files that decide and that no listing shows, and a checksum of their meaning."""
        home = os.path.expanduser("~")
        config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
        names = ("info/exclude", "index", "config", "config.worktree")
        paths = self._git_text("rev-parse", *(word for name in names for word in ("--git-path", name)))
        if self._asks_git and len(paths.splitlines()) != len(names):
            self._asks_git, self.has_git_failed = False, True
        exclude_file, git_index, *configs = paths.splitlines() or [f".git/{name}" for name in names]
        configs += [os.environ.get("GIT_CONFIG_GLOBAL") or f"{home}/.gitconfig", f"{config_home}/git/config"]
        origins = self._git_text("config", "-z", "--list", "--name-only", "--show-origin").split("\0")
        configs += [origin.removeprefix("file:") for origin in origins if origin.startswith("file:")]
        stamps = self._stamps(*configs)
        personal = self._git_text("config", "--path", "core.excludesFile") or f"{config_home}/git/ignore"
        lists = self._stamps(exclude_file, personal, *(f"{folder}/.gitignore" for folder in self._folders))
        staged = self._stamps(git_index)
        ignores_case = self._git_text("config", "--bool", "core.ignoreCase")
        tracked = sorted(self._tracked_anyway)
        selection = selection_state(self._root, self.tracked_files() or ())
        list_stamps = [stamp for stamp in lists.values() if stamp]
        meaning = self._asks_git, self._exclude, ignores_case, tracked, list_stamps, selection
        return {
            "root": self._root,
            "meaning": zlib.crc32(ascii(meaning).encode()),
            # Unless a tracked file matches a rule, no change to git's index can make a file ignored.
            "stamps": self._own_stamps | stamps | lists | (staged if tracked else {}),
            "staged": staged,
            "selection": selection,
            "has_git_failed": self.has_git_failed,
        }

    def _stamps(self, *paths: str) -> dict[str, int]:
        full_paths = {os.path.normpath(os.path.join(self._top, path)): None for path in paths}
        return {path: _settled_stamp(path) for path in full_paths}

    def _matched_by_git(self, paths: list[str]) -> list[str] | None:
        """None if git does not answer. One process serves the whole refresh."""
        if not self._asks_git:
            return None
        self._process = self._process or start_git(
            self._top, "check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching"
        )
        try:
            rules = _deciding_rules(self._process, paths)
        except (OSError, EOFError):
            self._asks_git, self.has_git_failed = False, True
            return None
        return [path for path, rule in zip(paths, rules, strict=True) if rule and not rule.startswith(b"!")]

    def _matched_by_files(self, path: str) -> bool:
        """The nearest ignore file with a matching rule decides."""
        folder = path.rstrip("/")
        while folder:
            folder = folder.rpartition("/")[0]
            if pattern := self._list_of(folder).last_match(path[len(folder) :].lstrip("/")):
                return not pattern.is_exception
        return False

    def _list_of(self, folder: str) -> PatternList:
        if folder not in self._lists:
            names = [".gitignore"] if folder else [".git/info/exclude", ".gitignore"]
            lines = [line for name in names for line in _lines_of(os.path.join(self._root, folder, name))]
            self._lists[folder] = PatternList(ignore_patterns(lines))
        return self._lists[folder]

    @cached_property
    def _tracked_anyway(self) -> set[str]:
        """Files that are committed although a rule matches them, and their folders."""
        listing = self._git_text("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
        paths = set()
        for path in listing.split("\0"):
            while path and path not in paths:
                paths.add(path)
                path = path.rpartition("/")[0]
        return paths

    def _git_text(self, *arguments: str) -> str:
        return os.fsdecode((self._asks_git and ask_git(self._top, *arguments)) or b"").rstrip("\r\n")


def tracked_files(root: str) -> list[str] | None:
    with contextlib.closing(IgnoreRules(root)) as rules:
        return rules.tracked_files()


def _deciding_rules(process: "Popen[bytes] | None", paths: list[str]) -> list[bytes]:
    """For each path, the last rule that matches it, or nothing."""
    if not (process and process.stdin and process.stdout):
        raise EOFError
    # "./" keeps a name such as ":x" from being read as an option of the path.
    batches = [b""]
    for path in paths:
        question = b"./%s\0" % os.fsencode(path)
        if len(batches[-1]) + len(question) > _BATCH_BYTES:
            batches.append(b"")
        batches[-1] += question
    rules: list[bytes] = []
    watchdog = threading.Timer(TIMEOUT_SECONDS, process.kill)
    watchdog.daemon = True
    watchdog.start()
    try:
        for batch in batches:
            process.stdin.write(batch)
            process.stdin.flush()
            answers = b""
            while answers.count(0) < _FIELDS_PER_ANSWER * batch.count(0):
                if not (chunk := os.read(process.stdout.fileno(), 1 << 16)):
                    raise EOFError
                answers += chunk
            rules += answers.split(b"\0")[2::_FIELDS_PER_ANSWER]
    finally:
        watchdog.cancel()
    return rules


def _settled_stamp(path: str) -> int:
    settled_status(os.path.realpath(path))
    return followed_stamp(path)


def _lines_of(path: str) -> list[str]:
    """Like git, this follows no link and passes over what it may not read, which `status` lists."""
    if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_DOCUMENT_BYTES).splitlines()
