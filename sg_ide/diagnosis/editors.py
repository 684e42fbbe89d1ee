"""Check each wired editor: its files, the commands in them, its approvals and its calls so far."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sg_ide.diagnosis.approvals import check_approvals
from sg_ide.diagnosis.findings import EditorFindings, Finding, time_ago
from sg_ide.diagnosis.probe import Command, ProbeResult, probe_commands
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import installed_evidence
from sg_ide.repo import is_too_broad
from sg_ide.wiring.launcher import path_note
from sg_ide.wiring.plan import Note
from sg_ide.wiring.status import EditorStatus

_REINSTALL = "Reinstall sg-ide, for example with `uv tool install --reinstall`, and run `sg-ide wire` again."
_CHANGE_WORDS = {
    "create": "is missing",
    "update": "has entries of ours that are missing, outdated or repeated",
    "delete": "is left over",
}
# The hook logs Cline's CLI apart from its extension.
_OTHER_HOSTS = {"cline": "cline-cli"}


def check_editors(
    root: Path, machine: Machine, statuses: Sequence[EditorStatus], calls: Mapping[str, float]
) -> list[EditorFindings]:
    """`calls` says when each host last called the hook."""
    probes = _probe(root, machine, statuses)
    checked = []
    for status in statuses:
        editor, setup = status.editor, status.setup
        last_call = max(calls.get(host, 0.0) for host in (editor.name, _OTHER_HOSTS.get(editor.name, "")))
        findings = list(_files(status))
        if setup:
            findings += [probes[command] for command in (setup.server, setup.hook) if command]
            findings.append(_last_call(status, machine, last_call))
            findings += check_approvals(root, machine, status, has_called=bool(last_call))
        checked.append(EditorFindings(editor, status.scope, [*findings, *_hidden_rules(status)]))
    return checked


def _files(status: EditorStatus) -> Iterator[Finding]:
    scope = "" if status.scope == "project" else f" --scope {status.scope}"
    wire = f"`sg-ide wire --agent {status.editor.name}{scope}`"
    if status.refusal:
        yield Finding("config", "fault", status.refusal, f"Correct the file, then run {wire}.")
        return
    problems = [_problem(note) for note in status.notes if note.editor]
    yield from problems or [Finding("config", "ok", "Its files parse.")]
    for change in status.changes:
        problem = "is not executable" if change.before == change.after else _CHANGE_WORDS[change.action]
        yield Finding("entries", "fault", f"{change.name} {problem}.", f"Run {wire}.")
    if not status.changes and not any(note.fault for note in status.notes):
        yield Finding("entries", "ok", "Ours are current, and each is there once.")


def _problem(note: Note) -> Finding:
    # `wire` only remarks on a file that the editor will not load, but nothing in it arrives.
    is_fault = note.fault or note.text.startswith("It ignores ")
    return Finding.from_message("config", "fault" if is_fault else "warning", note.text)


def _probe(root: Path, machine: Machine, statuses: Sequence[EditorStatus]) -> dict[Command, Finding]:
    setups = [status.setup for status in statuses if status.setup]
    servers = {setup.server for setup in setups if setup.server}
    hooks = {setup.hook for setup in setups if setup.hook}
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory()) if is_too_broad(str(root)) else str(root)
        results = probe_commands(servers, hooks, folder, machine.editor_environment())
        failed = {command for command, result in results.items() if not result.ok}
        from_here = probe_commands(servers & failed, hooks & failed, folder, _shell_environment(machine))
    return {
        command: _judge("server" if command in servers else "hook", result, from_here.get(command), machine)
        for command, result in results.items()
    }


def _shell_environment(machine: Machine) -> dict[str, str]:
    return {**machine.env, "PATH": os.pathsep.join(map(str, machine.search_path()))}


def _judge(check: str, result: ProbeResult, from_here: ProbeResult | None, machine: Machine) -> Finding:
    detail = f"{result.detail[0].upper()}{result.detail[1:]}."
    if result.ok:
        return Finding(check, "ok", detail)
    note = path_note(machine)
    fix = note.text.partition(". ")[2] if note else _REINSTALL
    if from_here and from_here.ok:
        detail = f"It works only for an editor that is started from this shell. Elsewhere, {result.detail}."
        return Finding(check, "warning", detail, fix if check == "server" else "Run `sg-ide wire`.")
    return Finding(check, "fault", detail, fix)


def _last_call(status: EditorStatus, machine: Machine, last_call: float) -> Finding:
    if last_call:
        return Finding("calls", "ok", f"It last called the hook {time_ago(time.time() - last_call)}.")
    if not (status.setup and status.setup.injects):
        return Finding("calls", "info", status.editor.limit or "It has no hook.")
    absent = "" if installed_evidence(status.editor, machine) else ", and was not found on this machine"
    return Finding("calls", "info", f"It has not called the hook here yet{absent}.")


def _hidden_rules(status: EditorStatus) -> Iterator[Finding]:
    for name, by in status.hidden:
        detail = f"It does not load {name}, because {by} outranks it."
        yield Finding("rules", "warning", detail, f"Move what it should read from {name} into {by}.")
