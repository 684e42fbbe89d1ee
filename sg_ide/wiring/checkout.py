"""What git tracks, and where the files on disk are not what it tracks."""

import os
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sg_ide.editors.rules_text import BEGIN
from sg_ide.git import ask_git

_MAX_LINK_BYTES = 4096
_MAX_LINK_STEPS = 40


class _Listing(NamedTuple):
    tracked: set[str]
    links: set[str]
    programs: set[str]
    # The blob of each file that git does not keep up to date on disk.
    skipped: dict[str, str]


class Checkout:
    def __init__(self, root: Path) -> None:
        self._root = root

    @property
    def is_known(self) -> bool:
        return self._listing is not None

    def is_tracked(self, path: Path) -> bool:
        tracked = self._listing.tracked if self._listing else ()
        return any(name.as_posix() in tracked for name in (path, *path.parents))

    def follow(self, path: Path) -> Path:
        """The real path, as it is in a checkout that has links."""
        real = Path(os.path.realpath(self._root / path))
        for _ in range(_MAX_LINK_STEPS):
            if not (link := self.text_link(real)):
                break
            target = os.fsdecode(link.read_bytes()).removeprefix("\ufeff").strip()
            real = Path(os.path.realpath(link.parent / target / real.relative_to(link)))
        return real

    def text_link(self, path: Path) -> Path | None:
        """The link at or above `path` that git wrote as a file with the target's name, as on Windows."""
        if not (self._listing and self._listing.links):
            return None
        for each in (path, *path.parents):
            if self._name(each) in self._listing.links and each.is_file() and not each.is_symlink():
                text = each.read_bytes() if each.stat().st_size <= _MAX_LINK_BYTES else b"\0"
                # One that already has our block is a file, so that the block can be taken out.
                return each if b"\0" not in text and BEGIN.encode() not in text else None
        return None

    def is_left_out(self, path: Path) -> bool:
        """Whether `path` is a tracked file that a sparse checkout does not have."""
        skipped = self._listing.skipped if self._listing else {}
        return bool(skipped) and self._name(path) in skipped and not os.path.lexists(path)

    def leaves_out_part_of(self, folder: str) -> bool:
        return bool(self.left_out_in(folder))

    def left_out_in(self, folder: str) -> list[str]:
        names = self._listing.skipped if self._listing else ()
        return [name for name in names if name.startswith(folder) and self.is_left_out(self._root / name)]

    def is_executable(self, path: Path) -> bool:
        """On Windows only git knows."""
        if os.name != "nt" and path.exists():
            return bool(path.stat().st_mode & 0o100)
        return self._listing is not None and self._name(path) in self._listing.programs

    def stored(self, path: Path) -> bytes | None:
        """What git has for a file that is left out. A partial clone may have nothing."""
        assert self._listing
        return ask_git(str(self._root), "cat-file", "blob", self._listing.skipped[self._name(path)])

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix() if path.is_relative_to(self._root) else ""

    @cached_property
    def _listing(self) -> _Listing | None:
        answer = ask_git(str(self._root), "ls-files", "--stage", "-t", "-z")
        if answer is None:
            return None
        listing = _Listing(set(), set(), set(), {})
        for row in os.fsdecode(answer).split("\0")[:-1]:
            details, _, name = row.partition("\t")
            tag, mode, blob, _ = details.split()
            listing.tracked.add(name)
            if mode == "120000":
                listing.links.add(name)
            if mode == "100755":
                listing.programs.add(name)
            if tag == "S":
                listing.skipped[name] = blob
        return listing


def sparse_fix(name: str) -> str:
    """A sparse checkout usually takes whole folders."""
    return f"Run `git sparse-checkout add {name.rpartition('/')[0] or f'/{name}'}`."
