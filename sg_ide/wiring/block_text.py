"""What the rules block says in one file, which depends on the editors that rely on it."""

import textwrap
from collections.abc import Collection, Sequence

from sg_ide.editors.rules_text import with_team_texts
from sg_ide.masking import mask_secrets
from sg_ide.policy.rules import Rule
from sg_ide.policy.standard import Standard


def block_text(
    standard: Standard, whole: Sequence[Rule], pointed_at: Collection[Rule], *, has_hook: bool
) -> str:
    parts = [*standard.block_texts, *(rule.page.body for rule in whole)]
    if pointed_at:
        lead = "Before you work on these paths, read the rule, unless you have been given it already."
        parts += ["## Rules for some paths", lead, "\n".join(map(_pointer, pointed_at))]
    if standard.constraints and not has_hook:
        texts = (mask_secrets(rule.scoped_text) for rule in standard.constraints)
        bullets = (f"- {textwrap.indent(text, '  ').lstrip()}" for text in texts)
        parts += ["## Team constraints (follow these)", "\n".join(bullets)]
    return with_team_texts(parts)


def _pointer(rule: Rule) -> str:
    paths = ", ".join(f"`{glob}`" for glob in rule.paths) or "Every path"
    return f"- {paths}: `{rule.source}`" + (f" (only in {', '.join(rule.editors)})" if rule.editors else "")
