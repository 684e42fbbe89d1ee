"""The files that a plan reads, each once, and the text that it wants them to have. Nothing is written."""

import copy
import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path

from sg_ide.editors.entries import ConfigEntry
from sg_ide.errors import SgError
from sg_ide.git import ask_git
from sg_ide.repo import STATE_DIR, refuse_link
from sg_ide.wiring.checkout import Checkout
from sg_ide.wiring.document import Document
from sg_ide.wiring.jsonc import JsonDocument
from sg_ide.wiring.plan import Change, WiringRequest
from sg_ide.wiring.records import FileRecord
from sg_ide.wiring.text import MalformedError
from sg_ide.wiring.toml import TomlDocument

MAX_FILE_BYTES = 100_000_000
BOM = "\ufeff"


class UnfollowedLinkError(SgError):
    """A link that came with the repository leads somewhere that we do not touch unasked."""


@dataclass
class Draft(Change):
    """A change that is still being worked out, in `text`."""

    record: FileRecord = field(default_factory=FileRecord)
    # A sparse checkout lacks the file, so `before` is what git has.
    left_out: bool = False
    # In a check, what this checkout did to line ends and modes does not count.
    as_committed: bool = False

    def __post_init__(self) -> None:
        # Bytes that are not UTF-8 pass through unchanged.
        content = (self.before or b"").decode("utf-8", "surrogateescape")
        self.text = self.original = content.removeprefix(BOM)
        self.bom = content[: len(content) - len(self.text)]
        self._document: Document | None = None

    @property
    def mentions_us(self) -> bool:
        """Asked before parsing, this keeps a broken file that holds nothing of ours from being an error."""
        return "sg-ide" in self.text or "sg_ide" in self.text

    def parsed_as(self, path: Path) -> Document:
        """`path` is the name under which the editor reads the file."""
        kind = TomlDocument if path.suffix == ".toml" else JsonDocument
        if not isinstance(self._document, kind) or self._document.text != self.text:
            self._document = kind(self.text)
        if isinstance(self._document, JsonDocument):
            self._document.hollow = self.record.hollow
        return self._document

    def copy_with(self, record: FileRecord) -> "Draft":
        """A draft on which to try an edit."""
        trial = copy.copy(self)
        trial.original, trial.record = self.text, copy.deepcopy(record)
        trial._document = copy.copy(self._document)
        return trial

    def change(self) -> Change | None:
        lacks_mode = self.kind == "executable" and os.name != "nt" and not os.access(self.path, os.X_OK)
        if self.text == self.original and (self.left_out or not lacks_mode):
            return None
        content = (self.bom + self.text).encode("utf-8", "surrogateescape")
        # Without the texts, which may be large.
        change = Change(**{each.name: getattr(self, each.name) for each in fields(Change)})
        change.after = content if content or self.record.was_empty else None
        return change


