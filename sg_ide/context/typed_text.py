"""Tell what a person typed from what the host put around it, or sent in their name."""

MAX_PROMPT_CHARS = 250_000

_ADDED_TAGS = (
    *("hook_context", "system-reminder", "environment_details", "ide_opened_file", "task-notification"),
    *("subagent_notification", "system_notification", "turn_aborted", "local-command-stdout", "mode_notice"),
)
_WRAPPING_TAGS = ("user_input", "task", "user_message", "user_query", "feedback")
_NOTICE_STARTS = (
    *("[SYSTEM]", "[SYSTEM NOTIFICATION", "[TASK RESUMPTION]", "[Request interrupted"),
    "The user approved switching to act mode.",
)
_MAX_TAGS = 20


def typed_text(prompt: str) -> str:
    """The person's own words. Empty for a machine-made notice. Past the limit, the start and the end."""
    if len(prompt) > MAX_PROMPT_CHARS:
        prompt = f"{prompt[: MAX_PROMPT_CHARS // 2]}\n{prompt[-MAX_PROMPT_CHARS // 2 :]}"
    text = prompt.lstrip("\ufeff").strip()
    for _ in range(_MAX_TAGS):
        bare = _without_one_tag(text).strip()
        if bare == text:
            break
        text = bare
    return "" if text.startswith(_NOTICE_STARTS) else text


def _without_one_tag(text: str) -> str:
    """Only tags at either end count: one in the middle is something that the person is talking about."""
    for tag in (*_ADDED_TAGS, *_WRAPPING_TAGS):
        closing = f"</{tag}>"
        if text.startswith((f"<{tag}>", f"<{tag} ")):
            inside, closed, after = text.partition(">")[2].partition(closing)
            if tag in _WRAPPING_TAGS:
                return f"{inside}\n{after}"
            if closed or tag.endswith("notification"):
                return after
        elif tag in _ADDED_TAGS and text.endswith(closing) and f"\n<{tag}>" in text:
            return text.rpartition(f"\n<{tag}>")[0]
    return text
