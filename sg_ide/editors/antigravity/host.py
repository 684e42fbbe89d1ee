"""Antigravity calls the hook before every model call, with no prompt: that is in its transcript."""

from sg_ide.editors.events import Host, Payload, listed, text_at


def _translate(payload: Payload) -> Payload:
    """A prompt until the model has answered the last user input, and a reminder from then on."""
    from sg_ide.editors.json_lines import last_records

    common = {"session_id": text_at(payload, "conversationId"), "cwd": listed(payload.get("workspacePaths"))}
    answers: list[Payload] = []
    for step in last_records(text_at(payload, "transcriptPath")):
        if step.get("type") == "USER_INPUT":
            if answers:
                break
            content = text_at(step, "content")
            prompt = content.partition("<USER_REQUEST>")[2].partition("</USER_REQUEST>")[0] or content
            number = f"{step.get('step_index')}"[:20]
            return {**common, "hook_event_name": "UserPromptSubmit", "prompt": prompt, "prompt_id": number}
        if step.get("source") == "MODEL" or step.get("type") == "PLANNER_RESPONSE":
            answers.append(step)
    last: list[object] = next((s["tool_calls"] for s in answers if isinstance(s.get("tool_calls"), list)), [])
    calls = [{"tool_name": c.get("name"), "tool_input": c.get("args")} for c in last if isinstance(c, dict)]
    return {**common, "hook_event_name": "PreInvocation", "prompt_id": f"{len(answers)}", "tool_calls": calls}


HOSTS = [
    Host(
        "antigravity",
        lambda payload, _environ: "conversationId" in payload and "transcriptPath" in payload,
        _translate,
        {"preinvocation": "reminder"},
        lambda _event, context: {"injectSteps": [{"ephemeralMessage": context}]},
        keeps_context=False,
    )
]
