"""Check the files that a team shares in `.sg/`."""

from collections.abc import Iterator
from pathlib import Path

from sg_ide.context.sources.constraints import constraint_overflow
from sg_ide.editors.machine import Machine
from sg_ide.findings import Finding
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.checkout import require_checked_out, team_file_faults
from sg_ide.memory.layered import every_layers_constraints
from sg_ide.memory.merges import changed_by_merge
from sg_ide.policy.load import load_policy
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.plan import WiringRequest
from sg_ide.wiring.presets import due_fetches
from sg_ide.wiring.record_store import RecordStore
from sg_ide.wiring.team_files import read_standard


def check_constraints(root: str) -> Iterator[Finding]:
    require_checked_out(root, CONSTRAINTS_PATH)
    layers = every_layers_constraints(root)
    constraints = [rule for layer in layers for rule in layer.constraints]
    problems = [problem for layer in layers for problem in layer.problems]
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


def check_standard(root: str, machine: Machine) -> Iterator[Finding]:
    """What `wire` says of the presets and the sources themselves, whichever editors there are."""
    drafts, policy = Drafts(WiringRequest(Path(root), machine)), load_policy(Path(root))
    for fetch in due_fetches(drafts, policy):
        yield Finding(
            "standard", "fault", f"The preset in {fetch.folder} {fetch.reason}.", "Run `sg-ide wire`."
        )
    for problem in read_standard(drafts, RecordStore(drafts), policy).problems:
        yield Finding("standard", problem.severity, problem.cause, problem.fix)
