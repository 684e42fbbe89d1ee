"""Give a workspace's paths in a form that can be opened from where the agent stands."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar, cast

from sg_ide.errors import SgError
from sg_ide.members import holder_of, members_of
from sg_ide.multi_root import folders_of, on_disk, path_from
from sg_ide.repo import find_root
from sg_ide.workspace import root_for_command

# In JSON, these hold what somebody wrote, and no path of ours.
_WRITTEN_KEYS = frozenset(("code", "signature", "doc", "summary", "task", "symbol", "name", "pattern", "url"))
_FENCED = r"(?ms)(^(`{3,})[^\n]*\n.*?^\2$)"
_LONGEST_PATH = 500

T = TypeVar("T")


class Standpoint:
    def __init__(self, root: str, folder: str | None, repository: str = "") -> None:
        """Paths are given from `folder`, or whole if there is none. `repository` is the asker's own."""
        self.root, self.folder, self.repository = root, folder, repository or root
        self.is_at_root = folder == root

    @property
    def place(self) -> str:
        """The folder's own path from the root."""
        return (self.folder and path_from(self.root, self.folder)) or ""

    def path(self, path: str) -> str:
        if self.is_at_root or not path:
            return path
        full_path = on_disk(self.root, path)
        if self.folder and os.path.splitdrive(full_path)[0] == os.path.splitdrive(self.folder)[0]:
            full_path = os.path.relpath(full_path, self.folder)
        return full_path.replace(os.sep, "/")

    def globs(self, globs: Sequence[str]) -> tuple[str, ...]:
        """Those that start at the root. A bare name, or `**/name`, means the same from anywhere."""

        def moved(glob: str) -> str:
            if self.is_at_root or "/" not in glob.rstrip("/") or glob.startswith("**"):
                return glob
            path = self.path(glob.lstrip("/")) + "/" * glob.endswith("/")
            return path if "/" in path.rstrip("/") else f"./{path}"

        return tuple("!" * glob.startswith("!") + moved(glob.removeprefix("!")) for glob in globs)

    def text(self, text: str) -> str:
        """Code in a fence stays as it is."""
        if self.is_at_root:
            return text
        parts = re.split(_FENCED, text) if "```" in text else [text]
        parts[::3] = [self._starts.sub(self._moved, prose) for prose in parts[::3]]
        del parts[2::3]
        return "".join(parts)

    def data(self, value: T, key: str = "") -> T:
        """A report's JSON form."""
        moved: Any = value
        if self.is_at_root or key in _WRITTEN_KEYS:
            return value
        if isinstance(value, dict):
            moved = {name: self.data(inner, name) for name, inner in value.items()}
        elif isinstance(value, list):
            moved = [self.data(inner) for inner in value]
        elif isinstance(value, str):
            moved = self.path(value) if key == "path" else self.text(value)
        return cast(T, moved)

    @contextmanager
    def in_refusals(self) -> Iterator[None]:
        """For an error that lists places to choose from."""
        try:
            yield
        except SgError as error:
            if self.is_at_root:
                raise
            raise SgError(self.text(error.cause), self.text(error.fix), error.severity) from error

    @cached_property
    def _starts(self) -> re.Pattern[str]:
        """Only the start of a path changes: a name at the root, or the folders on the way to ours."""
        names = self.place.split("/")
        tops = list(folders_of(self.root)) or os.listdir(self.root)
        folders = {*tops, *("/".join(names[:depth]) for depth in range(1, len(names) + 1))} - {""}
        choices = [
            *(re.escape(f"{folder}/") for folder in sorted(folders, key=len, reverse=True)),
            # A word such as `Makefile` is taken for the file only before a line or a symbol.
            *(re.escape(name) + (r"(?![\w/-]|\.\w)" if "." in name else r"(?=:[\d:])") for name in tops),
        ]
        return re.compile(rf"(?<![^\s(\[`])(?:{'|'.join(choices)})")

    @cached_property
    def _members(self) -> list[str]:
        return members_of(self.root)

    def _is_ours(self, start: str, after: str) -> bool:
        """A docstring or a note may speak of its own repository's `src/`, which is not the root's."""
        word = re.split(r"[\s:,;)`]", after, maxsplit=1)[0]
        with_spaces = re.split(r"[:\n]", after, maxsplit=1)[0]
        is_place = re.match(r":[\d:]", after[len(word) :])
        on_disk_too = (
            os.path.lexists(on_disk(self.root, start + rest)) for rest in (word.rstrip("."), with_spaces)
        )
        return bool(is_place) or any(on_disk_too) or bool(holder_of(self._members, start + word))

    def _moved(self, start: re.Match[str]) -> str:
        if not self._is_ours(start[0], start.string[start.end() : start.end() + _LONGEST_PATH]):
            return start[0]
        moved = self.path(start[0].removesuffix("/"))
        if not start[0].endswith("/"):
            return moved
        goes_on = start.string[start.end() : start.end() + 1].strip()
        return "" if moved == "." and goes_on else f"{moved}/"


def standpoint_of_command(start: str) -> Standpoint:
    """A repository's own paths are the same inside a workspace as outside one."""
    repository = find_root(start)
    return Standpoint(root_for_command(repository), repository, repository)
