"""`doctor`."""

import argparse
from typing import TYPE_CHECKING

from sg_ide.cli.common import report, root_of, set_handler
from sg_ide.plurals import counted

if TYPE_CHECKING:
    from sg_ide.cli.wiring_output import Screen
    from sg_ide.diagnosis.doctor import Diagnosis
    from sg_ide.diagnosis.findings import Finding

_MARKS = {"ok": ("✓", ""), "info": ("·", "dim"), "warning": ("!", "yellow"), "fault": ("✗", "red")}
_LABEL_WIDTH = 12


def define_doctor(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It changes nothing, and exits 1 if it finds a fault. Warnings do not count."
    set_handler(parser, _doctor)


def _doctor(args: argparse.Namespace) -> int:
    from sg_ide.cli.wiring_output import Screen
    from sg_ide.diagnosis.doctor import diagnose
    from sg_ide.editors.machine import Machine

    root, screen = root_of(args), Screen(quiet=args.json)
    with screen.waiting("Starting the server and the hook"):
        diagnosis = diagnose(root, Machine.current())
    for editor, scope, findings in diagnosis.editors:
        _show(screen, f"{editor.title} ({scope} scope)", findings)
    _show(screen, root, diagnosis.shared)
    screen.line(_summary(diagnosis), "bold")
    report(args, _data(root, diagnosis), "")
    return 1 if diagnosis.count("fault") else 0


def _show(screen: "Screen", title: str, findings: "list[Finding]") -> None:
    screen.line(title, "bold")
    for finding, following in zip(findings, [*findings[1:], None], strict=False):
        mark, style = _MARKS[finding.status]
        screen.line(f"  {mark} {finding.check:<{_LABEL_WIDTH}}{finding.detail}", style)
        if finding.fix and not (following and following.fix == finding.fix):
            screen.line(f"    {'':<{_LABEL_WIDTH}}Fix: {finding.fix}")
    screen.line()


def _summary(diagnosis: "Diagnosis") -> str:
    counts = {"fault": diagnosis.count("fault"), "warning": diagnosis.count("warning")}
    faults, warnings = (counted(count, noun) if count else f"no {noun}s" for noun, count in counts.items())
    return f"{faults.capitalize()}, {warnings}."


def _data(root: str, diagnosis: "Diagnosis") -> dict[str, object]:
    return {
        "root": root,
        "ok": not diagnosis.count("fault"),
        "agents": [
            {
                "name": editor.name,
                "title": editor.title,
                "scope": scope,
                "checks": [finding._asdict() for finding in findings],
            }
            for editor, scope, findings in diagnosis.editors
        ],
        "checks": [finding._asdict() for finding in diagnosis.shared],
    }
