"""What Claude Code's transcript says that the agent did."""

import os
from collections.abc import Iterator, Sequence

from sg_ide.editors.events import Payload, listed, text_at, text_of_parts, value_at
from sg_ide.editors.json_lines import read_records
from sg_ide.editors.tool_calls import activity_of_call, printed_by
from sg_ide.memory.log import LAST_LINE, Activity

MAX_SUBAGENTS = 6


def read_activity(records: Sequence[Payload], path: str, since: float) -> Iterator[Activity]:
    calls: dict[str, Payload] = {}
    for record in records:
        kind = record.get("type")
        if record.get("subtype") == "compact_boundary":
            yield Activity("compaction")
        elif kind == "progress" or record.get("isSidechain"):
            # Earlier versions keep a subagent's work in the same file.
            yield from _delegated(value_at(record, "data", "message") or record)
        elif kind == "assistant":
            yield Activity("answer", text_of_parts(value_at(record, "message", "content")))
            for call in _blocks(record, "tool_use"):
                calls[text_at(call, "id")] = call
                yield from activity_of_call(text_at(call, "name"), call.get("input"))
        elif kind == "user":
            yield from _from_user(record, calls)
        elif value_at(record, "attachment", "type") == "file":
            yield _attached(record["attachment"])
    for transcript in _subagent_transcripts(path, since):
        yield from (activity for record in read_records(transcript)[0] for activity in _delegated(record))


def _from_user(record: Payload, calls: dict[str, Payload]) -> Iterator[Activity]:
    results = _blocks(record, "tool_result")
    for result in results:
        call, output = calls.get(text_at(result, "tool_use_id"), {}), text_of_parts(result.get("content"))
        if call.get("name") in ("Agent", "Task", "TaskOutput"):
            yield Activity("report", output)
        elif call.get("name") not in ("Read", "Edit", "MultiEdit", "Write"):
            yield printed_by(text_at(call.get("input"), "command"), output)
    text = "" if results else text_of_parts(value_at(record, "message", "content"))
    if record.get("isCompactSummary") or text.startswith(("<task-notification", "<teammate")):
        yield Activity("report", text)
    elif text and not record.get("isMeta") and not text.startswith("[Request interrupted"):
        # After /rewind a prompt has the same parent as the first that was taken back.
        parent = text_at(record, "parentUuid") or "start" * ("parentUuid" in record)
        yield Activity("typed prompt" if record.get("promptSource") == "typed" else "prompt", parent)


def _attached(attachment: Payload) -> Activity:
    first, count = (value_at(attachment, "content", "file", key) for key in ("startLine", "numLines"))
    lines = (first, first + count - 1) if type(first) is int and type(count) is int else (1, LAST_LINE)
    return Activity("read", text_at(attachment, "filename"), *lines)


def _delegated(record: object) -> Iterator[Activity]:
    for call in _blocks(record, "tool_use"):
        done = activity_of_call(text_at(call, "name"), call.get("input"))
        yield from (Activity("delegated", each.text) for each in done if each.kind in ("read", "edit"))


def _subagent_transcripts(path: str, since: float) -> list[str]:
    folder = os.path.join(path.removesuffix(".jsonl"), "subagents")
    names = [name for name in os.listdir(folder) if name.endswith(".jsonl")] if os.path.isdir(folder) else []
    timed = sorted((os.path.getmtime(each), each) for each in (os.path.join(folder, name) for name in names))
    return [each for written, each in timed[-MAX_SUBAGENTS:] if written > since]


def _blocks(record: object, kind: str) -> list[Payload]:
    blocks = listed(value_at(record, "message", "content"))
    return [block for block in blocks if isinstance(block, dict) and block.get("type") == kind]
