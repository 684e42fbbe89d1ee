"""What Cursor's transcript says that the agent did. It holds no results, and marks no compaction."""

from collections.abc import Iterator, Sequence

from sg_ide.editors.events import Payload, listed, text_at, text_of_parts, value_at
from sg_ide.editors.tool_calls import activity_of_call
from sg_ide.memory.log import Activity


def read_activity(records: Sequence[Payload], _path: str, _since: float) -> Iterator[Activity]:
    for record in records:
        if record.get("role") == "assistant":
            content = value_at(record, "message", "content")
            yield Activity("answer", text_of_parts(content))
            for block in listed(content):
                if text_at(block, "type") == "tool_use":
                    yield from activity_of_call(text_at(block, "name"), value_at(block, "input"))
