"""Check the files that a team shares in `.sg/`."""

from collections.abc import Iterator

from sg_ide.context.sources.constraints import constraint_overflow
from sg_ide.findings import Finding
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.checkout import require_checked_out, team_file_faults
from sg_ide.memory.constraints import read_constraints
from sg_ide.memory.merges import changed_by_merge


def check_constraints(root: str) -> Iterator[Finding]:
    require_checked_out(root, CONSTRAINTS_PATH)
    constraints, _, problems = read_constraints(root)
    problems += filter(None, [constraint_overflow(root), *changed_by_merge(root, constraints)])
    for problem in problems:
        yield Finding("constraints", problem.severity, problem.cause, problem.fix)
    if not problems:
        proposed = sum(not constraint.confirmed for constraint in constraints)
        waiting = f" {proposed:,} proposed: `sg-ide constraint list` shows them." * bool(proposed)
        yield Finding("constraints", "ok", f"{len(constraints) - proposed:,} in force.{waiting}")


def check_team_files(root: str) -> Iterator[Finding]:
    require_checked_out(root)
    for path, error in team_file_faults(root):
        if path != CONSTRAINTS_PATH:
            yield Finding("team files", error.severity, error.cause, error.fix)
