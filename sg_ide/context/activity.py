"""What the agent has done since the last prompt, from its host's transcript or from the event."""

import os
from collections.abc import Iterable, Sequence

from sg_ide.editors.events import Host, TranscriptReader
from sg_ide.memory.log import PATH_KINDS, Activity, LogEntry
from sg_ide.records import NamedTuple
from sg_ide.repo import path_inside

MAX_LOGGED = 300
MAX_FAILING_TESTS = 3
TEST_NAME_CHARS = 120
OUTPUT_CHARS = 30_000

_TEST_COMMANDS = ("test", "spec", "jest", "tox", "check")
# Reading a runner's output is slow, and most runs pass.
_VERDICTS = ("FAIL", "Fail", "failures:", " failed", "(fail)", "ERROR", "Error:\n", *"●✕×✗✖")


class Stretch(NamedTuple):
    """A stretch of a conversation."""

    logged: tuple[Activity, ...] = ()
    """Paths, the failing tests and turning points. It holds none of the conversation's words."""
    texts: tuple[Activity, ...] = ()
    """Answers, plans, reports and output, which are only searched for the names of files."""
    transcript: str = ""
    offset: int = 0


def read_stretch(
    root: str,
    host: Host,
    transcript: str,
    entries: Sequence[LogEntry],
    told: Sequence[Activity] = (),
    folder: str = "",
) -> Stretch:
    """From where the last of `entries` stopped reading. `told` is what the event itself says."""
    last = next((entry for entry in reversed(entries) if entry.transcript), LogEntry("prompt", 0.0))
    activity, offset = list(told), 0
    if not (host.transcript_module and transcript.endswith(".jsonl")):
        transcript = ""
    if os.path.isfile(transcript):
        from sg_ide.editors.json_lines import read_records

        # A host that goes back may start another file, or cut this one.
        is_same = last.transcript == transcript and last.offset <= os.path.getsize(transcript)
        records, offset = read_records(transcript, last.offset if is_same else 0)
        activity = [Activity("restart")] * (bool(last.offset) and not is_same) + [Activity("transcript")]
        read: TranscriptReader = __import__(host.transcript_module, fromlist=["*"]).read_activity
        activity += read(records, transcript, last.time if is_same else 0.0)
    texts = tuple(
        each for each in activity if each.kind in ("answer", "plan", "report", "output") and each.text
    )
    logged = [*_without_words(root, folder or root, activity), *_test_results(texts)]
    return Stretch(tuple(logged), texts, transcript, offset)


def _without_words(root: str, folder: str, activity: Iterable[Activity]) -> list[Activity]:
    """Each once, at its last place, and with paths from the root."""
    kept: dict[object, Activity] = {}
    paths: dict[str, str | None] = {}
    for position, each in enumerate(activity):
        if each.kind in PATH_KINDS:
            if each.text not in paths:
                paths[each.text] = path_inside(root, folder, each.text)
            each = each._replace(text=paths[each.text] or "")
        elif each.kind == "answer":
            each = Activity("answer")
        if each.kind not in ("plan", "report", "output") and (each.text or each.kind not in PATH_KINDS):
            key = position if each.kind.endswith("prompt") else each
            kept.pop(key, None)
            kept[key] = each
    return list(kept.values())[-MAX_LOGGED:]


def _test_results(texts: Sequence[Activity]) -> list[Activity]:
    """The last run of tests decides, so one that passes clears what failed before."""
    for each in reversed(texts):
        command, _, output = each.text.partition("\n") if each.kind == "output" else ("", "", "")
        if any(word in command for word in _TEST_COMMANDS) and not command[1:].startswith(
            ("git", "grep", "ls")
        ):
            return [Activity("test run"), *failing_in(output)]
    return []


def failing_in(text: str) -> list[Activity]:
    if "\n" not in text or not any(sign in text.replace(" 0 failed", "") for sign in _VERDICTS):
        return []
    from sg_ide.masking import mask_secrets
    from sg_ide.retrieval.pasted import failing_tests

    names = failing_tests(text[-OUTPUT_CHARS:])[:MAX_FAILING_TESTS]
    return [Activity("failing test", mask_secrets(name)[:TEST_NAME_CHARS]) for name in names]
