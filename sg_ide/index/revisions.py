"""Which files differ from a commit, without `git diff`, which would run the repository's own programs."""

import hashlib
import os
import re
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.index import exclusions
from sg_ide.index.file_types import has_known_type, indexed_text, size_limit
from sg_ide.index.schema import paths_below
from sg_ide.index.source import decode_source, read_source
from sg_ide.index.store import Index
from sg_ide.members import below, in_member, within
from sg_ide.multi_root import on_disk

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "develop")
_STAGED_FILE = re.compile(
    rb"(\d+) (\w+) \d\t([^\0]*)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n"
    rb"[^\n]*\n[^\n]*\n  size: (\d+)[^\n]*\n"
)
_COMMITTED_FILE = re.compile(rb"(?:^|(?<=\0))100\d+ blob (\w+)\t([^\0]*)")


class ChangedFile(NamedTuple):
    path: str
    old_blob: str | None
    """None for a new file."""
    is_deleted: bool = False


def commit_named(root: str, revision: str) -> str:
    """The commit to compare with. `main...` and `main...HEAD` mean where this branch left `main`."""
    start, dots, end = [*re.split(r"(\.\.\.?)", revision, maxsplit=1), "", ""][:3]
    commit = commit_or_none(root, start)
    if commit is None:
        raise SgError(f"Git knows no commit called {start!r} here.")
    if end and commit_or_none(root, end) != commit_or_none(root, "HEAD"):
        raise SgError("A range must end at the code on disk.", f"Check out {end!r}, or give one revision.")
    base = merge_base(root, commit) if dots == "..." else commit
    if base is None:
        raise SgError(f"{start!r} and HEAD have no commit in common.", "In a shallow clone, fetch more.")
    return base


def commit_or_none(root: str, revision: str) -> str | None:
    if revision.startswith(("-", "^")) or not revision.isprintable():
        return None
    return _word(ask_git(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"))


def submodule_commit(root: str, path: str, commit: str | None) -> str | None:
    listed = ask_git(root, "--literal-pathspecs", "ls-tree", commit, "--", path) if commit else None
    return listed.split()[2].decode() if listed and listed.startswith(b"160000") else None


def branch_point(root: str) -> tuple[str, str] | None:
    """The default branch, and the commit at which HEAD left it."""
    for branch in _DEFAULT_BRANCHES:
        if commit := commit_or_none(root, branch):
            base = merge_base(root, commit)
            return (branch, base) if base else None
    return None


def staged_files(root: str, index_file: str = "") -> dict[str, tuple[str, int]]:
    """Each staged file's blob, and the stamp that the file had then."""
    listing = ask_git(root, "ls-files", "-z", "--stage", "--debug", index_file=index_file)
    if listing is None:
        raise SgError("Comparing with a revision needs git, and a git repository that it can read.")
    files = {}
    for mode, blob, name, changed, changed_ns, modified, modified_ns, size in _STAGED_FILE.findall(listing):
        # The same sum as `stamp_of`. Where git rounds its times, the file is read instead.
        stamp = (int(changed) + int(modified)) * 10**9 + int(changed_ns) + int(modified_ns) + int(size)
        if mode.startswith(b"100"):
            files[name.decode(errors="replace")] = blob.decode(), stamp
    return files


def committed_files(root: str, commit: str | None) -> dict[str, str]:
    """Each file's blob."""
    listing = ask_git(root, "ls-tree", "-r", "-z", commit) if commit else b""
    if listing is None:
        raise SgError(f"Git could not list the files of {commit}.", "In a partial clone, fetch it first.")
    return {name.decode(errors="replace"): blob.decode() for blob, name in _COMMITTED_FILE.findall(listing)}


class WorkingTree:
    """One repository's indexed files, with the blob that git has staged for each that is untouched since."""

    def __init__(self, index: Index, member: str = "") -> None:
        self._index, self._member = index, member
        self.folder = on_disk(index.root, member)
        staged = {below(member, path): each for path, each in staged_files(self.folder).items()}
        inside, bounds = paths_below(member)
        rows = index.db.execute(
            f"SELECT path, stamp FROM files JOIN entries USING (path) WHERE {inside} ORDER BY path", bounds
        )
        self._stamps: dict[str, int] = {
            path: stamp for path, stamp in rows if index.member_of(path) == member
        }
        self._blobs = {
            path: blob for path, (blob, stamp) in staged.items() if self._stamps.get(path) == stamp
        }

    def files_changed_since(self, commit: str | None) -> list[ChangedFile]:
        """In order of path. With no commit, every file is new."""
        old = {below(self._member, path): blob for path, blob in committed_files(self.folder, commit).items()}
        changed = [
            ChangedFile(path, old.get(path)) for path in self._stamps if not self._is(path, old.get(path))
        ]
        deleted = [
            ChangedFile(path, blob, is_deleted=True)
            for path, blob in old.items()
            if path not in self._stamps and has_known_type(path) and self._was_deleted(path)
        ]
        return sorted(changed + deleted, key=lambda file: file.path)

    def _is(self, path: str, blob: str | None) -> bool:
        if blob is None or path in self._blobs:
            return blob is not None and self._blobs[path] == blob
        text = read_source(self._index.root, path, size_limit(path)) or ""
        # Git may have stored either line end. Any other difference is settled by comparing the texts.
        return any(blob_id(each.encode(), len(blob)) == blob for each in _with_either_line_end(text))

    def _was_deleted(self, path: str) -> bool:
        """Whether it is gone, and would be in the index if it were not."""
        folders = within(self._member, path).split("/")[:-1]
        return not (
            os.path.lexists(on_disk(self._index.root, path))
            or self._index.deny_rules.reason(path)
            or exclusions.printable_name(path) != path
            or exclusions.file_name_reason(path)
            or not exclusions.UNREPORTED_FOLDERS.isdisjoint(folders)
            or any(exclusions.folder_name_reason(folder, ()) for folder in folders)
        )


def blob_text(root: str, blob: str, path: str) -> str | None:
    """As the index would have read it. None if this clone lacks it, or it is too large to be indexed."""
    root = in_member(root, path)[0]
    size = _word(ask_git(root, "cat-file", "-s", blob))
    content = ask_git(root, "cat-file", "blob", blob) if size and int(size) <= size_limit(path) else None
    return None if content is None else indexed_text(path, decode_source(content))


def _with_either_line_end(text: str) -> tuple[str, str]:
    return text, text.replace("\n", "\r\n")


def blob_id(content: bytes, length: int) -> str:
    stored = b"blob %d\0%s" % (len(content), content)
    return hashlib.new("sha1" if length == 40 else "sha256", stored, usedforsecurity=False).hexdigest()


def merge_base(root: str, commit: str) -> str | None:
    return _word(ask_git(root, "merge-base", commit, "HEAD"))


def _word(output: bytes | None) -> str | None:
    return output.decode().strip() if output else None
