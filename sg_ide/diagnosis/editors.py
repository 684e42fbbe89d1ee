"""Check each wired editor: its files, the commands in them, its approvals and its calls so far."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sg_ide.diagnosis.enforcement import check_enforcement
from sg_ide.diagnosis.probe import probe_setups
from sg_ide.editors.editor import Editor
from sg_ide.editors.editor_settings import EditorSettings
from sg_ide.editors.entries import Hooks, OwnedFile, Servers
from sg_ide.editors.launches import Command
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import installed_evidence
from sg_ide.editors.site import Scope, Site
from sg_ide.errors import SgError
from sg_ide.findings import Finding
from sg_ide.policy.mcp_servers import SERVER_NAME
from sg_ide.quoting import as_sentence
from sg_ide.repo import is_too_broad
from sg_ide.reports.doctor import EditorChecksData, editor_checks, time_ago
from sg_ide.reports.wiring import ProbeResult
from sg_ide.wiring.block_placement import hidden_rules
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.launcher import path_note
from sg_ide.wiring.plan import Change, Plan, Setup, WiringRequest
from sg_ide.wiring.planner import plan_wire
from sg_ide.wiring.text import MalformedError

_REINSTALL = "Reinstall sg-ide, for example with `uv tool install --reinstall`, and run `sg-ide wire` again."
_CHANGE_WORDS = {
    "create": "is missing",
    "update": "has entries of ours that are missing, outdated or repeated",
    "delete": "is left over",
}


def check_editors(
    root: Path, machine: Machine, wired: Sequence[tuple[Editor, Scope]], calls: Mapping[str, float]
) -> Iterator[EditorChecksData]:
    """`calls` says when each client last called the hook."""
    drafts = Drafts(WiringRequest(root, machine))
    checked = [_check_files(root, machine, editor, scope) for editor, scope in wired]
    probes = _probe(root, machine, [setup for _, plan in checked for setup in plan.setups])
    for (editor, scope), (findings, plan) in zip(wired, checked, strict=True):
        last_call = max(calls.get(name, 0.0) for name in (editor.name, *editor.other_clients))
        for setup in plan.setups:
            findings += [
                _as_wired(probes[command], plan) for command in (setup.server, setup.hook) if command
            ]
            findings.append(_last_call(setup, machine, last_call))
            findings += _approvals(Site(root, machine, scope), drafts, setup, has_called=bool(last_call))
        for name, by in [] if scope == "user" else hidden_rules(editor, drafts):
            detail = f"It does not load {name}, because {by} outranks it."
            findings.append(
                Finding("rules", "warning", detail, f"Move what it should read from {name} into {by}.")
            )
        yield editor_checks(editor, scope, findings)


def _check_files(root: Path, machine: Machine, editor: Editor, scope: Scope) -> tuple[list[Finding], Plan]:
    """What `wire` would say and change for this editor alone, and the plan with the commands to try."""
    wire = f"`sg-ide wire --agent {editor.name}{'' if scope == 'project' else f' --scope {scope}'}`"
    request = WiringRequest(
        root, machine, scope, (editor,), only_if_installed=scope == "project", accepts_earlier=True
    )
    try:
        plan = plan_wire(request)
    except SgError as error:
        return [Finding("config", "fault", error.cause, f"Correct the file, then run {wire}.")], Plan(request)
    findings = [Finding("config", note.severity, note.cause, note.fix) for note in plan.notes if note.editor]
    findings = findings or [Finding("config", "ok", "Its files parse.")]
    changes = [change for change in plan.changes if editor in change.editors or change.kind == "link"]
    changes = [change for change in changes if not _is_optional(change, plan)]
    for change in changes:
        problem = "is not executable" if change.before == change.after else _CHANGE_WORDS[change.action]
        findings.append(Finding("entries", "fault", f"{change.name} {problem}.", f"Run {wire}."))
    if plan.earlier:
        detail = f"There is newer wiring than this, which is from sg-ide {plan.earlier[0].release}."
        findings.append(Finding("entries", "info", detail, f"{wire} replaces it, and says what that costs."))
    elif not changes and not plan.failures:
        findings.append(Finding("entries", "ok", "Ours are current, and each is there once."))
    findings += check_enforcement(plan, changes)
    # The texts may be large, and are not needed again.
    plan.changes = []
    return findings, plan


def _is_optional(change: Change, plan: Plan) -> bool:
    """A fresh clone or worktree lacks the untracked copies of hooks and rules, and works from the tracked."""
    lacks_ours = b"sg-ide" not in (change.before or b"")
    is_copy = change.private and change.holds in (["hooks"], ["rules"])
    return plan.request.scope == "project" and is_copy and lacks_ours


def _as_wired(probed: Finding, plan: Plan) -> Finding:
    """We start what we would write now, so an earlier release's hook has earned no tick."""
    is_earlier = any(isinstance(each.entry, Hooks | OwnedFile) for each in plan.earlier)
    if probed.check == "hook" and probed.severity == "ok" and is_earlier:
        return Finding("hook", "info", "The newer hook answers. The one that is wired was not tried.")
    return probed


