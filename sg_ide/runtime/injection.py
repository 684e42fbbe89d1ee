"""Build the context for a prompt or another event. Nothing here records anything."""

from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.memory.constraints import Constraint
from sg_ide.runtime.budget import fit, without_repeats
from sg_ide.runtime.digest import RESTORED_TURNS, digest_items, working_set_items
from sg_ide.runtime.items import Item, render, rendered_size
from sg_ide.runtime.prompts import typed_text
from sg_ide.runtime.recall import Recall
from sg_ide.runtime.rules import confirmed_constraints, constraint_items, fit_constraints, paths_named
from sg_ide.runtime.settings import MAX_BYTES, Settings, read_settings

RESTORED_DECISIONS = 6
# The part of the budget that memory may take from a prompt's code.
MEMORY_SHARE = 0.4


class Injection(NamedTuple):
    kind: str
    items: Sequence[Item]
    budget: int
    """In bytes."""
    evidence: Sequence[str] = ()
    left_out: Sequence[Item] = ()
    """For lack of room."""
    problems: Sequence[str] = ()

    @property
    def context(self) -> str:
        return render(self.items)


def build_injection(
    root: str,
    prompt: str,
    settings: Settings | None = None,
    recall: Recall | None = None,
    deadline: float | None = None,
) -> Injection:
    """What `prompt` gets in the conversation that `recall` describes, or in a new one.

    With a `deadline` on `time.monotonic`, the result is what was ready by then. Without one, the index is
    first brought up to date, however long that takes.
    """
    from sg_ide.context.classify import classify

    settings, recall = settings or read_settings(root, {}), recall or Recall()
    text = typed_text(prompt)
    kind, evidence, is_follow_up = classify(text) if text else ("chat", ("nobody typed it",), False)
    route, budget = settings.route(kind), settings.budget_bytes(kind)
    if kind == "chat" and not route:
        return constraints_only(root, settings, recall)._replace(kind=kind, evidence=evidence)

    constraints, notes = _read_constraints(root)
    has_scopes = any(constraint.paths for constraint in constraints)
    paths = [*paths_named(root, text), *(recall.focus() if is_follow_up else ())] if has_scopes else []
    rules = fit_constraints(constraint_items(constraints, paths) + notes, budget)
    memory = _restored(root, recall) if recall.needs_restoring else digest_items(recall)
    kept = fit(rules, memory, min(budget, rendered_size(rules) + int(budget * MEMORY_SHARE)))

    from sg_ide.runtime.gather import Gathering

    gathering = Gathering(root, text, kind, recall, is_follow_up)
    if route:
        gathering.run(route, budget - rendered_size(kept), deadline)
    found = list(gathering.items)

    paths += [item.path for item in found if item.section in ("code", "changes")]
    wanted = constraint_items(constraints, paths) + notes
    rules = fit_constraints(wanted, budget)
    fitted = fit(rules, [*(item for item in kept if item in memory), *found], budget)
    left_out = [item for item in (*wanted, *memory, *found) if item not in fitted] + gathering.passed_over
    items = fit(rules, without_repeats(fitted[len(rules) :], recall), MAX_BYTES)
    problems = [*filter(None, [settings.problem]), *gathering.problems]
    return Injection(kind, items, budget, evidence, left_out, problems)


def constraints_only(
    root: str, settings: Settings, recall: Recall, paths: Sequence[str] | None = ()
) -> Injection:
    """The constraints for `paths` (None: any path) that the conversation has not had."""
    constraints, notes = _read_constraints(root)
    budget = settings.budget_bytes()
    wanted = constraint_items(constraints, paths) + notes
    fitted = fit_constraints(wanted, budget)
    left_out = [item for item in wanted if item not in fitted]
    return Injection("", [item for item in fitted if not recall.sent(item.key)], budget, left_out=left_out)


def restoration(root: str, settings: Settings, recall: Recall) -> Injection:
    """What a conversation gets back after compaction or on resume."""
    rules = constraints_only(root, settings, Recall(), recall.focus())
    memory = _restored(root, recall)
    items = fit(rules.items, memory, rules.budget)
    return rules._replace(items=items, left_out=[*rules.left_out, *(i for i in memory if i not in items)])


def _read_constraints(root: str) -> tuple[list[Constraint], list[Item]]:
    """Rules that cannot be read must not go missing in silence."""
    try:
        return confirmed_constraints(root), []
    except (SgError, OSError) as error:
        text = f"The team's constraints could not be read. Tell the user: {error}"
        return [], [Item("notes", "constraints unreadable", text, "the file cannot be read")]


def _restored(root: str, recall: Recall) -> list[Item]:
    from sg_ide.memory.constraints import CONFIRMATION
    from sg_ide.memory.decisions import list_decisions
    from sg_ide.runtime.documents import decision_items

    items = digest_items(recall, RESTORED_TURNS) + working_set_items(root, recall)
    try:
        settled = [
            decision for decision in list_decisions(root) if not decision.text.startswith(CONFIRMATION)
        ]
        return items + decision_items(root, reversed(settled[-RESTORED_DECISIONS:]), "recent")
    except (SgError, OSError) as error:
        return [*items, Item("notes", "decisions unreadable", str(error), "the file cannot be read")]
