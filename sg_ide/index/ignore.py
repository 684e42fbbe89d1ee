"""Git's ignore rules and the `exclude` setting, with or without git."""

import contextlib
import os
from functools import cached_property
from typing import Any

from pathspec import GitIgnoreSpec

from sg_ide.config import read_config, setting
from sg_ide.git import ask_git
from sg_ide.repo import MAX_DOCUMENT_BYTES


class IgnoreRules:
    def __init__(self, root: str) -> None:
        self._root = root
        self._specs: dict[str, GitIgnoreSpec | None] = {}
        self._excluded = _compile(list(map(str, setting(read_config(root), "index", "exclude", []))))

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        candidate = f"{path}/" if is_folder else path
        if self._excluded and self._excluded.match_file(candidate):
            return True
        return self._git_ignores(candidate) and path not in self._tracked_anyway

    def _git_ignores(self, candidate: str) -> bool:
        """The nearest ignore file with a matching rule decides."""
        folder = candidate.rstrip("/")
        while folder:
            folder = folder.rpartition("/")[0]
            spec = self._spec_of(folder)
            verdict = spec.check_file(candidate[len(folder) :].lstrip("/")).include if spec else None
            if verdict is not None:
                return verdict
        return False

    def _spec_of(self, folder: str) -> GitIgnoreSpec | None:
        if folder not in self._specs:
            own_file = os.path.join(self._root, folder, ".gitignore")
            sources = [] if folder else self._shared_ignore_files()
            # Git does not follow a linked .gitignore either.
            sources += [] if os.path.islink(own_file) else [own_file]
            self._specs[folder] = _compile([line for source in sources for line in _lines_of(source)])
        return self._specs[folder]

    def _shared_ignore_files(self) -> list[str]:
        exclude_file = self._git_text("rev-parse", "--git-path", "info/exclude")
        if not exclude_file:
            return []
        config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        personal = self._git_text("config", "--global", "--includes", "--path", "core.excludesFile")
        return [
            personal or os.path.join(config_home, "git", "ignore"),
            os.path.join(self._root, exclude_file),
        ]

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
        return os.fsdecode(ask_git(self._root, *arguments) or b"").rstrip("\r\n")


def _lines_of(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_DOCUMENT_BYTES).splitlines()


def _compile(lines: list[str]) -> GitIgnoreSpec | None:
    patterns: list[Any] = []
    for line in lines:
        # Git passes over a malformed rule and keeps the others.
        with contextlib.suppress(ValueError):
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns) if patterns else None
