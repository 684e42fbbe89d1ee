"""Antigravity calls the hook before every model call, with no prompt: that is in its transcript."""

import json
import os
from collections.abc import Iterator

from sg_ide.runtime.edits import files_of_call
from sg_ide.runtime.events import Event, Payload, text_at

TAIL_BYTES = 2_000_000


def event_from_transcript(event: Event, path: str) -> Event:
    """A `prompt` until the model has answered the last user input, and a `reminder` from then on."""
    answers: list[Payload] = []
    for step in _steps_backwards(path):
        if step.get("type") == "USER_INPUT":
            if answers:
                break
            content = text_at(step, "content")
            request = content.partition("<USER_REQUEST>")[2].partition("</USER_REQUEST>")[0]
            identifier = f"{step.get('step_index')}"[:20]
            return event._replace(name="prompt", prompt=request or content, id=identifier)
        if step.get("source") == "MODEL" or step.get("type") == "PLANNER_RESPONSE":
            answers.append(step)
    listed = (step["tool_calls"] for step in answers if isinstance(step.get("tool_calls"), list))
    calls: list[object] = next(listed, [])
    files = [
        path
        for call in calls
        if isinstance(call, dict)
        for path in files_of_call(text_at(call, "name"), call.get("args"))
    ]
    return event._replace(name="reminder", id=f"{len(answers)}", files=tuple(files))


def _steps_backwards(path: str) -> Iterator[Payload]:
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        lines = file.read().split(b"\n")
    for line in reversed(lines):
        try:
            step = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(step, dict):
            yield step
