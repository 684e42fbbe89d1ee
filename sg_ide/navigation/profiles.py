"""What a pack holds for each kind of work."""

from typing import NamedTuple


class Profile(NamedTuple):
    name: str
    targets_title: str
    targets: int
    """How many symbols are shown with their code, at most."""
    code_share: float
    """Of the budget, which the code gets before any list does."""
    sections: dict[str, int]
    """The lists in their order, each with its greatest length."""
    changes_code: bool = False


_PROFILES = (
    Profile(
        "implementation",
        "Edit targets",
        4,
        0.6,
        {
            "tests": 5,
            "callers": 6,
            "callees": 6,
            "overrides": 4,
            "chains": 2,
            "together": 3,
            "docs": 3,
            "others": 6,
            "decisions": 2,
        },
        changes_code=True,
    ),
    Profile(
        "bug_hunt",
        "Suspects",
        5,
        0.6,
        {
            "chains": 3,
            "callers": 5,
            "callees": 6,
            "overrides": 4,
            "tests": 5,
            "commits": 4,
            "together": 3,
            "others": 8,
            "docs": 1,
        },
        changes_code=True,
    ),
    Profile(
        "code_review",
        "Code to review",
        6,
        0.55,
        {"changes": 25, "callers": 12, "overrides": 4, "tests": 8, "together": 4, "decisions": 2, "docs": 2},
    ),
    Profile(
        "technical_breakdown",
        "Key code",
        5,
        0.6,
        {"chains": 4, "callees": 10, "overrides": 4, "docs": 4, "decisions": 3, "others": 6, "tests": 2},
    ),
    Profile(
        "requirements_planning",
        "Code that the plan touches",
        4,
        0.35,
        {
            "areas": 6,
            "others": 10,
            "callers": 10,
            "overrides": 6,
            "decisions": 4,
            "docs": 5,
            "tests": 5,
            "together": 5,
        },
    ),
    Profile(
        "product_planning",
        "What exists today",
        5,
        0,
        {"areas": 6, "docs": 8, "decisions": 5, "others": 8, "commits": 5, "tests": 3},
    ),
)
PROFILES = {profile.name: profile for profile in _PROFILES}

PROFILE_OF_KIND = {
    "debug": "bug_hunt",
    "review": "code_review",
    "explain": "technical_breakdown",
    "decision": "technical_breakdown",
    "architecture": "requirements_planning",
    "test": "implementation",
    "general": "implementation",
    "chat": "implementation",
}
