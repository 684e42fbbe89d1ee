"""What `doctor` found, as data and as text."""

import time
from collections.abc import Iterable, Iterator
from typing import TypedDict

from sg_ide.editors.editor import Editor
from sg_ide.editors.site import Scope
from sg_ide.errors import Severity
from sg_ide.findings import Finding
from sg_ide.plurals import counted
from sg_ide.policy.editor_names import EditorName
from sg_ide.reports.wiring_text import Row

_MARKS = {"ok": ("✓", ""), "info": ("·", "dim"), "warning": ("!", "yellow"), "fault": ("✗", "red")}
_LABEL_WIDTH = 12
_RETRY = "Correct that, and run `sg-ide doctor` again."


class CheckData(TypedDict):
    check: str
    status: Severity
    detail: str
    fix: str | None
    """A fault always has one."""


class EditorChecksData(TypedDict):
    name: EditorName
    title: str
    scope: Scope
    checks: list[CheckData]


class DoctorData(TypedDict):
    root: str
    ok: bool
    """Whether no check has the status `fault`."""
    agents: list[EditorChecksData]
    """Each wired editor, once for each scope that it is wired at."""
    checks: list[CheckData]
    """What all editors share."""


def editor_checks(editor: Editor, scope: Scope, findings: Iterable[Finding]) -> EditorChecksData:
    return {"name": editor.name, "title": editor.title, "scope": scope, "checks": list(map(_check, findings))}


def doctor_data(root: str, agents: list[EditorChecksData], shared: Iterable[Finding]) -> DoctorData:
    data = DoctorData(root=root, ok=True, agents=agents, checks=list(map(_check, shared)))
    data["ok"] = not _count(data, "fault")
    return data


def doctor_rows(data: DoctorData) -> Iterator[Row]:
    sections = [(f"{agent['title']} ({agent['scope']} scope)", agent["checks"]) for agent in data["agents"]]
    for title, checks in (*sections, (data["root"], data["checks"])):
        yield [(title, "bold")]
        for check, following in zip(checks, [*checks[1:], None], strict=False):
            mark, style = _MARKS[check["status"]]
            yield [(f"  {mark} {check['check']:<{_LABEL_WIDTH}}{check['detail']}", style)]
            if check["fix"] and not (following and following["fix"] == check["fix"]):
                yield [(f"    {'':<{_LABEL_WIDTH}}Fix: {check['fix']}", "")]
        yield []
    counts = {"fault": _count(data, "fault"), "warning": _count(data, "warning")}
    faults, warnings = (counted(count, noun) if count else f"no {noun}s" for noun, count in counts.items())
    yield [(f"{faults.capitalize()}, {warnings}.", "bold")]


def time_ago(moment: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if (count := int((time.time() - moment) // length)) >= 1:
            return f"{counted(count, unit)} ago"
    return "less than a minute ago"


def _check(finding: Finding) -> CheckData:
    fix = finding.fix or (_RETRY if finding.severity == "fault" else None)
    return {"check": finding.check, "status": finding.severity, "detail": finding.detail, "fix": fix}


def _count(data: DoctorData, status: Severity) -> int:
    lists = (data["checks"], *(agent["checks"] for agent in data["agents"]))
    return sum(check["status"] == status for checks in lists for check in checks)
