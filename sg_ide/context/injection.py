"""Build the context for a prompt or another event. Nothing here records anything."""

import os
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sg_ide.context.fit import fit
from sg_ide.context.hook_settings import HookSettings, read_settings
from sg_ide.context.pieces import Piece
from sg_ide.context.placing import placed
from sg_ide.context.recall import Recall
from sg_ide.context.render import render, rendered_size
from sg_ide.context.sources.constraints import TeamConstraints, fit_constraints
from sg_ide.deadline import finishes_by
from sg_ide.editors.events import Event
from sg_ide.editors.standing import standpoint_of
from sg_ide.memory.log import Activity, LogEntry
from sg_ide.records import NamedTuple

if TYPE_CHECKING:
    from sg_ide.context.classify import PromptKind
    from sg_ide.context.gather import Gathering
    from sg_ide.context.predict import Guess
    from sg_ide.context.request import PromptRequest

# The part of the budget that a digest may take from a prompt's code.
DIGEST_SHARE = 0.4
# What paths may gain when they are given from another folder than the root.
LONGER_PATHS_BYTES = 300
CONSTRAINT_SECONDS = 0.3
LATE = "The deadline passed, so the prompt got what was ready."
LATE_CONSTRAINTS = Piece(
    "notes",
    "The team's constraints were not ready in time. Read .sg/constraints.md before you edit.",
    (LATE,),
)


class Injection(NamedTuple):
    kind: "PromptKind"
    pieces: Sequence[Piece]
    budget: int
    """In bytes."""
    evidence: Sequence[str] = ()
    left_out: Sequence[Piece] = ()
    """For lack of room."""
    problems: Sequence[str] = ()
    guesses: "Sequence[Guess]" = ()
    observed: LogEntry = LogEntry("observed", 0.0)
    """For the log: what was learnt of the turn before."""
    asked: LogEntry = LogEntry("prompt", 0.0)
    """For the log: the files that the prompt named or brought along."""

    @property
    def context(self) -> str:
        return render(self.pieces)


def build_injection(
    root: str,
    prompt: str | Event,
    settings: HookSettings | None = None,
    entries: Sequence[LogEntry] = (),
    deadline: float | None = None,
) -> Injection:
    """What `prompt` gets in the conversation whose log has `entries`.

    With a `deadline` on `time.monotonic`, the result is what was ready by then. Without one, the index is
    first brought up to date, however long that takes.
    """
    from sg_ide.editors.hosts import all_hosts

    event = Event("prompt", next(all_hosts()), prompt=prompt) if isinstance(prompt, str) else prompt
    draft = _Draft(root, event, settings or read_settings(root, {}), entries)
    if deadline is None:
        draft.fill(None)
        return draft.result()
    try:
        # A start so slow that it used up the time still leaves a moment for the constraints.
        is_ready = finishes_by(
            max(deadline, time.monotonic() + CONSTRAINT_SECONDS), lambda: draft.fill(deadline)
        )
        problems = [] if is_ready else [LATE]
    except Exception as error:
        # The hook's boundary, drawn here so that a fault in retrieval leaves the constraints standing.
        from sg_ide.failures import note_failure

        problems = [note_failure(root, error)]
    injection = draft.result()
    return injection._replace(problems=[*injection.problems, *problems])


def constraints_only(
    root: str, event: Event, settings: HookSettings, recall: Recall, paths: Sequence[str] | None = ()
) -> Injection:
    """The constraints for `paths` (None: any path) that the conversation has not had."""
    budget = settings.budget_bytes()
    wanted = TeamConstraints(root, standpoint=standpoint_of(root, event)).wanted(paths)
    fitted = fit_constraints(wanted, budget)
    left_out = [piece for piece in wanted if piece not in fitted]
    return Injection("chat", [p for p in fitted if not recall.copies(p.key)], budget, left_out=left_out)


def restoration(root: str, event: Event, settings: HookSettings, entries: Sequence[LogEntry]) -> Injection:
    """What a conversation gets back after compaction or on resume."""
    from sg_ide.context.activity import read_stretch
    from sg_ide.context.sources.digest import digest

    stretch = read_stretch(root, event.host, event.transcript, entries)
    recall = Recall([*entries, LogEntry("observed", time.time(), activity=stretch.logged)])
    rules = constraints_only(root, event, settings, Recall(), list(recall.edited))
    memory = placed(digest(root, recall), standpoint_of(root, event))
    pieces = fit(rules.pieces, memory, rules.budget)
    return rules._replace(pieces=pieces, left_out=[*rules.left_out, *(p for p in memory if p not in pieces)])


