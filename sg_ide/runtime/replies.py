"""Put context where each host looks for it. `schemas/hook/reply.schema.json` lists the shapes."""

import json

from sg_ide.runtime.events import Event


def can_answer(event: Event) -> bool:
    """Whether the host passes a reply to this event on to the model."""
    if event.host == "cursor":
        return event.native_name in ("beforeSubmitPrompt", "UserPromptSubmit", "sessionStart", "postToolUse")
    if event.name == "edit":
        return event.host not in ("cline-cli", "opencode")
    return event.name != "compact"


def reply_for(event: Event, context: str) -> str:
    """Exactly the host's own keys: Codex drops a reply with any other. No context is no output."""
    if not context:
        return ""
    reply: dict[str, object]
    if event.host == "cursor":
        reply = {"continue": True} if event.name == "prompt" else {}
        reply["additional_context"] = context
    elif event.host == "cline":
        reply = {"cancel": False, "contextModification": context}
    elif event.host == "copilot":
        reply = {"additionalContext": context}
    elif event.host == "antigravity":
        reply = {"injectSteps": [{"ephemeralMessage": context}]}
    else:
        reply = {"hookSpecificOutput": {"hookEventName": event.native_name, "additionalContext": context}}
    # ASCII escapes survive any code page between us and the host.
    return json.dumps(reply) + "\n"
