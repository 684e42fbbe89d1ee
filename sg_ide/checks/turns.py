"""What a conversation's current turn started from, and what the agent has been told.

A prompt starts no program, so it notes only the time and the end of git's log of HEAD. Work that was
uncommitted then is told apart by copies of the files that had changed last.
"""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Iterable

from sg_ide.locking import FileLock
from sg_ide.members import git_folder, repositories_in
from sg_ide.memory.guards import ON_CODE
from sg_ide.memory.in_force import guards_in_force
from sg_ide.memory.log import DAY_SECONDS, Conversation, checksum, private_opener
from sg_ide.multi_root import on_disk
from sg_ide.repo import folders_up_to_checkout, local_path

FOLDER = "turns"
MAX_COPIES = 60
MAX_COPIED_CHARS = 1_500_000
KEPT_SECONDS = DAY_SECONDS

Copies = dict[str, str | None]
"""Each file's text, or None where it did not exist."""


class Turn:
    def __init__(self, root: str, conversation: str) -> None:
        self._root = root
        self._name = f"{FOLDER}/{Conversation(root, conversation).name}"

    def start(self) -> None:
        # In a read-only repository nothing will change.
        if not os.access(self._root, os.W_OK):
            return
        if not self._read("start"):
            self._forget_old_turns()
        if os.path.isfile(self._path("next")):
            with contextlib.suppress(FileNotFoundError):
                os.replace(self._path("next"), self._path("copies"))
        logs = {member: head_log(folder) for member, folder in repositories_in(self._root).items()}
        try:
            if any(guard.kind in (*ON_CODE, "edit") for guard in guards_in_force(self._root)):
                self._copy_recent_files()
        finally:
            lengths = {
                member: os.path.getsize(log) if os.path.isfile(log) else 0 for member, log in logs.items()
            }
            self._write("start", json.dumps(lengths).encode())

    def started(self) -> tuple[int, dict[str, int]]:
        """The time on the disk's own clock, or 0 with no prompt, and the length of each `head_log`."""
        try:
            lengths = json.loads(self._read("start"))
        except ValueError:
            return 0, {}
        if not isinstance(lengths, dict):
            # A turn that began before an upgrade has the root's length alone.
            lengths = {"": lengths}
        return os.stat(self._path("start")).st_mtime_ns, lengths

    def copies(self) -> Copies:
        # Torn ones leave the last commit to compare with.
        try:
            copies: Copies = json.loads(zlib.decompress(self._read("copies")))
        except (zlib.error, ValueError):
            return {}
        return copies

    def end(self, changed: Iterable[tuple[str, str | None]]) -> None:
        """The next turn starts from these texts, also where its prompt takes no copies."""
        self._keep_copies("next", [*changed, *self.copies().items()])

    def not_yet_told(self, keys: Iterable[str], *, once: str = "") -> set[str]:
        """Those of `keys` that are new, which from now on they are not. None if `once` was given before.

        It raises where this cannot be recorded, so that nothing is ever said again and again.
        """
        with FileLock(self._path("lock", create=True), wait_seconds=1.0):
            told = set(self._read("told").decode(errors="replace").split())
            new = {key for key in keys if checksum(key) not in told}
            if not new or (once and checksum(once) in told):
                return set()
            self._write("told", "".join(f"{checksum(key)}\n" for key in (*new, once)).encode(), "ab")
        return new

    def _forget_old_turns(self) -> None:
        folder = local_path(self._root, FOLDER)
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            # Another conversation may be doing the same.
            with contextlib.suppress(FileNotFoundError):
                if time.time() - os.lstat(f"{folder}/{name}").st_mtime > KEPT_SECONDS:
                    os.unlink(f"{folder}/{name}")

    def _copy_recent_files(self) -> None:
        from sg_ide.index.recent import recently_changed
        from sg_ide.index.source import read_source
        from sg_ide.index.store import open_index

        paths = [path for path, text in self.copies().items() if text is None]
        if index := open_index(self._root):
            with index:
                paths += recently_changed(index, MAX_COPIES)
        exists = {path: os.path.lexists(on_disk(self._root, path)) for path in paths}
        texts = ((path, read_source(self._root, path)) for path in exists)
        self._keep_copies("copies", (each for each in texts if each[1] is not None or not exists[each[0]]))

    def _keep_copies(self, suffix: str, copies: Iterable[tuple[str, str | None]]) -> None:
        """As many as fit, in order. They are compressed, so that no search of the tree finds them."""
        kept: Copies = {}
        room = MAX_COPIED_CHARS
        for path, text in copies:
            if path not in kept and len(text or "") <= room:
                kept[path] = text
                room -= len(text or "")
        if kept != self.copies():
            self._write(suffix, zlib.compress(json.dumps(kept).encode(), 1))

    def _path(self, suffix: str, *, create: bool = False) -> str:
        return local_path(self._root, f"{self._name}.{suffix}", create=create)

    def _read(self, suffix: str) -> bytes:
        path = self._path(suffix)
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            return file.read()

    def _write(self, suffix: str, content: bytes, mode: str = "wb") -> None:
        with open(self._path(suffix, create=True), mode, opener=private_opener) as file:
            file.write(content)


def head_log(root: str) -> str:
    """The file in which git notes each move of HEAD."""
    return os.path.join(git_folder(folders_up_to_checkout(root)[-1]), "logs", "HEAD")
