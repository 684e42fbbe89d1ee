"""What `wire` and `unwire` did or would do, as data."""

from collections.abc import Mapping
from typing import NamedTuple, NotRequired, TypedDict

from sg_ide.editors.editor import Editor
from sg_ide.editors.launches import Command
from sg_ide.editors.site import Scope
from sg_ide.errors import Severity
from sg_ide.policy.editor_names import EditorName
from sg_ide.wiring.plan import Action, Plan


class ProbeResult(NamedTuple):
    ok: bool
    detail: str


ProbeResults = Mapping[Command, ProbeResult]
# Each editor with the reason why it was chosen, or "" where the user named it.
ChosenEditors = dict[Editor, str]


class CommandData(TypedDict):
    command: str
    ok: bool | None
    """Null where it was not tried."""
    detail: str | None


class WiredEditorData(TypedDict):
    name: EditorName
    title: str
    evidence: str | None
    """Why the editor was selected, where it was found."""
    server: NotRequired[CommandData | None]
    hook: NotRequired[CommandData | None]
    approval: NotRequired[str]
    """What is still the user's to do."""


class FileChangeData(TypedDict):
    path: str
    action: Action
    holds: list[str]
    agents: list[EditorName]
    outside: bool
    """The file is outside the repository."""
    tracked: bool
    """The file is meant to be committed."""
    through_link: str | None
    diff: str


class PlanNoteData(TypedDict):
    agent: EditorName | None
    text: str
    fault: bool
    severity: Severity
    fix: str


class IndexSizeData(TypedDict):
    files: int
    symbols: int
    members: list[str]
    notices: list[str]
    """Why it is empty, and which repositories are left out."""


class PlanData(TypedDict):
    scope: Scope
    agents: list[WiredEditorData]
    changes: list[FileChangeData]
    team_commands: dict[str, str]
    """What the policy has editors run or call, by server."""
    scripts: NotRequired[dict[str, list[str]]]
    """The scripts, hooks and permissions that come with a skill or a subagent, by its source."""
    notes: list[PlanNoteData]
    applied: bool
    """False for a dry run or a check."""
    ok: bool
    """False after drift or a fault."""
    newer_wiring_for: NotRequired[list[EditorName]]
    """In a check, the editors whose files are still as an earlier release wrote them."""
    path_command: NotRequired[str | None]
    """What gives a shell that is already open the PATH that new ones get."""


class WireData(PlanData):
    index: NotRequired[IndexSizeData | None]


class UnwireData(PlanData):
    purge: bool
    """Whether .sg/ is deleted."""


class ImportData(PlanData):
    adopted: dict[str, str]
    """For each of the editors' files and servers, its source in the policy."""
    conflicts: list[str]
    """What has one name and two meanings, and was not adopted."""


def import_data(plan: Plan, *, applied: bool) -> ImportData:
    return {**plan_data(plan, {}, {}, applied=applied), "adopted": plan.adopted, "conflicts": plan.conflicts}


def plan_data(plan: Plan, chosen: ChosenEditors, results: ProbeResults, *, applied: bool) -> PlanData:
    agents = {
        each: WiredEditorData(name=each.name, title=each.title, evidence=chosen[each] or None)
        for each in chosen
    }
    for editor, server, hook, approval in plan.setups:
        agents[editor].update({"server": _command(server, results), "hook": _command(hook, results)})
        agents[editor]["approval"] = approval
    return {
        "scope": plan.request.scope,
        "agents": list(agents.values()),
        "changes": [
            {
                "path": change.name,
                "action": change.action,
                "holds": list(dict.fromkeys(change.holds)),
                "agents": [editor.name for editor in dict.fromkeys(change.editors)],
                "outside": change.outside,
                "tracked": not (change.outside or change.private),
                "through_link": change.through,
                "diff": change.diff(),
            }
            for change in plan.shown_changes
        ],
        "team_commands": plan.team_commands,
        "scripts": plan.scripts,
        "notes": [
            {
                "agent": note.editor.name if note.editor else None,
                "text": note.text,
                "fault": note.failed,
                "severity": note.severity,
                "fix": note.fix,
            }
            for note in plan.notes
        ],
        "applied": applied,
        "ok": not plan.failures,
        "newer_wiring_for": list(dict.fromkeys(each.editor.name for each in plan.earlier)),
        "path_command": plan.path_command,
    }


def _command(command: Command | None, results: ProbeResults) -> CommandData | None:
    if command is None:
        return None
    ok, detail = results.get(command, (None, None))
    return {
        "command": command.text,
        "ok": ok,
        "detail": detail,
    }