def _probe(root: Path, machine: Machine, setups: list[Setup]) -> dict[Command, Finding]:
    folder = None if is_too_broad(str(root)) else str(root)
    results = probe_setups(setups, folder, machine.editor_environment())
    failing = [
        setup for setup in setups if any(each and not results[each].ok for each in (setup.server, setup.hook))
    ]
    shell = {**machine.env, "PATH": os.pathsep.join(map(str, machine.search_path()))}
    from_here = probe_setups(failing, folder, shell, from_terminal=True)
    servers = {setup.server for setup in setups}
    return {
        command: _judge("server" if command in servers else "hook", result, from_here.get(command), machine)
        for command, result in results.items()
    }


def _judge(check: str, result: ProbeResult, from_here: ProbeResult | None, machine: Machine) -> Finding:
    detail = as_sentence(result.detail)
    if result.ok:
        return Finding(check, "ok", detail)
    note = path_note(machine)
    fix = note.fix if note else _REINSTALL
    if from_here and from_here.ok:
        detail = f"It works only for an editor that is started from this shell. Elsewhere, {result.detail}."
        return Finding(check, "warning", detail, fix if note and check == "server" else "Run `sg-ide wire`.")
    return Finding(check, "fault", detail, fix)


def _last_call(setup: Setup, machine: Machine, last_call: float) -> Finding:
    if last_call:
        return Finding("calls", "ok", f"It last called the hook {time_ago(last_call)}.")
    if not setup.hook:
        return Finding("calls", "info", setup.editor.limit or "It has no hook.")
    absent = "" if installed_evidence(setup.editor, machine) else ", and was not found on this machine"
    return Finding("calls", "info", f"It has not called the hook here yet{absent}.")


def _approvals(site: Site, drafts: Drafts, setup: Setup, *, has_called: bool) -> list[Finding]:
    """Settings are read under the same limits and link rules as when we wire them."""
    editor = setup.editor

    def value(path: Path, keys: tuple[str, ...]) -> Any:
        try:
            return (draft := drafts.peek(path)) and draft.parsed_as(path).get(keys)
        except MalformedError:
            return None

    settings = EditorSettings(site, editor.entries, value, setup.approval)
    findings = [
        settings.switched_off("The server", entry.path, f"`{key}`")
        for entry in settings.wanted(Servers, site.scope)
        for key, off in (("disabled", True), ("enabled", False))
        if value(entry.path, (*entry.keys, SERVER_NAME, key)) is off
    ]
    findings += editor.read_approvals(settings) if editor.read_approvals else []
    if findings or has_called:
        return findings
    return [Finding("approval", "info", f"Not checked. If you have not yet: {setup.approval}")]
