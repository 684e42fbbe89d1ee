"""What Gemini CLI's chat file says that the agent did."""

from collections.abc import Iterator, Sequence

from sg_ide.editors.events import Payload, listed, text_at, text_of_parts, value_at
from sg_ide.editors.tool_calls import activity_of_finished_call
from sg_ide.memory.log import Activity


def read_activity(records: Sequence[Payload], _path: str, _since: float) -> Iterator[Activity]:
    # A message is written again each time one of its calls moves on.
    for record in {text_at(record, "id") or at: record for at, record in enumerate(records)}.values():
        if value_at(record, "$patch", "removeIds"):
            yield Activity("compaction")
        elif "$rewindTo" in record:
            yield Activity("restart")
        elif record.get("type") == "gemini":
            yield Activity("answer", text_of_parts(record.get("content")))
            for call in listed(record.get("toolCalls")):
                if text_at(call, "status") == "success":
                    results = listed(value_at(call, "result")) or [None]
                    output = text_at(value_at(results[0], "functionResponse", "response"), "output")
                    yield from activity_of_finished_call(
                        text_at(call, "name"), value_at(call, "args"), output
                    )
