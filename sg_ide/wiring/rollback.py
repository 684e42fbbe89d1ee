"""What a run is about to change, written down first so that it can be undone after a failure or a kill."""

import base64
import contextlib
import hashlib
import json
import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sg_ide.atomic import staging_path, write_atomically
from sg_ide.open_files import remove_file
from sg_ide.ownership import give_to_folder_owner, make_folders
from sg_ide.wiring.plan import Change

FORMAT_VERSION = 1


class RollbackLog:
    """Only a log with the `seal` of the lock beside it is believed, which no clone can bring."""

    def __init__(self, folder: Path, seal: str) -> None:
        self.path, self._seal = folder / "wire.journal", seal

    def begin(self, changes: Iterable[Change]) -> None:
        steps = [
            {
                "path": str(change.path),
                "is_link": change.kind == "link",
                "before": _encode(change.before),
                "after": _digest(change.after),
                "mode": None if change.before is None else stat.S_IMODE(change.path.lstat().st_mode),
                "new_folders": list(map(str, missing_folders(change.path.parent))),
            }
            for change in changes
        ]
        # It holds copies of files that may be private.
        self.end()
        self.path.touch(mode=0o600)
        give_to_folder_owner(self.path)
        write_atomically(self.path, json.dumps({**self._header(), "steps": steps}).encode())

    def end(self) -> None:
        remove_file(self.path)
        remove_file(staging_path(str(self.path)))

    def roll_back(self) -> bool:
        """Restore each file that still has what the run wrote. Returns whether there was a run to undo."""
        steps = self._steps()
        for step in reversed(steps):
            _undo(step)
        self.end()
        return bool(steps)

    def _header(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, "seal": self._seal}

    def _steps(self) -> list[dict[str, Any]]:
        if self.path.is_symlink() or not self.path.is_file():
            return []
        header = json.dumps(self._header()).removesuffix("}").encode()
        with self.path.open("rb") as file:
            if file.read(len(header)) != header:
                return []
            steps: list[dict[str, Any]] = json.loads(header + file.read())["steps"]
        return steps


def current_content(path: Path) -> bytes | None:
    if path.is_symlink():
        return os.fsencode(os.readlink(path))
    return path.read_bytes() if path.is_file() else None


def missing_folders(folder: Path) -> list[Path]:
    """`folder` and those above it that do not exist yet, the deepest first."""
    return [each for each in (folder, *folder.parents) if not each.exists()]


def remove_if_empty(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        folder.rmdir()
        return True
    return False


def _undo(step: dict[str, Any]) -> None:
    path, before = Path(step["path"]), _decode(step["before"])
    remove_file(staging_path(str(path)))
    content = current_content(path)
    # Release 0.1.0 logged the content itself.
    if step["after"] in (_digest(content), _encode(content)):
        if before is None or step["is_link"]:
            remove_file(path)
        if before is not None:
            make_folders(path.parent)
            if step["is_link"]:
                path.symlink_to(os.fsdecode(before))
                give_to_folder_owner(path)
            else:
                write_atomically(path, before)
                path.chmod(step["mode"])
    for folder in step["new_folders"]:
        remove_if_empty(Path(folder))


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _encode(content: bytes | None) -> str | None:
    return None if content is None else base64.b64encode(content).decode()


def _decode(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text)
