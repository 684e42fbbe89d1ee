"""An injection as data: what `why` shows, and what the hook keeps of each conversation's last prompt."""

import json
from typing import Any

from sg_ide.memory.log import Conversation, LogEntry, log_file, private_opener
from sg_ide.runtime.injection import Injection
from sg_ide.runtime.items import Item
from sg_ide.tokens import BYTES_PER_TOKEN, estimate_tokens

MAX_LEFT_OUT = 100


def describe_injection(injection: Injection, prompt: str) -> dict[str, Any]:
    context = injection.context
    return {
        "prompt": prompt,
        "kind": injection.kind,
        "evidence": list(injection.evidence),
        "context": context,
        "tokens": estimate_tokens(context),
        "budget": injection.budget // BYTES_PER_TOKEN,
        "saved_tokens": saved_tokens(injection),
        "items": [_describe_item(item) for item in injection.items],
        "left_out": [_describe_item(item) for item in injection.left_out[:MAX_LEFT_OUT]],
        "problems": list(injection.problems),
    }


def saved_tokens(injection: Injection) -> int:
    saved = sum(item.size - len(item.label.encode()) for item in injection.items if item.is_pointer)
    return max(0, saved) // BYTES_PER_TOKEN


def save_last(log: Conversation, entry: LogEntry, injection: Injection) -> None:
    """Apart from the log, which would otherwise grow by every prompt's code."""
    data = {**describe_injection(injection, entry.text), "host": entry.host, "conversation": log.id}
    with open(log_file(log.root, log.name, ".last"), "wb", opener=private_opener) as file:
        file.write(json.dumps(data).encode())


def _describe_item(item: Item) -> dict[str, Any]:
    return {
        "section": item.section,
        "name": item.label or item.text.partition("\n")[0].removeprefix("- "),
        "path": item.path,
        "reason": item.reason,
        "tokens": estimate_tokens(item.label if item.is_pointer else item.text),
        "sent_before": item.is_pointer,
    }
