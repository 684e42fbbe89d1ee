"""What a conversation has done and been given so far, replayed from its log."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from sg_ide.memory.log import Activity, LogEntry, Mentions, Served
from sg_ide.multi_root import on_disk

if TYPE_CHECKING:
    from sg_ide.index.store import Symbol

RECALLED_BYTES = 300_000
# Hosts that compact without telling us would otherwise be denied lost code for ever.
MAX_PROMPTS_REMEMBERED = 40
# What a mention of a file is worth one prompt later.
FADING = 0.6
MAX_FOCUS_PATHS = 8

_Step = tuple[LogEntry, Activity | None]


class OpenFile:
    """A file that the agent has read or edited since its last compaction."""

    def __init__(self) -> None:
        self.spans: list[tuple[int, int]] = []
        self.is_edited = False
        self.time = 0.0
        """The agent had the file as it was at this time."""

    def has_lines(self, first: int, last: int) -> bool:
        for start, end in sorted(self.spans):
            first = max(first, end + 1) if start <= first else first
        return first > last


class Recall:
    def __init__(self, entries: Iterable[LogEntry] = (), *, keeps_context: bool = True) -> None:
        self.prompts: list[LogEntry] = []
        """Without small talk."""
        self.open_files: dict[str, OpenFile] = {}
        """The most recent last."""
        self.edited: dict[str, None] = {}
        self.mentions: Mentions = {}
        self.failing_tests: list[str] = []
        self.is_observed = False
        """Whether the host tells us what the agent reads and says."""
        self.can_be_rewound = False
        self.needs_restoring = False
        """Compacted, and given nothing since."""
        self._is_restored = False
        self._keeps_context = keeps_context
        self._sent: dict[str, list[tuple[Served, int]]] = {}
        for entry, activity in _without_undone(entries):
            self._notice(activity, entry.time) if activity else self._replay(entry)

    def copies(self, key: str) -> list[tuple[Served, LogEntry | None]]:
        """What the model should still have under this key, each with the prompt that it came with."""
        return [
            (served, self.prompts[number - 1] if number else None)
            for served, number in self._sent.get(key, ())
            if len(self.prompts) - number < MAX_PROMPTS_REMEMBERED
        ]

    def has_seen(self, root: str, symbol: "Symbol") -> bool:
        """Whether the agent has read these lines, and nobody has changed the file since."""
        opened = self.open_files.get(symbol.path)
        if opened is None or not opened.has_lines(symbol.start_line, symbol.end_line):
            return False
        return os.path.getmtime(on_disk(root, symbol.path)) <= opened.time

    def focus(self) -> list[str]:
        """The files that the agent worked on last, newest first."""
        return list(reversed(self.open_files))[:MAX_FOCUS_PATHS]

    def _replay(self, entry: LogEntry) -> None:
        if entry.event in ("compact", "restore"):
            self._forget()
        is_work = entry.event == "prompt" and entry.kind != "chat"
        if is_work or entry.event in ("compact", "restore", "resume"):
            self.needs_restoring = entry.event == "compact"
            self._is_restored = entry.event in ("restore", "resume")
        if is_work:
            self.prompts.append(entry)
        for path in entry.files:
            self.edited[path] = self.edited.pop(path, None)
            self._notice(Activity("delegated" if entry.kind == "delegated" else "edit", path), entry.time)
        for how, paths in entry.mentions.items():
            for path, strength in paths.items():
                self._mention(how, path, strength)
        if entry.event == "prompt":
            self.mentions |= {
                how: {path: strength * FADING for path, strength in paths.items() if strength > 0.05}
                for how, paths in self.mentions.items()
                if how != "earlier"
            }
        # A subagent has its own context.
        if entry.event != "subagent" and entry.kind != "delegated" and self._keeps_context:
            for served in entry.served:
                if not served.is_pointer:
                    self._sent.setdefault(served.key, []).append((served, len(self.prompts)))

    def _notice(self, activity: Activity, time: float) -> None:
        kind, text, first, last = activity
        if kind in ("read", "edit"):
            opened = self.open_files[text] = self.open_files.pop(text, OpenFile())
            opened.spans.append((first, last))
            opened.time = time
            if kind == "edit":
                opened.is_edited, self.edited[text] = True, self.edited.pop(text, None)
        elif kind == "delegated":
            self._mention("delegated", text, 1.0)
        elif kind in ("compaction", "restart"):
            self._forget()
            self.needs_restoring |= kind == "compaction" and not self._is_restored
        elif kind == "answer":
            self.is_observed = True
        elif kind in ("test run", "failing test"):
            self.failing_tests = [*self.failing_tests, text] if text else []
        self.can_be_rewound |= kind == "typed prompt"

    def _mention(self, how: str, path: str, strength: float) -> None:
        paths = self.mentions.setdefault(how, {})
        paths[path] = max(paths.get(path, 0.0), strength)

    def _forget(self) -> None:
        for path, opened in self.open_files.items():
            self._mention("lost", path, 1.0 if opened.is_edited else 0.5)
        self.open_files, self._sent = {}, {}


def _without_undone(entries: Iterable[LogEntry]) -> list[_Step]:
    """Entries and their activity in the order in which they happened, less what the user took back."""
    steps: list[_Step] = []
    # Where each prompt's steps begin, by the id of what it follows.
    starts: dict[str, int] = {}
    # The transcript tells of a prompt only at the next one.
    last_prompt: int | None = None
    for entry in entries:
        if entry.event == "clear":
            steps, starts, last_prompt = [], {}, None
        turn = steps[last_prompt or 0 :]
        kinds = {activity.kind for activity in entry.activity}
        if last_prompt is not None and "transcript" in kinds and "answer" not in kinds:
            # The prompt was taken back before the model answered, and our text went with it.
            steps[last_prompt] = (turn[0][0]._replace(served=()), None)
        if entry.event == "prompt":
            last_prompt = len(steps)
        steps.append((entry, None))
        for activity in entry.activity:
            if activity.kind.endswith("prompt") and activity.text:
                begin, last_prompt = len(steps) if last_prompt is None else last_prompt, None
                undone = starts.setdefault(activity.text, begin)
                del steps[undone:begin]
                starts = {parent: start for parent, start in starts.items() if start <= undone}
            steps.append((entry, activity))
        if entry.event == "observed":
            last_prompt = None
            # Where only an event tells of a compaction, we cannot know which reads came after it.
            if "compaction" not in kinds and any(each.event in ("compact", "restore") for each, _ in turn):
                steps.append((entry, Activity("compaction")))
    return steps
