"""What Codex's rollout file says that the agent did."""

import os
from collections.abc import Iterator, Sequence

from sg_ide.editors.events import Payload, listed, text_at, text_of_parts, value_at
from sg_ide.editors.tool_calls import activity_of_call, printed_by, shell_reads
from sg_ide.memory.log import Activity


def read_activity(records: Sequence[Payload], _path: str, _since: float) -> Iterator[Activity]:
    for record in records:
        payload = record.get("payload")
        item = value_at(payload, "item")
        if record.get("type") == "compacted":
            yield Activity("compaction")
        elif text_at(payload, "role") == "assistant":
            is_summary = value_at(record, "metadata", "compaction_output")
            yield Activity("report" if is_summary else "answer", text_of_parts(value_at(payload, "content")))
        elif text_at(payload, "name") == "update_plan":
            yield from activity_of_call("update_plan", value_at(payload, "arguments"))
        elif isinstance(item, dict) and item.get("type") == "CommandExecution":
            yield from _command(item)
        elif isinstance(changes := value_at(item, "changes"), dict) and text_at(item, "status") != "failed":
            yield from (Activity("edit", path) for path in changes)


def _command(item: Payload) -> Iterator[Activity]:
    command = text_of_parts(listed(item.get("command"))[-1:])
    folder = text_at(item, "cwd").removeprefix("file://")
    # Codex follows `cd`, but keeps the lines only in the command and gives up on `cat a b`.
    parsed = [step for step in listed(item.get("parsed_cmd")) if text_at(step, "type") == "read"]
    reads = [
        next(iter(shell_reads(text_at(step, "cmd"))), Activity("read"))._replace(text=text_at(step, "path"))
        for step in parsed
    ]
    for read in reads or shell_reads(command):
        yield read._replace(text=os.path.join(folder, read.text) if os.path.isdir(folder) else read.text)
    if not reads:
        yield printed_by(command, text_at(item, "aggregated_output"))
