"""The repository's other conversations, in whichever editor they were."""

import math
import os

from sg_ide.context.activity import read_stretch
from sg_ide.context.recall import RECALLED_BYTES, Recall
from sg_ide.editors.hosts import host_named
from sg_ide.memory.log import Conversation, LogEntry, log_folder, read_entries

CONVERSATIONS = 6
TAIL_BYTES = 40_000
MAX_FILES = 40
MAX_CARRY_ON_CHARS = 120

_CARRY_ON = (
    *(
        "where were we",
        "where was i",
        "we left off",
        "i left off",
        "you left off",
        "we leave off",
        "did we stop",
    ),
    *(
        "where we stopped",
        "what were we",
        "what was i",
        "last session",
        "previous session",
        "last conversation",
    ),
    *(
        "previous conversation",
        "last chat",
        "from yesterday",
        "from last time",
        "catch me up",
        "dónde estábamos",
    ),
    *("où en étions", "wo waren wir", "onde paramos", "на чём мы", "на чем мы", "前回の続き", "继续上次"),
)
_BARE_CARRY_ON = ("continue", "carry on", "keep going", "resume", "go on", "pick it up", "继续", "続けて")


def files_of_earlier_conversations(root: str, own: str) -> dict[str, float]:
    sums: dict[str, float] = {}
    for age, path in enumerate(_latest_logs(root, own)):
        entries = read_entries(path, TAIL_BYTES)
        edited = {path for entry in entries for path in entry.files}
        read = {each.text for entry in entries for each in entry.activity if each.kind == "read"}
        for opened in edited | read:
            sums[opened] = sums.get(opened, 0) + 0.8**age * (0.5 if opened in edited else 0.3)
    best = sorted(sums, key=lambda path: (-sums[path], path))[:MAX_FILES]
    return {path: round(math.tanh(sums[path]), 2) for path in best}


def asks_to_carry_on(prompt: str) -> bool:
    words = " ".join(prompt.lower().replace(",", " ").strip(" .!?").split())
    for filler in ("ok ", "okay ", "so ", "please ", "let's ", "lets "):
        words = words.removeprefix(filler)
    is_bare = words.removesuffix(" please") in _BARE_CARRY_ON
    return is_bare or (len(words) <= MAX_CARRY_ON_CHARS and any(phrase in words for phrase in _CARRY_ON))


def last_conversation(root: str, own: str) -> Recall:
    """The latest with any work in it."""
    for path in _latest_logs(root, own):
        recall = Recall(with_last_turn(root, read_entries(path, RECALLED_BYTES)))
        if recall.edited or any(not asks_to_carry_on(entry.text) for entry in recall.prompts):
            return recall
    return Recall()


def with_last_turn(root: str, entries: list[LogEntry]) -> list[LogEntry]:
    """No prompt followed a conversation's last turn, so that is only in its transcript."""
    last = next((entry for entry in reversed(entries) if entry.transcript), None)
    if last is None:
        return entries
    stretch = read_stretch(root, host_named(last.host), last.transcript, entries)
    return [*entries, LogEntry("observed", entries[-1].time, activity=stretch.logged)]


def _latest_logs(root: str, own: str) -> list[str]:
    folder, own_name = log_folder(root), f"{Conversation(root, own).name}.jsonl"
    if not os.path.isdir(folder):
        return []
    with os.scandir(folder) as listing:
        logs = [item for item in listing if item.name.endswith(".jsonl") and item.name != own_name]
    timed = ((log.stat().st_mtime, log.path) for log in logs if log.is_file(follow_symlinks=False))
    return [path for _, path in sorted(timed, reverse=True)[:CONVERSATIONS]]
