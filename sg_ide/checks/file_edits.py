"""Files with their text before and after a change. `git diff` would run the repository's own programs."""

import os
import stat
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.git import ask_git, start_git
from sg_ide.index.revisions import blob_id, committed_files, staged_files
from sg_ide.index.scan import stamp_of
from sg_ide.index.source import MAX_FILE_BYTES, decode_source
from sg_ide.members import below, repositories_in
from sg_ide.repo import folders_up_to_checkout, is_inside

MAX_HASHED_BYTES = 200_000_000
BINARY, TOO_LARGE = "\0binary", "\0too large"
"""What stands for the text of such a file."""


class FileEdit(NamedTuple):
    path: str
    before: str | None
    """None where the file does not exist."""
    after: str | None


Comparisons = list[list[FileEdit]]
"""The changed files against one earlier state, and then against each further one, as in a merge."""


def checkouts_in(root: str) -> dict[str, str]:
    """Of the root and its members, those that git knows."""
    repositories = repositories_in(root).items()
    tops = {member: folders_up_to_checkout(folder)[-1] for member, folder in repositories}
    return {member: folder for member, folder in repositories if os.path.exists(f"{tops[member]}/.git")}


def compare_in_each(
    checkouts: Mapping[str, str],
    is_wanted: Callable[[str], bool],
    compare: Callable[["GitFiles", str], Comparisons],
) -> Comparisons:
    """As one change, with paths from the root. `compare` is given each one's files and its member."""
    found: dict[str, Comparisons] = {}
    for member, folder in checkouts.items():
        found[member] = compare(GitFiles(folder, partial(_is_wanted_in, member, is_wanted)), member)
    return [
        [
            edit._replace(path=below(member, edit.path))
            for member, own in found.items()
            for edit in own[min(position, len(own) - 1)]
        ]
        for position in range(max(map(len, found.values()), default=1))
    ]


def _is_wanted_in(member: str, is_wanted: Callable[[str], bool], path: str) -> bool:
    return is_wanted(below(member, path))


class GitFiles:
    """The files under `root` that git tracks or would track. `is_wanted` spares reading the others."""

    def __init__(self, root: str, is_wanted: Callable[[str], bool] = lambda _path: True) -> None:
        self.top = folders_up_to_checkout(root)[-1]
        self._root, self._is_wanted = root, is_wanted
        self.prefix = f"{root[len(self.top) :]}/".replace(os.sep, "/").lstrip("/")

    def staged(self, commit: str | None, index_file: str = "") -> list[FileEdit]:
        old = self._inside(committed_files(self.top, commit))
        new = self._inside({path: blob for path, (blob, _) in staged_files(self.top, index_file).items()})
        paths = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
        texts = self._texts(blobs[path] for path in paths for blobs in (old, new) if path in blobs)
        edits = (FileEdit(path, texts.get(old.get(path, "")), texts.get(new.get(path, ""))) for path in paths)
        return list(filter(_differs, edits))

    def on_disk(
        self, commit: str | None, since_ns: int = 0, copies: Mapping[str, str | None] | None = None
    ) -> list[FileEdit]:
        """With `since_ns`, only files touched from then on. `copies` are texts that outrank the commit's."""
        copies = copies or {}
        old = self._inside(committed_files(self.top, commit))
        staged = {} if since_ns else staged_files(self.top)
        listed = self._listed()
        new: dict[str, str | None] = {}
        for path in sorted({*listed, *old, *filter(self._is_wanted, copies)}):
            status = self._status(path)
            if status is None:
                is_left_out = listed.get(path) == "S"
                if not is_left_out and self._folder_time(path) >= since_ns:
                    new[path] = None
            elif stat.S_ISREG(status.st_mode) and max(status.st_mtime_ns, status.st_ctime_ns) >= since_ns:
                is_as_committed = staged.get(self.prefix + path) == (old.get(path), stamp_of(status))
                if not is_as_committed and (text := self._read(path, status, old.get(path))) is not None:
                    new[path] = text
        texts = self._texts(old[path] for path in new if path in old and path not in copies)
        edits = (FileEdit(path, copies.get(path, texts.get(old.get(path, ""))), new[path]) for path in new)
        return list(filter(_differs, edits))

    def _listed(self) -> dict[str, str]:
        """Each path with git's tag for it."""
        listing = ask_git(self.top, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
        if listing is None:
            raise SgError("Checking a change needs git, and a git repository that it can read.")
        return self._inside({row[2:]: row[0] for row in listing.decode(errors="replace").split("\0") if row})

    def _inside(self, by_path: Mapping[str, str]) -> dict[str, str]:
        start = len(self.prefix)
        inside = {path[start:]: value for path, value in by_path.items() if path.startswith(self.prefix)}
        return {path: value for path, value in inside.items() if self._is_wanted(path)}

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(f"{self._root}/{path}")
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _folder_time(self, path: str) -> int:
        """When the nearest folder above a missing file last gained or lost an entry."""
        folder = path.rpartition("/")[0]
        status = self._status(folder)
        return status.st_mtime_ns if status else self._folder_time(folder)

    def _read(self, path: str, status: os.stat_result, old_blob: str | None) -> str | None:
        """None if it is that very blob, or lies behind a link that leaves the repository."""
        if not is_inside(self._root, path):
            return None
        if status.st_size > (MAX_HASHED_BYTES if old_blob else MAX_FILE_BYTES):
            return TOO_LARGE
        with open(os.path.join(self._root, path), "rb") as file:
            content = file.read()
        return None if old_blob and blob_id(content, len(old_blob)) == old_blob else _as_text(content)

    def _texts(self, blobs: Iterable[str]) -> dict[str, str]:
        wanted = list(dict.fromkeys(blobs))
        git = start_git(self.top, "cat-file", "--batch") if wanted else None
        texts = {}
        if git:
            assert git.stdin and git.stdout
            with git:
                for blob in wanted:
                    git.stdin.write(f"{blob}\n".encode())
                    git.stdin.flush()
                    size = git.stdout.readline().rpartition(b" ")[2].strip()
                    if not size.isdigit():
                        break
                    texts[blob] = _as_text(git.stdout.read(int(size) + 1)[:-1])
        if len(texts) < len(wanted):
            raise SgError("Git lacks an earlier version of a file.", "In a partial clone, fetch it first.")
        return texts


def _as_text(content: bytes) -> str:
    return (
        BINARY if b"\0" in content else TOO_LARGE if len(content) > MAX_FILE_BYTES else decode_source(content)
    )


def _differs(edit: FileEdit) -> bool:
    """Line ends alone are no difference. Files without a text get here only if their bytes differ."""
    return edit.before != edit.after or edit.after in (BINARY, TOO_LARGE)
