"""What a prompt would get, and what the last one got. Nothing here records anything."""

import json
import os
from collections.abc import Mapping
from typing import Any

from sg_ide.assets import read_asset
from sg_ide.errors import SgError
from sg_ide.memory.log import Conversation, LogEntry, log_file
from sg_ide.memory.log_queries import all_entries, timestamp
from sg_ide.repo import STATE_DIR, local_path
from sg_ide.runtime.failures import FAILURE_LOG
from sg_ide.runtime.injection import build_injection
from sg_ide.runtime.recall import RECALLED_BYTES, Recall
from sg_ide.runtime.report import describe_injection
from sg_ide.runtime.settings import SWITCH_VARIABLE, read_settings

_SWITCHED_OFF = (
    f"Injection is off, by {SWITCH_VARIABLE} or `enabled` under [hook] in {STATE_DIR}/config.toml."
)


def preview_injection(
    root: str, prompt: str, environ: Mapping[str, str], conversation: str = ""
) -> dict[str, Any]:
    """In a new conversation, or in the one whose id starts with `conversation`."""
    settings, recall = read_settings(root, environ), Recall()
    if conversation:
        log = Conversation(root, _last_prompt(root, conversation).conversation)
        recall = Recall(log.entries(RECALLED_BYTES))
    data = describe_injection(build_injection(root, prompt, settings, recall), prompt)
    return {**data, "problems": data["problems"] + [_SWITCHED_OFF] * (not settings.enabled)}


def last_injection(root: str, environ: Mapping[str, str], conversation: str = "") -> dict[str, Any]:
    import jsonschema

    entry = _last_prompt(root, conversation)
    try:
        with open(log_file(root, Conversation(root, entry.conversation).name, ".last"), "rb") as file:
            data = json.load(file)
        jsonschema.validate(data, json.loads(read_asset("schemas/output/why.schema.json")))
        problems = [*data["problems"], *[_SWITCHED_OFF] * (not read_settings(root, environ).enabled)]
    except (FileNotFoundError, ValueError, RecursionError, jsonschema.ValidationError) as error:
        raise SgError("The last injection was not saved whole.", "Try `sg-ide why PROMPT`.") from error
    failure = local_path(root, FAILURE_LOG)
    if os.path.exists(failure) and os.path.getmtime(failure) > entry.time:
        problems.append(f"The hook has failed since; see {failure}.")
    return {**data, "problems": problems, "time": timestamp(entry.time)}


def _last_prompt(root: str, conversation: str) -> LogEntry:
    for entry in reversed(all_entries(root)):
        if entry.event in ("prompt", "notice") and entry.conversation.startswith(conversation):
            return entry
    if conversation:
        raise SgError(f"No conversation's id starts with {conversation!r}.", "`sg-ide log` shows them.")
    raise SgError(
        "The hook has answered no prompt here yet.",
        "`sg-ide why PROMPT` shows what one would get, and `sg-ide doctor` checks the wiring.",
    )
