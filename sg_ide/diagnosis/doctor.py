"""Run every check. One that cannot run is a fault of its own, and the others go on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sg_ide.config import CONFIG_PATH
from sg_ide.diagnosis import project
from sg_ide.diagnosis.editors import check_editors
from sg_ide.diagnosis.findings import EditorFindings, Finding, Status
from sg_ide.editors.machine import Machine
from sg_ide.errors import SgError
from sg_ide.memory.log_queries import last_calls
from sg_ide.repo import is_too_broad
from sg_ide.wiring.policy import load_policy
from sg_ide.wiring.status import EditorStatus, editor_status, wiring_here


@dataclass(frozen=True)
class Diagnosis:
    editors: list[EditorFindings]
    shared: list[Finding]

    def count(self, status: Status) -> int:
        findings = [*(finding for editor in self.editors for finding in editor.findings), *self.shared]
        return sum(finding.status == status for finding in findings)


def diagnose(root: str, machine: Machine) -> Diagnosis:
    """Changes nothing, and starts no command that the repository names."""
    path, calls = Path(root), {}
    try:
        statuses = [editor_status(path, machine, *wired) for wired in wiring_here(path, machine)]
        shared = list(_check_policy(path, statuses))
    except (SgError, OSError) as error:
        statuses = []
        shared = [
            *_faults("config", error),
            Finding("wiring", "info", "Not checked until that is corrected."),
        ]
    if not is_too_broad(root):
        try:
            calls = last_calls(root)
        except (SgError, OSError) as error:
            shared += _faults("log", error)
        shared += _attempt("index", project.check_index(root))
        shared += _attempt("constraints", project.check_constraints(root))
        shared += _attempt("injection", project.check_switch(root, machine.env))
        shared += _attempt("failures", project.check_failures(root, calls))
    shared += project.check_models(machine.env)
    return Diagnosis(check_editors(path, machine, statuses, calls), list(_each_fault_once(shared)))


def _each_fault_once(findings: Iterable[Finding]) -> Iterator[Finding]:
    """A broken config also stops the checks that read it."""
    reported = set()
    for finding in findings:
        is_repeat = finding.status == "fault" and finding.detail in reported
        yield Finding(finding.check, "info", "Not checked until that is corrected.") if is_repeat else finding
        reported.add(finding.detail)


def _check_policy(root: Path, statuses: Sequence[EditorStatus]) -> Iterator[Finding]:
    if not statuses:
        yield Finding("wiring", "fault", "No editor is wired here.", "Run `sg-ide wire` in your project.")
    if is_too_broad(str(root)):
        return
    policy = load_policy(root)
    if (root / CONFIG_PATH).exists():
        yield Finding("config", "ok", f"{CONFIG_PATH} is valid.")
    for editor in (status.editor for status in statuses if status.scope == "project"):
        if policy.lists_editors and editor not in policy.editors:
            detail = f"{editor.title} is wired but not listed in {CONFIG_PATH}, so `sg-ide wire` unwires it."
            yield Finding(
                "config", "warning", detail, f"To keep it, run `sg-ide wire --agent {editor.name}`."
            )


def _attempt(name: str, check: Iterable[Finding]) -> list[Finding]:
    try:
        return list(check)
    except (SgError, OSError) as error:
        return _faults(name, error)


def _faults(name: str, error: Exception) -> list[Finding]:
    return [Finding.from_message(name, "fault", line) for line in str(error).splitlines()]
