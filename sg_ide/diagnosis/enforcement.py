"""What each editor enforces of the constraints' checks, and whether a check has failed."""

from collections.abc import Iterator

from sg_ide.checks.text_search import refuse_runaway
from sg_ide.diagnosis.project import recent_failures
from sg_ide.errors import SgError
from sg_ide.failures import CHECK_LOG
from sg_ide.findings import Finding
from sg_ide.git import ask_git
from sg_ide.layers import packages_in
from sg_ide.members import repositories_in
from sg_ide.memory.guards import ON_CODE
from sg_ide.memory.in_force import guards_in_force
from sg_ide.repo import folders_up_to_checkout
from sg_ide.reports.doctor import time_ago
from sg_ide.wiring.guard_drift import bears_on_checks
from sg_ide.wiring.plan import Change, Plan


def check_enforcement(plan: Plan, changes: list[Change]) -> Iterator[Finding]:
    """`changes` are those of the plan that the editor needs."""
    for described in plan.enforcement.values():
        if plan.earlier or any(map(bears_on_checks, changes)):
            detail = "Its wiring is behind the constraints, so take their checks as only advised."
            yield Finding("checks", "warning", detail, f"Run `sg-ide wire`. Then: {described}")
        else:
            yield Finding("checks", "info", described)


def check_checks(root: str) -> Iterator[Finding]:
    for path, failed_at, cause in recent_failures(CHECK_LOG, root):
        detail = f"A check failed or ran late {time_ago(failed_at)}, and let the work through ({cause})."
        yield Finding("checks", "warning", detail, f"Run `sg-ide check`, and then delete {path}.")
    guards = guards_in_force(root, packages_in(root), may_store=False)
    has_git = any(
        ask_git(folders_up_to_checkout(folder)[-1], "rev-parse", "--git-dir") is not None
        for folder in repositories_in(root).values()
    )
    if not has_git and any(guard.kind in ON_CODE for guard in guards):
        yield Finding("checks", "warning", "Without git, added text, calls and imports are not checked.")
    for guard in guards:
        try:
            if guard.kind == "text":
                refuse_runaway(guard.value)
        except SgError as error:
            yield Finding("checks", "warning", f"In constraint {guard.id}, {error.cause}", error.fix)
