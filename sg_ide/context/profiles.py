"""What each kind of work gets: a small profile for the hook, and a larger one for a pack."""

from typing import TYPE_CHECKING, Literal

from sg_ide.records import NamedTuple

if TYPE_CHECKING:
    from sg_ide.context.classify import PromptKind

PackProfileName = Literal[
    "implementation", "bug_hunt", "code_review", "technical_breakdown", "requirements_planning",
    "product_planning",
]  # fmt: skip


class Profile(NamedTuple):
    sources: dict[str, int | None]
    """In their order, each with the most pieces that it may give."""
    targets_title: str = ""
    targets: int = 0
    """How many symbols a pack shows with their code, at most."""
    code_share: float = 0
    """Of a pack's budget, which the code gets before any list does."""
    changes_code: bool = False
    is_brief: bool = False
    """For the hook, which has a deadline and little room."""


HOOK_SOURCES: "dict[PromptKind, dict[str, int | None]]" = {
    "debug": dict(callers=2, tests=1, code=None),
    "test": dict(tests=3, code=None),
    "review": dict(changes=None, callers=6, code=None),
    "explain": dict(project=None, code=None),
    "architecture": dict(architecture=None, code=None),
    "decision": dict(decisions=None, code=None),
    "general": dict(code=None),
    "chat": {},
}

PACK_PROFILES: dict[PackProfileName, Profile] = {
    "implementation": Profile(
        dict(tests=5, callers=6, callees=6, overrides=4, chains=2, together=3, docs=3, others=6, decisions=2),
        *("Edit targets", 4, 0.6),
        changes_code=True,
    ),
    "bug_hunt": Profile(
        dict(chains=3, callers=5, callees=6, overrides=4, tests=5, commits=4, together=3, others=8, docs=1),
        *("Suspects", 5, 0.6),
        changes_code=True,
    ),
    "code_review": Profile(
        dict(changes=25, callers=12, overrides=4, tests=8, together=4, decisions=2, docs=2),
        *("Code to review", 6, 0.55),
    ),
    "technical_breakdown": Profile(
        dict(chains=4, callees=10, overrides=4, docs=4, decisions=3, others=6, tests=2), "Key code", 5, 0.6
    ),
    "requirements_planning": Profile(
        dict(areas=6, others=10, callers=10, overrides=6, decisions=4, docs=5, tests=5, together=5),
        *("Code that the plan touches", 4, 0.35),
    ),
    "product_planning": Profile(
        dict(areas=6, docs=8, decisions=5, others=8, commits=5, tests=3), "What exists today", 5
    ),
}

PACK_PROFILE_OF_KIND: "dict[PromptKind, PackProfileName]" = {
    "debug": "bug_hunt",
    "review": "code_review",
    "explain": "technical_breakdown",
    "decision": "technical_breakdown",
    "architecture": "requirements_planning",
    "test": "implementation",
    "general": "implementation",
    "chat": "implementation",
}
