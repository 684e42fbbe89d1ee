"""Build the context for a prompt or another event. Nothing here records anything."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sg_ide.context.fit import fit
from sg_ide.context.hook_settings import MAX_BYTES, HookSettings, read_settings
from sg_ide.context.pieces import Piece
from sg_ide.context.recall import Recall
from sg_ide.context.render import render, rendered_size
from sg_ide.context.sources.constraints import TeamConstraints, fit_constraints
from sg_ide.context.sources.digest import RESTORED_TURNS, digest_pieces, working_set_pieces
from sg_ide.context.typed_text import typed_text
from sg_ide.errors import SgError

if TYPE_CHECKING:
    from sg_ide.context.classify import PromptKind

RESTORED_DECISIONS = 6
# The part of the budget that memory may take from a prompt's code.
MEMORY_SHARE = 0.4


class Injection(NamedTuple):
    kind: "PromptKind"
    pieces: Sequence[Piece]
    budget: int
    """In bytes."""
    evidence: Sequence[str] = ()
    left_out: Sequence[Piece] = ()
    """For lack of room."""
    problems: Sequence[str] = ()

    @property
    def context(self) -> str:
        return render(self.pieces)


def build_injection(
    root: str,
    prompt: str,
    settings: HookSettings | None = None,
    recall: Recall | None = None,
    deadline: float | None = None,
) -> Injection:
    """What `prompt` gets in the conversation that `recall` describes, or in a new one.

    With a `deadline` on `time.monotonic`, the result is what was ready by then. Without one, the index is
    first brought up to date, however long that takes.
    """
    from sg_ide.context.classify import Classification, classify

    settings, recall = settings or read_settings(root, {}), recall or Recall()
    text = typed_text(prompt)
    kind, evidence, is_follow_up = (
        classify(text) if text else Classification("chat", ("nobody typed it",), False)
    )
    profile, budget = settings.profile(kind), settings.budget_bytes(kind)
    if kind == "chat" and not profile.sources:
        return constraints_only(root, settings, recall)._replace(evidence=evidence)

    constraints, paths = TeamConstraints(root, text), recall.focus() if is_follow_up else []
    rules = fit_constraints(constraints.wanted(paths), budget)
    memory = _restored(root, recall) if recall.needs_restoring else digest_pieces(recall)
    kept = fit(rules, memory, min(budget, rendered_size(rules) + int(budget * MEMORY_SHARE)))

    from sg_ide.context.gather import Gathering

    gathering = Gathering(root, text, kind, recall, is_follow_up)
    if profile.sources:
        gathering.run(profile, budget - rendered_size(kept), deadline)
    found = list(gathering.pieces)

    paths += [piece.path for piece in found if piece.section in ("code", "changes")]
    wanted = constraints.wanted(paths)
    rules = fit_constraints(wanted, budget)
    fitted = fit(rules, [*(piece for piece in kept if piece in memory), *found], budget)
    left_out = [piece for piece in (*wanted, *memory, *found) if piece not in fitted] + gathering.passed_over
    pieces = fit(rules, recall.without_repeats(fitted[len(rules) :]), MAX_BYTES)
    problems = [*filter(None, [settings.problem]), *gathering.problems]
    return Injection(kind, pieces, budget, evidence, left_out, problems)


def constraints_only(
    root: str, settings: HookSettings, recall: Recall, paths: Sequence[str] | None = ()
) -> Injection:
    """The constraints for `paths` (None: any path) that the conversation has not had."""
    budget, wanted = settings.budget_bytes(), TeamConstraints(root).wanted(paths)
    fitted = fit_constraints(wanted, budget)
    left_out = [piece for piece in wanted if piece not in fitted]
    return Injection(
        "chat", [piece for piece in fitted if not recall.sent(piece.key)], budget, left_out=left_out
    )


def restoration(root: str, settings: HookSettings, recall: Recall) -> Injection:
    """What a conversation gets back after compaction or on resume."""
    rules = constraints_only(root, settings, Recall(), recall.focus())
    memory = _restored(root, recall)
    pieces = fit(rules.pieces, memory, rules.budget)
    return rules._replace(pieces=pieces, left_out=[*rules.left_out, *(i for i in memory if i not in pieces)])


def _restored(root: str, recall: Recall) -> list[Piece]:
    from sg_ide.context.sources.decisions import decision_pieces
    from sg_ide.memory import CONFIRMATION
    from sg_ide.memory.decisions import list_decisions

    pieces = digest_pieces(recall, RESTORED_TURNS) + working_set_pieces(root, recall)
    try:
        settled = [
            decision for decision in list_decisions(root) if not decision.text.startswith(CONFIRMATION)
        ]
        return [*pieces, *decision_pieces(root, reversed(settled[-RESTORED_DECISIONS:]), "recent")]
    except (SgError, OSError) as error:
        return [*pieces, Piece("notes", str(error), ("the file cannot be read",))]
