"""What Copilot's file of session events says that the agent did."""

from collections.abc import Iterator, Sequence

from sg_ide.editors.events import Payload, text_at, value_at
from sg_ide.editors.tool_calls import activity_of_finished_call
from sg_ide.memory.log import Activity


def read_activity(records: Sequence[Payload], _path: str, _since: float) -> Iterator[Activity]:
    calls: dict[str, object] = {}
    for record in records:
        kind, data = record.get("type"), record.get("data")
        if text_at(record, "agentId") or text_at(data, "parentToolCallId"):
            continue
        if kind in ("session.compaction_complete", "session.truncation"):
            yield Activity("compaction")
        elif kind == "assistant.message":
            yield Activity("answer", text_at(data, "content"))
        elif kind == "tool.execution_start":
            calls[text_at(data, "toolCallId")] = data
        elif kind == "tool.execution_complete" and value_at(data, "success"):
            call, output = (
                calls.get(text_at(data, "toolCallId")),
                text_at(value_at(data, "result"), "content"),
            )
            yield from activity_of_finished_call(
                text_at(call, "toolName"), value_at(call, "arguments"), output
            )