class Drafts:
    def __init__(self, request: WiringRequest) -> None:
        self.request, self.root, self.machine = request, request.root, request.machine
        self.checkout = Checkout(request.root)
        self._opened: dict[Path, Draft] = {}
        self._ignored: dict[str, bool] = {}
        self._first_names: dict[tuple[int, int, bool], Path] = {}

    def resolve(self, path: Path) -> Path:
        """Two names of one file resolve alike, so that it gets one block."""
        real = self.checkout.follow(path)
        if os.path.isfile(real) and (status := real.stat()).st_nlink > 1:
            identity = (status.st_dev, status.st_ino, real.is_relative_to(self.root))
            return self._first_names.setdefault(identity, real)
        return real

    def has(self, name: str | Path) -> bool:
        """Whether a full checkout has this file or, for a name that ends in a slash, this folder."""
        real = self.checkout.follow(Path(name))
        if str(name).endswith("/"):
            return os.path.isdir(real) or self.checkout.leaves_out_part_of(str(name))
        return os.path.isfile(real) or self.checkout.is_left_out(real)

    def slot(self, entry: ConfigEntry) -> str:
        """Names a place in a file. Entries with one slot are one entry, whichever editors want it."""
        keys = "/".join(getattr(entry, "keys", ()))
        return f"{self.resolve(entry.path)}#{entry.kind}/{keys}"

    def check_link(self, path: Path) -> bool:
        """Whether a link in the repository leads to `path`. Raises for one that is not to be followed."""
        if path.parts[:1] == (STATE_DIR,):
            refuse_link(str(self.root), path.as_posix())
        real = self.checkout.follow(path)
        linked = not path.is_absolute() and real != self.root / path
        if linked and not self.request.follow_links and not self._is_safe_link(path, real):
            raise UnfollowedLinkError(
                f"{path.as_posix()} is a link to {self.machine.shorten(real)}, outside the repository's "
                "own files, so it was not followed.",
                "Pass --follow-links if you trust it.",
            )
        return linked

    def open(self, path: Path) -> Draft:
        real, linked = self.resolve(path), self.check_link(path)
        leaves = path.is_absolute() or not real.is_relative_to(self.root)
        if real not in self._opened:
            inside = real.is_relative_to(self.root) and (
                not leaves or real.is_relative_to(self.root / ".git")
            )
            name = real.relative_to(self.root).as_posix() if inside else self.machine.shorten(real)
            through = path.as_posix() if linked and leaves else None
            left_out = self.checkout.is_left_out(real)
            content = self.checkout.stored(real) if left_out else _read(real)
            if left_out and content is None:
                raise MalformedError("is outside the sparse checkout")
            if b"\0" in (content or b""):
                raise MalformedError("is not UTF-8 text (it may be UTF-16)")
            self._opened[real] = Draft(
                real, name, content, outside=not inside, through=through, left_out=left_out
            )
            self._opened[real].as_committed = self.request.tracked_only
        return self._opened[real]

    def whole_file(self, path: Path) -> Change:
        """The start of a change to a file in the repository that need not be text."""
        self.check_link(path)
        real = self.checkout.follow(path)
        inside = real.is_relative_to(self.root)
        content = self.checkout.stored(real) if self.checkout.is_left_out(real) else _read(real)
        name = real.relative_to(self.root).as_posix() if inside else self.machine.shorten(real)
        return Change(real, name, content, outside=not inside, through=None if inside else path.as_posix())

    def peek(self, path: Path) -> Draft | None:
        """The draft of a file that exists and may be read."""
        try:
            return self.open(path) if self.has(path) else None
        except (UnfollowedLinkError, MalformedError):
            return None

    def changes(self) -> list[Change]:
        return [change for draft in self._opened.values() if (change := draft.change())]

    def is_tracked(self, path: Path) -> bool:
        return self.checkout.is_tracked(path)

    def is_shared(self, path: Path) -> bool:
        """Whether writing to `path` would change a tracked file, also through a link."""
        real = self.resolve(path)
        names = [path, real.relative_to(self.root)] if real.is_relative_to(self.root) else [path]
        return not path.is_absolute() and any(map(self.is_tracked, names))

    def ignored(self, names: Iterable[str]) -> set[str]:
        """Those of `names` that git ignores, or would if they existed."""
        names, known = list(names), self._ignored
        if new := [name for name in names if name not in known]:
            asked = b"".join(os.fsencode(f"./{name}\0") for name in new)
            listing = ask_git(str(self.root), "check-ignore", "-z", "--stdin", given=asked)
            found = set(os.fsdecode(listing or b"").split("\0"))
            known |= {name: f"./{name}" in found for name in new}
        return {name for name in names if known[name]}

    def is_ignored(self, path: Path) -> bool:
        real = self.resolve(path)
        return real.is_relative_to(self.root) and bool(self.ignored([real.relative_to(self.root).as_posix()]))

    def _is_safe_link(self, path: Path, real: Path) -> bool:
        """A link that the user made, such as one to their dotfiles, is theirs. One from a clone is not."""
        alike = real.suffix == path.suffix
        if not real.is_relative_to(self.root):
            return alike and self.checkout.is_known and not self.is_tracked(path)
        target = real.relative_to(self.root)
        if ".git" in (part.lower() for part in target.parts):
            return False
        return alike or real.suffix == ".md" or real.name.endswith("rules") or self.is_tracked(target)


def _read(path: Path) -> bytes | None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise MalformedError("is not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise MalformedError(f"is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError) as error:
        # Windows raises the first for both.
        blocker = next((parent for parent in path.parents if parent.exists()), None)
        if blocker is None or blocker.is_dir():
            return None
        raise MalformedError(
            f"cannot be created, because {blocker.name} is a file and not a folder"
        ) from error
    except OSError as error:
        raise MalformedError(f"cannot be read ({error.strerror})") from error
    return content
