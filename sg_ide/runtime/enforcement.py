"""Put the checks around the hook's answer. A check that breaks or runs late lets the work through."""

from collections.abc import Callable, Mapping
from functools import partial

from sg_ide.deadline import finishes_by
from sg_ide.editors.events import Event, Payload
from sg_ide.errors import SgError

# Our hooks are registered with 10 s.
SECONDS = {"tool": 2.0, "edit": 6.0, "stop": 7.0, "prompt": 2.0}
_REPLY_SECONDS = 0.2


def check_seconds(event: Event) -> float:
    """How long after its start the hook may still be answering for a check."""
    return SECONDS.get("stop" if _ends_turn(event) else event.name, 0.0) + _REPLY_SECONDS


def respond_with_checks(
    root: str, event: Event, environ: Mapping[str, str], started: float
) -> Payload | None:
    """Each event imports only its own part: an allowed tool call must cost little more than a start-up."""
    attempt = partial(_attempt, root, event, environ, started)
    if event.name == "delegation":
        from sg_ide.runtime.delegation import with_code_for_task

        return with_code_for_task(root, event, environ, started)
    if event.name == "tool":
        return event.host.refusal(reason) if (reason := attempt("tool", _refusal)) else None
    notice = attempt("edit", _notice) if event.name == "edit" else ""
    reply = None if event.name == "stop" else _with_notice(root, event, environ, started, notice)
    if event.name == "prompt":
        attempt("prompt", _start_turn)
    if _ends_turn(event) and (reason := attempt("stop", _objection)):
        return event.host.sending_back(reason)
    return reply


def _ends_turn(event: Event) -> bool:
    return event.name == "stop" or bool(event.payload.get("ends_turn"))


def _with_notice(
    root: str, event: Event, environ: Mapping[str, str], started: float, notice: str
) -> Payload | None:
    from sg_ide.context.hook_settings import MAX_BYTES
    from sg_ide.runtime.respond import respond

    if not notice:
        return respond(root, event, environ, started)
    plain_reply = event.host.reply

    def reply(event: Event, context: str) -> Payload:
        # The context is logged as sent, so it is the notice that gives way.
        fitting = notice.encode()[: max(MAX_BYTES - len(context.encode()) - 2, 0)].decode(errors="ignore")
        return plain_reply(event, f"{fitting}\n\n{context}".strip())

    answered = event._replace(host=event.host._replace(reply=reply))
    return respond(root, answered, environ, started) or reply(event, "")


def _attempt(
    root: str,
    event: Event,
    environ: Mapping[str, str],
    started: float,
    stage: str,
    check: Callable[[str, Event, Mapping[str, str], float], str],
) -> str:
    said: list[str] = []
    seconds = min(SECONDS[stage], event.host.check_seconds)
    deadline = started + seconds
    try:
        if not finishes_by(deadline, lambda: said.append(check(root, event, environ, deadline))):
            raise SgError(f"The check at {event.native_name} was not done after {seconds} s.")
    except Exception as error:
        from sg_ide.failures import CHECK_LOG, note_failure

        note_failure(root, error, CHECK_LOG)
        return ""
    return said[0]


def _refusal(root: str, event: Event, environ: Mapping[str, str], _deadline: float) -> str:
    from sg_ide.checks.refusal import refusal

    reason = refusal(root, event)
    return reason if reason and _is_on(root, environ) else ""


def _notice(root: str, event: Event, environ: Mapping[str, str], deadline: float) -> str:
    from sg_ide.memory.guards import ON_CODE
    from sg_ide.memory.in_force import guards_in_force
    from sg_ide.repo import path_inside

    edited = filter(None, (path_inside(root, event.folders[0], path) for path in event.files))
    guards = [guard for guard in guards_in_force(root, edited) if guard.kind in ON_CODE]
    if not (guards and event.host.hears_of_edit(event) and _is_on(root, environ)):
        return ""
    from sg_ide.checks.turn_review import after_edit

    return after_edit(root, event, guards, deadline)


def _objection(root: str, event: Event, environ: Mapping[str, str], deadline: float) -> str:
    if not _is_on(root, environ):
        return ""
    from sg_ide.checks.turn_review import at_end

    return at_end(root, event, deadline)


def _start_turn(root: str, event: Event, environ: Mapping[str, str], _deadline: float) -> str:
    from sg_ide.checks.turns import Turn

    if _is_on(root, environ):
        Turn(root, event.conversation).start()
    return ""


def _is_on(root: str, environ: Mapping[str, str]) -> bool:
    from sg_ide.context.hook_settings import read_settings

    return read_settings(root, environ).enabled
