"""The local log: one append-only file of JSON lines for each conversation.

Conversations share no file, so they never wait for each other, and a kill can tear only the last line.
"""

import json
import os
import time
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from sg_ide.locking import FileLock
from sg_ide.repo import local_path

LOG_FOLDER = "log"
FORMAT_VERSION = 1
MAX_FILE_BYTES = 64_000_000
MAX_TIME = 2**33
DAY_SECONDS = 86_400
PRUNED_MARKER = "pruned"


class Served(NamedTuple):
    """One thing that an injection gave the model, or pointed back to."""

    section: str
    key: str
    version: str
    path: str
    size: int
    """Bytes of its text."""
    is_pointer: bool


class LogEntry(NamedTuple):
    event: str
    """`decision`, or what the hook was called for: `prompt`, `edit`, `compact` and so on."""
    time: float
    host: str = ""
    conversation: str = ""
    text: str = ""
    kind: str = ""
    turn: str = ""
    """Equal for two deliveries of one event."""
    reply: str = ""
    """A checksum of the injected text."""
    files: tuple[str, ...] = ()
    served: tuple[Served, ...] = ()
    tokens: int = 0
    saved_tokens: int = 0
    milliseconds: int = 0


class Conversation:
    """The files of one conversation. What belongs to none, such as a decision typed in a shell, has id ``."""

    def __init__(self, root: str, identifier: str) -> None:
        self.root = root
        self.id = identifier
        # The id comes from the host, so only its plain characters reach a file name.
        plain = "".join(c for c in identifier[:60] if c.isascii() and (c.isalnum() or c in "-_"))
        self.name = f"c-{plain}-{checksum(identifier)}"

    def locked(self, wait_seconds: float = 10.0) -> FileLock:
        """Writers hold this. Readers need not."""
        return lock_log(self.root, self.name, wait_seconds)

    def entries(self, tail_bytes: int = MAX_FILE_BYTES) -> list[LogEntry]:
        return read_entries(log_file(self.root, self.name), tail_bytes)

    def append(self, entry: LogEntry) -> None:
        # The line end comes first, so an entry never joins a line that a kill left unfinished.
        with open(log_file(self.root, self.name), "ab", opener=private_opener) as file:
            file.write(encode_entries([entry._replace(conversation=self.id)]))


def log_file(root: str, name: str, suffix: str = ".jsonl") -> str:
    return local_path(root, f"{LOG_FOLDER}/{name}{suffix}")


def lock_log(root: str, name: str, wait_seconds: float) -> FileLock:
    return FileLock(local_path(root, f"{LOG_FOLDER}/{name}.lock", create=True), wait_seconds=wait_seconds)


def is_pruning_due(root: str) -> bool:
    marker = log_file(root, PRUNED_MARKER, "")
    return not (os.path.exists(marker) and 0 <= time.time() - os.path.getmtime(marker) < DAY_SECONDS)


def private_opener(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def encode_entries(entries: Iterable[LogEntry]) -> bytes:
    records = ({"v": FORMAT_VERSION, **{k: v for k, v in e._asdict().items() if v}} for e in entries)
    return "".join("\n" + json.dumps(record, separators=(",", ":")) for record in records).encode()


def read_entries(path: str, tail_bytes: int = MAX_FILE_BYTES) -> list[LogEntry]:
    """The entries in the last `tail_bytes` of the file. Lines that are not ours are passed over."""
    if not os.path.isfile(path):
        return []
    try:
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - tail_bytes))
            lines = file.read().split(b"\n")
    except FileNotFoundError:
        return []
    return [entry for line in lines if line and (entry := decode_entry(line))]


def decode_entry(line: bytes) -> LogEntry | None:
    try:
        record: dict[str, Any] = json.loads(line)
        fields = {name: record[name] for name in LogEntry._fields if name in record}
        fields["time"] = float(record["time"])
        fields["files"] = tuple(record.get("files", ()))
        fields["served"] = tuple(map(Served._make, record.get("served", ())))
        entry = LogEntry(**fields)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None
    is_sound = (
        record.get("v") == FORMAT_VERSION
        and _types(entry) == _ENTRY_TYPES
        and 0 <= entry.time < MAX_TIME
        and all(type(path) is str for path in entry.files)
        and all(_types(served) == _SERVED_TYPES for served in entry.served)
    )
    return entry if is_sound else None


def _types(values: Iterable[object]) -> list[type]:
    return list(map(type, values))


_ENTRY_TYPES = _types(LogEntry("", 0.0))
_SERVED_TYPES = _types(Served("", "", "", "", 0, False))