class _Draft:
    """A prompt's injection while it is being worked out. `result` may be asked for at any moment."""

    def __init__(self, root: str, event: Event, settings: HookSettings, entries: Sequence[LogEntry]) -> None:
        self._root, self._event, self._settings, self._entries = root, event, settings, entries
        self._injection = Injection("general", [], settings.budget_bytes())
        self._constraints = [LATE_CONSTRAINTS]
        self._digest: list[Piece] = []
        self._gathering: Gathering | None = None
        self._standpoint = standpoint_of(root, event)

    def fill(self, deadline: float | None) -> None:
        from sg_ide.context.request import read_request
        from sg_ide.context.subject import is_greeting

        root, event = self._root, self._event
        request = read_request(root, event.prompt, event.host, event.folders[0] if event.folders else root)
        budget, profile = self._settings.budget_bytes(request.kind), self._settings.profile(request.kind)
        self._injection = Injection(request.kind, [], budget, request.evidence)
        constraints = TeamConstraints(root, request.text, standpoint=self._standpoint)
        self._constraints = constraints.wanted()
        recall, texts = self._observe(request)
        paths = recall.focus() if request.is_follow_up else constraints.members_holding(recall.focus())
        if request.kind == "chat":
            self._constraints = [piece for piece in self._constraints if not recall.copies(piece.key)]
        elif paths:
            self._constraints = constraints.wanted(paths)
        self._digest = placed(self._digest_for(request, recall), self._standpoint)
        is_reply = request.kind == "chat" and texts and not profile.sources and not is_greeting(request.text)
        # In the middle of the work, "check the logs" or "see the review comments" asks for no diff.
        if is_reply or (request.kind == "review" and recall.open_files and not request.asks_for_changes):
            profile = self._settings.profile("general")
        if not profile.sources:
            return
        if request.asks_for_users:
            profile = profile._replace(sources={"users": None} | profile.sources)
        from sg_ide.context.gather import Gathering

        self._gathering = Gathering(root, request, recall, texts, self._standpoint.place)
        room = (
            budget
            - rendered_size(self.result().pieces)
            - (0 if self._standpoint.is_at_root else LONGER_PATHS_BYTES)
        )
        self._gathering.run(profile, room, deadline)
        found = self._gathering.pieces
        code = [piece.path for piece in found if piece.section in ("code", "changes")]
        if code := code + constraints.members_holding(p.path for p in found if p.section == "pointers"):
            self._constraints = constraints.wanted([*paths, *code])

    def result(self) -> Injection:
        draft, gathering, wanted = self._injection, self._gathering, self._constraints
        rules = fit_constraints(wanted, draft.budget)
        kept = fit(
            rules, self._digest, min(draft.budget, rendered_size(rules) + int(draft.budget * DIGEST_SHARE))
        )
        found = placed(list(gathering.pieces), self._standpoint) if gathering else []
        pieces = fit(kept, found, draft.budget)
        taken = set(map(id, pieces))
        left_out = [piece for piece in (*wanted, *self._digest, *found) if id(piece) not in taken]
        draft = draft._replace(
            pieces=pieces, left_out=left_out, problems=list(filter(None, [self._settings.problem]))
        )
        if gathering is None:
            return draft
        return draft._replace(
            left_out=left_out + gathering.passed_over,
            problems=[*draft.problems, *gathering.problems],
            guesses=[guess._replace(path=self._standpoint.path(guess.path)) for guess in gathering.guesses],
            observed=draft.observed._replace(mentions=draft.observed.mentions | gathering.mentions),
            asked=draft.asked._replace(mentions=gathering.prompt_mentions),
        )

    def _observe(self, request: "PromptRequest") -> "tuple[Recall, Sequence[Activity]]":
        """Take in what the agent has done since the last prompt."""
        root, event, entries = self._root, self._event, self._entries
        if not request.text and not request.command:
            return Recall(entries, keeps_context=event.host.keeps_context), ()
        from sg_ide.context.activity import failing_in, read_stretch

        folder = event.folders[0] if event.folders else root
        stretch = read_stretch(root, event.host, event.transcript, entries, event.activity, folder)
        pasted = failing_in(request.text) if request.kind == "debug" else []
        # The transcript was last written when the turn ended, so a later change is not the agent's.
        ended = os.path.getmtime(stretch.transcript) if stretch.offset else time.time()
        observed = LogEntry(
            "observed",
            ended,
            event.host.name,
            activity=(*stretch.logged, *pasted),
            transcript=stretch.transcript,
            offset=stretch.offset,
        )
        if request.kind != "chat" and not any(
            entry.event == "prompt" and entry.kind != "chat" for entry in entries
        ):
            from sg_ide.context.earlier import files_of_earlier_conversations

            observed = observed._replace(
                mentions={"earlier": files_of_earlier_conversations(root, event.conversation)}
            )
        self._injection = self._injection._replace(
            observed=observed, asked=LogEntry("prompt", 0.0, activity=request.attached)
        )
        attached = LogEntry("attached", time.time(), activity=request.attached)
        return Recall([*entries, observed, attached], keeps_context=event.host.keeps_context), stretch.texts

    def _digest_for(self, request: "PromptRequest", recall: Recall) -> list[Piece]:
        """None while the model still has the conversation."""
        if recall.needs_restoring and request.kind != "chat":
            from sg_ide.context.sources.digest import digest

            return digest(self._root, recall)
        if recall.prompts or recall.is_observed or not request.text:
            return []
        from sg_ide.context.earlier import asks_to_carry_on, last_conversation

        if not asks_to_carry_on(request.text):
            return []
        from sg_ide.context.sources.digest import digest

        return digest(
            self._root, last_conversation(self._root, self._event.conversation), "last conversation"
        )
