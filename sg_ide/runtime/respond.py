"""Answer one event within its conversation, once, and record it."""

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence

from sg_ide.context.fit import fit
from sg_ide.context.hook_settings import MAX_BYTES, HookSettings, read_settings
from sg_ide.context.injection import Injection, build_injection, constraints_only, restoration
from sg_ide.context.pieces import Piece
from sg_ide.context.recall import RECALLED_BYTES, Recall
from sg_ide.context.team_rules import with_team_rules
from sg_ide.context.typed_text import typed_text
from sg_ide.editors.events import Event, Payload
from sg_ide.errors import SgError
from sg_ide.failures import tolerated
from sg_ide.masking import mask_secrets
from sg_ide.memory.log import Conversation, LogEntry, Served, checksum, is_pruning_due
from sg_ide.multi_root import folders_of, keeper_of
from sg_ide.repo import path_inside
from sg_ide.runtime.explanation import save_last, saved_tokens, summary_line
from sg_ide.tokens import estimate_tokens
from sg_ide.workspace import note_open_folders

DEADLINE_SECONDS = 1.8
# Another registration of the hook may hold the conversation's lock for its whole deadline.
LOCK_GRACE_SECONDS = 0.3
REDELIVERY_SECONDS = 20.0
RULES_CUT = "The team's rules go on in .sg/rules.md. Read the rest there."
LOGGED_PROMPT_CHARS = 1_000
# Enough to hold a whole private key that starts in the logged part.
MASKED_PROMPT_CHARS = 12_000


def respond(root: str, event: Event, environ: Mapping[str, str], started: float) -> Payload | None:
    """The reply, if there is one. `started` is when this process began, on `time.monotonic`."""
    settings = read_settings(root, environ)
    inside = (path_inside(root, event.folders[0], path, must_exist=False) for path in event.files)
    event = event._replace(files=tuple(filter(None, inside)))
    if not settings.enabled or (event.name == "edit" and not event.files):
        return None
    deadline = started + DEADLINE_SECONDS
    log = Conversation(root, event.conversation)
    with contextlib.ExitStack() as stack:
        is_writable = False
        entries: list[LogEntry] = []
        # A read-only repository, or a link where the log should be, costs only the memory.
        with tolerated(root):
            stack.enter_context(log.locked(deadline + LOCK_GRACE_SECONDS - time.monotonic()))
            is_writable = True
        with tolerated(root):
            entries = log.entries(RECALLED_BYTES) if event.conversation else []
        earlier = _earlier_delivery(entries, event, started)
        if earlier and entries[earlier - 1].event == "observed":
            del entries[earlier - 1]
            earlier -= 1
        injection = _injection(root, event, settings, entries[:earlier], deadline)
        injection = with_team_rules(root, event, entries[:earlier], injection)
        entry = _entry(event, injection, started)
        # The second registration stays silent, unless the repository has changed since the first.
        if earlier is not None and entries[earlier].reply == entry.reply:
            return None
        if is_writable:
            with tolerated(root):
                observed = injection.observed
                log.append(*[observed] * bool(observed.activity or observed.mentions), entry)
                if event.name == "prompt":
                    save_last(log, entry, injection)
                    note_open_folders(root)
    if is_writable:
        with tolerated(root):
            _prune(root, deadline)
            if event.name in ("start", "clear", "resume"):
                from sg_ide.index.freshness import catch_up_with_git

                catch_up_with_git(root)
    if not injection.pieces:
        return None
    reply = event.host.reply(event, injection.context)
    if event.host.shows_message and event.name == "prompt" and settings.shows_message:
        reply["systemMessage"] = summary_line(injection)
    return reply


