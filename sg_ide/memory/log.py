"""The local log: one append-only file of JSON lines for each conversation.

Conversations share no file, so they never wait for each other, and a kill can tear only the last line.
"""

import json
import os
import time
import zlib
from collections.abc import Iterable
from typing import Any, Literal

from sg_ide.locking import FileLock
from sg_ide.multi_root import keeper_of
from sg_ide.records import NamedTuple
from sg_ide.repo import local_path

LOG_FOLDER = "log"
FORMAT_VERSION = 1
MAX_FILE_BYTES = 64_000_000
MAX_TIME = 2**33
DAY_SECONDS = 86_400
PRUNED_MARKER = "pruned"
LAST_LINE = 10**9

ActivityKind = Literal[
    "read", "edit", "delegated", "answer", "plan", "report", "output", "prompt", "typed prompt", "compaction",
    "restart", "transcript", "test run", "failing test",
]  # fmt: skip
"""`delegated` is a file that a subagent opened. A `typed prompt` is one of an interactive session. After a
`restart` the transcript no longer goes on from what we had read of it."""
PATH_KINDS = ("read", "edit", "delegated")

Mentions = dict[str, dict[str, float]]
"""How surely each path was spoken of, by where: in an answer, in a plan and so on."""


class Activity(NamedTuple):
    """One thing that happened in a conversation."""

    kind: ActivityKind
    text: str = ""
    """A path, a test's name, or the id of what a prompt follows. Outside the log, also an answer's words."""
    first: int = 1
    last: int = 0
    """The lines of the file that the agent now has."""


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
    """`decision`, `observed` (what preceded a prompt), or the hook's event, such as `prompt`."""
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
    activity: tuple[Activity, ...] = ()
    mentions: Mentions = {}  # noqa: RUF012
    transcript: str = ""
    offset: int = 0
    """How far the transcript has been read."""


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

    def append(self, *entries: LogEntry) -> None:
        # The line end comes first, so an entry never joins a line that a kill left unfinished.
        with open(log_file(self.root, self.name), "ab", opener=private_opener) as file:
            file.write(encode_entries(entry._replace(conversation=self.id) for entry in entries))


def log_folder(root: str) -> str:
    return log_file(root, "", "")


def log_file(root: str, name: str, suffix: str = ".jsonl", *, create: bool = False) -> str:
    return local_path(keeper_of(root), f"{LOG_FOLDER}/{name}{suffix}", create=create)


def lock_log(root: str, name: str, wait_seconds: float) -> FileLock:
    return FileLock(log_file(root, name, ".lock", create=True), wait_seconds=wait_seconds)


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
        fields["activity"] = tuple(map(Activity._make, record.get("activity", ())))
        fields["mentions"] = {
            how: {path: float(strength) for path, strength in paths.items()}
            for how, paths in record.get("mentions", {}).items()
        }
        entry = LogEntry(**fields)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        return None
    is_sound = (
        record.get("v") == FORMAT_VERSION
        and _types(entry) == _ENTRY_TYPES
        and 0 <= entry.time < MAX_TIME
        and all(type(path) is str for path in entry.files)
        and all(_types(served) == _SERVED_TYPES for served in entry.served)
        and all(_types(each) == _ACTIVITY_TYPES for each in entry.activity)
    )
    return entry if is_sound else None


def _types(values: Iterable[object]) -> list[type]:
    return list(map(type, values))


_ENTRY_TYPES = _types(LogEntry("", 0.0))
_SERVED_TYPES = _types(Served("", "", "", "", 0, False))
_ACTIVITY_TYPES = _types(Activity("read"))
