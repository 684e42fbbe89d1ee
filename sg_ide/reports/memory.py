"""The answers to `constraint`, `decision` and `log`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypedDict, cast

from sg_ide.members import below
from sg_ide.memory import CONSTRAINTS_PATH
from sg_ide.memory.checkout import require_checked_out
from sg_ide.memory.constraints_parser import Constraint
from sg_ide.memory.decisions import DECISIONS_PATH, Decision
from sg_ide.memory.guards import CheckKind
from sg_ide.memory.layered import every_layers_constraints
from sg_ide.memory.log import LogEntry
from sg_ide.memory.log_queries import timestamp
from sg_ide.memory.merges import changed_by_merge, constraints_at
from sg_ide.reports import Report

LoggedEvent = Literal["prompt", "edit", "decision"]


class CheckFormData(TypedDict):
    forbid: CheckKind
    value: str


class ConstraintData(TypedDict):
    id: str
    text: str
    paths: list[str]
    status: Literal["confirmed", "proposed"]
    source: str
    check: CheckFormData | None


class ListedConstraintData(ConstraintData):
    committed: bool
    file: str
    """The root's, a preset's or a package's."""


class ConstraintsData(TypedDict):
    constraints: list[ListedConstraintData]
    problems: list[str]
    """Lines of the file that were not understood, or are in conflict."""


class ConstraintChangeData(TypedDict):
    constraint: ConstraintData
    changed: bool
    updated: list[str]
    """The files whose rules block was brought up to date."""
    needs_wire: bool
    """Whether the editors' files lack what the constraints now need, or hold what they no longer do."""


class AggregateData(TypedDict):
    proposed: list[ConstraintData]
    files: list[str]
    duplicates: int
    skipped: list[str]


class DecisionData(TypedDict):
    text: str
    date: str


class DecisionsData(TypedDict):
    decisions: list[DecisionData]


class LogEntryData(TypedDict):
    event: LoggedEvent
    time: str | None
    host: str
    conversation: str
    kind: str
    text: str
    files: list[str]


class LogData(TypedDict):
    entries: list[LogEntryData]
    retention_days: int


class ClearedData(TypedDict):
    cleared: int


def constraint_data(rule: Constraint) -> ConstraintData:
    status: Literal["confirmed", "proposed"] = "confirmed" if rule.confirmed else "proposed"
    check = CheckFormData(forbid=rule.check.kind, value=rule.check.value) if rule.check else None
    return ConstraintData(
        id=rule.id,
        text=rule.full_text,
        paths=list(rule.paths),
        status=status,
        source=rule.source,
        check=check,
    )


def constraints_report(root: str) -> Report[ConstraintsData]:
    """Every constraint, marking those that the last commit lacks."""
    require_checked_out(root, CONSTRAINTS_PATH)
    rows: list[ListedConstraintData] = []
    lines = []
    told: list[str] = []
    for layer, rules, problems in every_layers_constraints(root):
        path = below(layer.member, "../" * len(Path(layer.project).parts) + layer.constraints_path)
        problems += changed_by_merge(root, rules) if path == CONSTRAINTS_PATH else ()
        at_head = constraints_at(layer.root, "HEAD", layer.constraints_path)
        committed = {
            (rule._replace(paths=layer.scope(rule.paths) or ()).key, rule.confirmed) for rule in at_head
        }
        for rule in rules:
            is_committed = (rule.key, rule.confirmed) in committed
            rows.append({**constraint_data(rule), "committed": is_committed, "file": path})
            marks = f"  [{path}]" * (path != CONSTRAINTS_PATH) + "  [not committed]" * (not is_committed)
            lines.append(f"{rule.id}  {rule.bullet}{marks}")
        told += map(str, problems)
    return Report({"constraints": rows, "problems": told}, "\n".join(lines + told) or "No constraints yet.")


def constraint_change_report(
    verb: str, rule: Constraint, changed: bool, updated: Sequence[str] = (), needs_wire: bool = False
) -> Report[ConstraintChangeData]:
    unchanged = "Already confirmed:" if verb == "Confirmed" else "Already there:"
    text = f"{verb if changed else unchanged} {rule.id}  {rule.scoped_text}"
    if not rule.confirmed and verb != "Removed":
        text += f"\nIt binds nobody until you run: sg-ide constraint confirm {rule.id}"
    if updated:
        text += f"\nUpdated the rules block in {', '.join(updated)}, for editors with no prompt hook."
    if needs_wire:
        text += "\nRun `sg-ide wire` for this to hold in the editors, and commit what it changes."
    data: ConstraintChangeData = {
        "constraint": constraint_data(rule),
        "changed": changed,
        "updated": list(updated),
        "needs_wire": needs_wire,
    }
    return Report(data, text)


def aggregate_report(root: str) -> Report[AggregateData]:
    from sg_ide.memory.aggregate import aggregate_constraints

    proposed, files, duplicates, skipped = aggregate_constraints(root)
    lines = [f"{rule.id}  {rule.bullet}" for rule in proposed] + [f"Skipped: {reason}" for reason in skipped]
    if files:
        lines.append(f"Read {', '.join(files)}: {len(proposed)} new, {duplicates} known.")
    else:
        lines.append("Found no rules files, such as AGENTS.md, CLAUDE.md or .cursor/rules/.")
    if proposed:
        lines.append("They bind nobody yet. Run `sg-ide constraint confirm ID` or `remove ID` on each.")
    rows = list(map(constraint_data, proposed))
    data = AggregateData(proposed=rows, files=files, duplicates=duplicates, skipped=skipped)
    return Report(data, "\n".join(lines))


def decisions_report(found: list[Decision], query: str) -> Report[DecisionsData]:
    text = "\n".join(d.dated_text for d in found) or (
        "No decision matches." if query else "No decisions yet."
    )
    return Report({"decisions": [{"text": d.text, "date": d.date} for d in found]}, text)


def recorded_report(decision: Decision) -> Report[DecisionsData]:
    return decisions_report([decision], "")._replace(text=f"Recorded in {DECISIONS_PATH}: {decision.text}")


def log_report(entries: list[LogEntry], query: str, days: int) -> Report[LogData]:
    rows: list[LogEntryData] = [
        {
            "event": cast(LoggedEvent, entry.event),
            "time": timestamp(entry.time) if entry.time else None,
            "host": entry.host,
            "conversation": entry.conversation,
            "kind": entry.kind,
            "text": entry.text,
            "files": list(entry.files),
        }
        for entry in entries
    ]
    nothing = f"{'Nothing in the log matches' if query else 'The log is empty'}. It keeps {days} days."
    return Report({"entries": rows, "retention_days": days}, "\n".join(map(entry_line, entries)) or nothing)


def cleared_report(count: int) -> Report[ClearedData]:
    return Report({"cleared": count}, f"Log entries deleted: {count}. Constraints and decisions stay.")


def entry_line(entry: LogEntry) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.time)) if entry.time else ""
    what = " ".join(entry.text.split()) or ", ".join(entry.files)
    if entry.event == "prompt" and len(what) > 160:
        what = what[:159] + "…"
    return f"{when:<16}  {entry.conversation[:8]:<8}  {entry.event:<8}  {what}"
