"""Which constraints go with a prompt."""

import os
from collections.abc import Iterable, Sequence

from sg_ide.masking import mask_secrets
from sg_ide.memory.constraints import CONSTRAINTS_PATH, Constraint, list_constraints
from sg_ide.memory.globs import matches_any
from sg_ide.runtime.budget import fit
from sg_ide.runtime.items import Item, rendered_size
from sg_ide.runtime.settings import DEFAULT_ROUTES, MAX_BYTES, read_settings
from sg_ide.tokens import BYTES_PER_TOKEN

MAX_PROMPT_PATHS = 100


def confirmed_constraints(root: str) -> list[Constraint]:
    return [constraint for constraint in list_constraints(root) if constraint.confirmed]


def constraint_items(constraints: Iterable[Constraint], paths: Sequence[str] | None) -> list[Item]:
    """Those for everywhere, and those whose globs match one of `paths`. None stands for any path."""
    items = []
    for constraint in constraints:
        reason, touched = "confirmed", ""
        if constraint.paths and paths is not None:
            touched = matches_any(constraint.paths, paths) or ""
            if not touched:
                continue
            reason = f"its paths match {touched}"
        text = f"- {mask_secrets(constraint.scoped_text)}"
        items.append(Item("constraints", f"constraint {constraint.id}", text, reason, touched))
    return items


def fit_constraints(items: Sequence[Item], budget: int) -> list[Item]:
    """All of them, or those that fit beside a line which says that others are missing."""
    if rendered_size(items) <= budget:
        return list(items)
    kept = fit([_overflow_note(len(items))], items, budget)[1:]
    return [*kept, _overflow_note(len(items) - len(kept))]


def constraint_overflow(root: str) -> str | None:
    """What `doctor` reports when the constraints for everywhere do not all fit in some work prompt."""
    settings = read_settings(root, {})
    budget = min(settings.budget_bytes(kind) for kind in DEFAULT_ROUTES if kind != "chat")
    size = rendered_size(constraint_items(confirmed_constraints(root), ()))
    if size <= budget:
        return None
    raise_it = ", or raise `budget` under [hook] in .sg/config.toml" if size <= MAX_BYTES else ""
    return (
        f"The constraints need about {size // BYTES_PER_TOKEN:,} tokens and the budget is "
        f"{budget // BYTES_PER_TOKEN:,}, so prompts miss some of them and get no code. "
        f"Shorten {CONSTRAINTS_PATH}, limit rules to their paths{raise_it}."
    )


def paths_named(root: str, prompt: str) -> list[str]:
    """Words that may be paths, such as a file still to be created, relative to the root."""
    words = (word.strip("`'\"()[]<>,;!?@*").partition("#")[0] for word in prompt.replace("\\", "/").split())
    prefix = root.replace(os.sep, "/") + "/"
    paths = (word.removeprefix(prefix).removeprefix("./").partition(":")[0].rstrip(".`'\"") for word in words)
    return list(dict.fromkeys(path for path in paths if "/" in path or "." in path))[:MAX_PROMPT_PATHS]


def _overflow_note(count: int) -> Item:
    text = f"Left out, over the budget: {count} more constraints. Read {CONSTRAINTS_PATH} before you edit."
    return Item("notes", "constraints over budget", text, "the constraints outgrow the budget")