def _injection(
    root: str, event: Event, settings: HookSettings, entries: list[LogEntry], deadline: float
) -> Injection:
    if event.name == "prompt":
        return build_injection(root, event, settings, entries, deadline)
    injection = Injection("chat", [], settings.budget_bytes())
    if not event.host.passes_on(event):
        return injection
    if event.name in ("restore", "resume"):
        injection = restoration(root, event, settings, entries)
    elif event.name == "subagent":
        injection = constraints_only(root, event, settings, Recall(), None)
    elif event.name in ("edit", "reminder"):
        recall = Recall([] if event.is_delegated else entries, keeps_context=event.host.keeps_context)
        paths = [*event.files, *(recall.focus() if event.name == "reminder" else ())]
        injection = constraints_only(root, event, settings, recall, paths)
        if event.name == "edit":
            injection = injection._replace(pieces=[piece for piece in injection.pieces if piece.path])
    elif event.host.wants_constraints_at_start:
        injection = constraints_only(root, event, settings, Recall(), list(folders_of(root)))
    if event.host.session_rules and event.name in ("start", "clear", "restore"):
        injection = injection._replace(
            pieces=_with_rules(injection.pieces, _rules(keeper_of(root), event.host.session_rules))
        )
    return injection


def _with_rules(kept: Sequence[Piece], rules: list[Piece]) -> list[Piece]:
    """With no gap, since a missing heading would leave what follows under the one before."""
    whole = [*kept, *rules]
    if fit(kept, rules, MAX_BYTES) == whole:
        return whole
    note = rules[0]._replace(line=RULES_CUT)
    fitted = fit([*kept, note], rules, MAX_BYTES)[len(kept) + 1 :]
    first_gap = next((at for at, piece in enumerate(fitted) if piece is not rules[at]), len(fitted))
    return [*kept, *rules[:first_gap], note]


def _rules(root: str, session_rules: Callable[[str], str]) -> list[Piece]:
    """Paragraph by paragraph, so that long team rules lose their end and not everything."""
    try:
        text = mask_secrets(session_rules(root))
    except (SgError, OSError) as error:
        text = str(error)
    parts = filter(None, text.split("\n\n"))
    return [Piece("rules", part, ("no rules file has our block",), key="rules") for part in parts]


def _earlier_delivery(entries: list[LogEntry], event: Event, started: float) -> int | None:
    """Where the log has this same event from another registration of the hook.

    A person who sends the same words twice makes a new id. Where the host gives none, or its ids differ,
    registrations run side by side, so it is an entry written after this process began.
    """
    content, now = _content(event), time.time()
    for position in reversed(range(len(entries))):
        entry = entries[position]
        # An entry from the future was written before the clock was set back.
        if not 0 <= now - entry.time <= REDELIVERY_SECONDS and entry.event != "observed":
            break
        if entry.turn.startswith(content):
            has_same_id = entry.turn == content + event.id and (bool(event.id) or event.name != "prompt")
            overlaps = now - entry.time < time.monotonic() - started
            if has_same_id or (overlaps and (not event.id or not event.host.repeats_ids)):
                return position
        # Where a host mixes the deliveries of different events, only their ids tell them apart.
        if entry.event not in ("subagent", "edit", "decision", "observed") and not (
            event.host.interleaves_events and event.id
        ):
            break
    return None


def _content(event: Event) -> str:
    return checksum("\n".join((event.name, event.prompt, *event.files)))


def _entry(event: Event, injection: Injection, started: float) -> LogEntry:
    text = typed_text(event.prompt) if event.name == "prompt" else ""
    context = injection.context
    return LogEntry(
        "notice" if event.name == "prompt" and not text else event.name,
        time.time(),
        event.host.name,
        event.conversation,
        mask_secrets(text[:MASKED_PROMPT_CHARS])[:LOGGED_PROMPT_CHARS],
        injection.kind if event.name == "prompt" else "delegated" * event.is_delegated,
        _content(event) + event.id,
        checksum(context),
        event.files,
        tuple(Served(i.section, i.key, i.version, i.path, i.size, i.is_repeat) for i in injection.pieces),
        estimate_tokens(context),
        saved_tokens(injection),
        round((time.monotonic() - started) * 1000),
        injection.asked.activity,
        injection.asked.mentions,
    )


def _prune(root: str, deadline: float) -> None:
    if is_pruning_due(root):
        from sg_ide.memory.log_queries import prune_log

        prune_log(root, deadline)
