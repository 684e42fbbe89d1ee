"""Run every check. One that cannot run is a fault of its own, and the others go on."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sg_ide.config import CONFIG_PATH
from sg_ide.diagnosis import project, team_files
from sg_ide.diagnosis.editors import check_editors
from sg_ide.diagnosis.enforcement import check_checks
from sg_ide.diagnosis.new_terminal import in_new_terminal
from sg_ide.editors.editor import Editor
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import editor_named, in_order
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.findings import Finding
from sg_ide.memory.log_queries import last_calls
from sg_ide.multi_root import keeper_of
from sg_ide.policy.load import PolicyError, load_policy
from sg_ide.repo import is_too_broad
from sg_ide.reports.doctor import DoctorData, doctor_data
from sg_ide.wiring import shell_path
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.plan import WiringRequest
from sg_ide.wiring.planner import wired_editors
from sg_ide.workspace import root_for_command

_NOT_CHECKED = "Not checked until that is corrected."


def diagnose(root: str, machine: Machine) -> DoctorData:
    """Changes nothing, and starts no command that the repository names."""
    path, calls, keeper = Path(root), {}, root
    try:
        wired = wiring_here(path, machine)
        shared = list(_check_policy(path, wired))
    except (SgError, OSError) as error:
        wired, shared = [], [*_faults("config", error), Finding("wiring", "info", _NOT_CHECKED)]
    if not is_too_broad(root):
        try:
            calls = last_calls(root)
            # In a workspace, one repository keeps the log and the failures for all.
            if (keeper := keeper_of(root_for_command(root))) != root:
                calls = {
                    host: max(time, calls.get(host, 0)) for host, time in (calls | last_calls(keeper)).items()
                }
        except (SgError, OSError) as error:
            shared += _faults("log", error)
        shared += _attempt("index", project.check_index(root))
        shared += _attempt("constraints", team_files.check_constraints(root))
        shared += _attempt("team files", team_files.check_team_files(root))
        shared += _attempt("checks", check_checks(root))
        shared += _attempt("standard", team_files.check_standard(root, machine)) if wired else []
        shared += _attempt("injection", project.check_switch(root, machine.env))
        shared += _attempt("failures", project.check_failures(root, keeper, calls))
    shared += project.check_models(machine.env)
    if shell_path.is_missing(machine) and shell_path.is_extended(Drafts(WiringRequest(path, machine))):
        fix = f"Open a new terminal, or run `{shell_path.command_for_open_shell(machine)}`."
        detail = "This terminal lacks ~/.local/bin, so editors were checked with the PATH of a new one."
        shared.append(Finding("path", "info", detail, fix))
        machine = in_new_terminal(machine)
    return doctor_data(root, list(check_editors(path, machine, wired, calls)), _each_fault_once(shared))


def wiring_here(root: Path, machine: Machine) -> list[tuple[Editor, Scope]]:
    """Each editor that is wired, or that the policy lists, with its scope. A broken policy is an error."""
    wiring = wired_editors(WiringRequest(root, machine, "user"))
    if not is_too_broad(str(root)):
        wiring = wired_editors(WiringRequest(root, machine)) | wiring
        wiring["project"] = in_order([*wiring["project"], *map(editor_named, load_policy(root).editors)])
    return [(editor, scope) for scope, editors in wiring.items() for editor in editors]


def _each_fault_once(findings: Iterable[Finding]) -> Iterator[Finding]:
    """A broken config also stops the checks that read it."""
    reported = set()
    for finding in findings:
        is_repeat = finding.severity == "fault" and finding.detail in reported
        yield Finding(finding.check, "info", _NOT_CHECKED) if is_repeat else finding
        reported.add(finding.detail)


def _check_policy(root: Path, wired: Sequence[tuple[Editor, Scope]]) -> Iterator[Finding]:
    if not wired:
        yield Finding("wiring", "fault", "No editor is wired here.", "Run `sg-ide wire` in your project.")
    if is_too_broad(str(root)):
        return
    policy = load_policy(root)
    if (root / CONFIG_PATH).exists():
        yield Finding("config", "ok", f"{CONFIG_PATH} is valid.")
    for editor, scope in wired:
        if scope == "project" and policy.lists_editors and editor.name not in policy.editors:
            detail = f"{editor.title} is wired but not listed in {CONFIG_PATH}, so `sg-ide wire` unwires it."
            fix = f"To keep it, run `sg-ide wire --agent {editor.name}`."
            yield Finding("config", "warning", detail, fix)


def _attempt(name: str, check: Iterable[Finding]) -> list[Finding]:
    try:
        return list(check)
    except (SgError, OSError) as error:
        return _faults(name, error)


def _faults(name: str, error: SgError | OSError) -> list[Finding]:
    if isinstance(error, OSError):
        error = SgError(str(error))
    problems = error.problems if isinstance(error, PolicyError) else [error]
    return [Finding(name, each.severity, each.cause, each.fix) for each in problems]
