"""Give a subagent code for its own task. It starts with none of what its parent was sent."""

from collections.abc import Mapping

from sg_ide.context.hook_settings import read_settings
from sg_ide.context.injection import build_injection
from sg_ide.context.render import CONTENT_LABEL, CONTENT_SECTIONS, render
from sg_ide.editors.events import Event, Payload
from sg_ide.runtime.respond import DEADLINE_SECONDS


def with_code_for_task(root: str, event: Event, environ: Mapping[str, str], started: float) -> Payload | None:
    """The tool's input with a longer prompt. The reply decides nothing on permission."""
    settings = read_settings(root, environ)
    if not settings.enabled or not event.prompt or CONTENT_LABEL in event.prompt:
        return None
    # Its own start brings the constraints, and nobody attaches a file for an `@` in its task.
    task = Event("prompt", event.host._replace(attached_bytes=0), folders=event.folders, prompt=event.prompt)
    pieces = build_injection(root, task, settings, (), started + DEADLINE_SECONDS).pieces
    if not (code := render(piece for piece in pieces if piece.section in CONTENT_SECTIONS)):
        return None
    given = {**event.payload["tool_input"], "prompt": f"{event.prompt}\n\n{code}"}
    return {"hookSpecificOutput": {"hookEventName": event.native_name, "updatedInput": given}}
