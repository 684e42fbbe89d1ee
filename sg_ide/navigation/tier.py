"""The smallest class of model that a task can be trusted to: `slm`, `mlm` or `llm`."""

from typing import NamedTuple

from sg_ide.context.classify import observe
from sg_ide.navigation.profiles import Profile

SMALL, MEDIUM, LARGE = TIERS = ("slm", "mlm", "llm")
WIDE_CALLER_FILES = 20
WIDE_DIFF_FILES = 10

_READING_KINDS = ("explain", "decision")
_EDITING_FEATURES = ("mood:change", "mood:reshape", "head:fix", "head:test", "head:mock")
_EVERYWHERE = (
    *("everywhere", "across the", "across all", "throughout the", "whole codebase", "entire codebase"),
    *("all callers", "every caller", "all call sites", "all usages", "every module", "all modules"),
)


class Tier(NamedTuple):
    name: str
    reason: str


def choose_tier(
    task: str, kind: str, profile: Profile, *, weak: bool, caller_files: int, changed_files: int = 0
) -> Tier:
    """`caller_files` call the code in question directly; `changed_files` are in the diff under review."""
    if kind == "chat":
        return Tier(SMALL, "small talk, with no task")
    if kind == "architecture" or profile.name.endswith("planning"):
        return Tier(LARGE, "architecture or planning work")
    if changed_files >= WIDE_DIFF_FILES:
        return Tier(LARGE, f"a wide change: the diff has {changed_files} files")
    if weak:
        return Tier(LARGE, "low confidence: little of the task was found in the code")
    if not profile.changes_code and not _orders_an_edit(task):
        if kind in _READING_KINDS:
            return Tier(SMALL, "a look-up or an explanation, with no change")
        if kind == "review":
            return Tier(MEDIUM, "a review")
    if caller_files >= WIDE_CALLER_FILES:
        return Tier(LARGE, f"a wide change: {caller_files} source files use the code directly")
    if phrase := next((phrase for phrase in _EVERYWHERE if phrase in task[:300].lower()), None):
        return Tier(LARGE, f'a wide change: the task says "{phrase}"')
    return Tier(MEDIUM, "ordinary coding")


def _orders_an_edit(task: str) -> bool:
    """In any clause: "explain the cache, then fix it" is classed by its first."""
    features = observe(task).features
    return any(name in features for name in _EDITING_FEATURES)
