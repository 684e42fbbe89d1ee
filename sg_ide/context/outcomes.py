"""How well past injections foresaw what the agent then opened."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sg_ide.memory.log import LAST_LINE, Activity, LogEntry

FIRST_FILES = 5
QUIET_BYTES = 300


class Outcome(NamedTuple):
    """One turn. A file is new if the agent had not opened it since its last compaction."""

    sent: dict[str, int]
    """Bytes of repository content by file, in the order named."""
    opened: set[str]
    edited: set[str]


def outcomes(entries: Iterable[LogEntry]) -> Iterator[Outcome]:
    """For the turns of one conversation in which the host showed us the agent's work."""
    known: set[str] = set()
    prompt = None
    for entry in entries:
        if prompt and entry.event == "observed" and Activity("answer") in entry.activity:
            yield _outcome(prompt, entry.activity, known)
        if entry.event in ("prompt", "observed"):
            prompt = entry if entry.event == "prompt" else None
        for each in entry.activity:
            if each.kind in ("compaction", "restart"):
                known = set()
            elif each.kind in ("read", "edit"):
                known.add(each.text)


def _outcome(prompt: LogEntry, activity: Sequence[Activity], known: set[str]) -> Outcome:
    sent: dict[str, int] = {}
    for served in sorted(prompt.served, key=lambda served: served.section != "code"):
        if served.path and served.section != "constraints":
            sent[served.path] = sent.get(served.path, 0) + (
                len(served.key) if served.is_pointer else served.size
            )
    read = {each.text for each in activity if each.kind in ("read", "delegated")}
    # A file that is written whole without a look at it is taken to be created.
    created = {each.text for each in activity if each.kind == "edit" and each.last == LAST_LINE} - read
    edited = {each.text for each in activity if each.kind == "edit"} - created - known
    return Outcome(sent, read - known | edited, edited)
