"""The smallest class of model that a task can be trusted to: `slm`, `mlm` or `llm`."""

from typing import Literal, NamedTuple

from sg_ide.context.classify import observe
from sg_ide.context.profiles import PackProfileName
from sg_ide.context.task import Task
from sg_ide.retrieval.reach import BlastRadius

TierName = Literal["slm", "mlm", "llm"]

WIDE_CALLER_FILES = 20
WIDE_DIFF_FILES = 10

_READING_KINDS = ("explain", "decision")
_EDITING_FEATURES = ("mood:change", "mood:reshape", "head:fix", "head:test", "head:mock")
_EVERYWHERE = (
    *("everywhere", "across the", "across all", "throughout the", "whole codebase", "entire codebase"),
    *("all callers", "every caller", "all call sites", "all usages", "every module", "all modules"),
)


class Tier(NamedTuple):
    name: TierName
    reason: str


def choose_tier(task: Task, profile: PackProfileName, radius: BlastRadius) -> Tier:
    kind, changed_files = task.kind, task.review.files if task.review else 0
    if kind == "chat":
        return Tier("slm", "small talk, with no task")
    if kind == "architecture" or profile.endswith("planning"):
        return Tier("llm", "architecture or planning work")
    if changed_files >= WIDE_DIFF_FILES:
        return Tier("llm", f"a wide change: the diff has {changed_files} files")
    if task.results.weak:
        return Tier("llm", "low confidence: little of the task was found in the code")
    if not task.profile.changes_code and not _orders_an_edit(task.text):
        if kind in _READING_KINDS:
            return Tier("slm", "a look-up or an explanation, with no change")
        if kind == "review":
            return Tier("mlm", "a review")
    if radius.direct_files >= WIDE_CALLER_FILES:
        return Tier("llm", f"a wide change: {radius.direct_files} source files use the code directly")
    if phrase := next((phrase for phrase in _EVERYWHERE if phrase in task.text[:300].lower()), None):
        return Tier("llm", f'a wide change: the task says "{phrase}"')
    return Tier("mlm", "ordinary coding")


def _orders_an_edit(task: str) -> bool:
    """In any clause: "explain the cache, then fix it" is classed by its first."""
    features = observe(task).features
    return any(name in features for name in _EDITING_FEATURES)
