"""What a prompt would get, and what the last one got. Nothing here records anything."""

import json
import os
from collections.abc import Mapping
from typing import NotRequired, TypedDict

from sg_ide.assets import read_asset
from sg_ide.context.classify import PromptKind
from sg_ide.context.hook_settings import SWITCH_VARIABLE, read_settings
from sg_ide.context.injection import build_injection
from sg_ide.context.recall import RECALLED_BYTES
from sg_ide.editors.events import Event, HostName
from sg_ide.editors.hosts import host_named
from sg_ide.errors import SgError
from sg_ide.failures import FAILURE_LOG, failure_path
from sg_ide.memory.log import Conversation, LogEntry, log_file
from sg_ide.memory.log_queries import all_entries, timestamp
from sg_ide.quoting import single_line
from sg_ide.repo import STATE_DIR
from sg_ide.runtime.explanation import describe_injection

NAME_COLUMN = 72

_SWITCHED_OFF = (
    f"Injection is off, by {SWITCH_VARIABLE} or `enabled` under [hook] in {STATE_DIR}/config.toml."
)


class WhyRow(TypedDict):
    section: str
    name: str
    path: str
    reason: str
    tokens: int
    sent_before: bool
    chance: NotRequired[float | None]


class ForecastRow(TypedDict):
    """The chance that the agent opens a file that it does not have, in the turn that the prompt starts."""

    path: str
    chance: float
    reasons: list[str]


class WhyData(TypedDict):
    """Tokens are estimated from length. The last three keys come with a prompt that the hook answered."""

    prompt: str
    kind: PromptKind
    evidence: list[str]
    context: str
    tokens: int
    budget: int
    saved_tokens: int
    items: list[WhyRow]
    left_out: list[WhyRow]
    problems: list[str]
    forecast: NotRequired[list[ForecastRow]]
    host: NotRequired[HostName]
    conversation: NotRequired[str]
    time: NotRequired[str]


def preview_injection(
    root: str, prompt: str, environ: Mapping[str, str], conversation: str = "", folder: str = ""
) -> WhyData:
    """In a new conversation, or in the one whose id starts with `conversation`."""
    settings, event, entries = (
        read_settings(root, environ),
        Event("prompt", host_named(""), folders=(folder or root,), prompt=prompt),
        [],
    )
    if conversation:
        last = _last_prompt(root, conversation)
        entries = Conversation(root, last.conversation).entries(RECALLED_BYTES)
        transcript = next((entry.transcript for entry in reversed(entries) if entry.transcript), "")
        event = event._replace(
            host=host_named(last.host), conversation=last.conversation, transcript=transcript
        )
    data = describe_injection(build_injection(root, event, settings, entries), prompt)
    return {**data, "problems": data["problems"] + [_SWITCHED_OFF] * (not settings.enabled)}


def last_injection(root: str, environ: Mapping[str, str], conversation: str = "") -> WhyData:
    import jsonschema

    entry = _last_prompt(root, conversation)
    try:
        with open(log_file(root, Conversation(root, entry.conversation).name, ".last"), "rb") as file:
            data: WhyData = json.load(file)
        jsonschema.validate(data, json.loads(read_asset("schemas/output/why.schema.json")))
        problems = [*data["problems"], *[_SWITCHED_OFF] * (not read_settings(root, environ).enabled)]
    except (FileNotFoundError, ValueError, RecursionError, jsonschema.ValidationError) as error:
        raise SgError("The last injection was not saved whole.", "Try `sg-ide why PROMPT`.") from error
    failure = failure_path(root, FAILURE_LOG)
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


def why_text(data: WhyData, *, is_brief: bool) -> str:
    context = [] if is_brief or not data["context"] else ["", "The injected text:", "", data["context"]]
    return "\n".join([*_explanation(data), *context])


def _explanation(data: WhyData) -> list[str]:
    lines = [f"Prompt: {single_line(data['prompt'], 100) or '(a notice from the editor)'}"]
    if "time" in data:
        lines.append(f"From:   {data['host']} at {data['time']}, conversation {data['conversation'][:8]}")
    lines.append(f"Kind:   {data['kind']} ({'; '.join(data['evidence'])})")
    saved = f", {data['saved_tokens']:,} saved by not repeating" if data["saved_tokens"] else ""
    lines.append(f"Size:   about {data['tokens']:,} of {data['budget']:,} tokens{saved}")
    lines += [f"Note:   {problem}" for problem in data["problems"]]
    for title, items in (("Injected", data["items"]), ("Left out for lack of room", data["left_out"])):
        if items:
            names = [single_line(item["name"], NAME_COLUMN) for item in items]
            width = max(map(len, names))
            lines += ["", f"{title} (estimated tokens):"]
            for name, item in zip(names, items, strict=True):
                reason = f"sent before; {item['reason']}" if item["sent_before"] else item["reason"]
                lines.append(f"{item['tokens']:>5}  {item['section']:<11}  {name:<{width}}  {reason}")
    if forecast := data.get("forecast"):
        width = max(len(row["path"]) for row in forecast)
        lines += ["", "The chance that the agent opens a file next:"]
        lines += [f"{r['chance']:>5.0%}  {r['path']:<{width}}  {'; '.join(r['reasons'])}" for r in forecast]
    return lines if data["items"] else [*lines, "", "Nothing is injected."]
