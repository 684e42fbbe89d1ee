"""`doctor`."""

import argparse

from sg_ide.cli.common import report, root_of, set_handler
from sg_ide.workspace import root_for_editor


def define_doctor(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It changes nothing, and exits 1 if it finds a fault. Warnings do not count."
    set_handler(parser, _doctor)


def _doctor(args: argparse.Namespace) -> int:
    from sg_ide.cli.wiring_terminal import Screen
    from sg_ide.diagnosis.doctor import diagnose
    from sg_ide.editors.machine import Machine
    from sg_ide.reports.doctor import doctor_rows

    root, screen = root_of(args), Screen(quiet=args.json)
    # In a member that is not wired itself, it is the workspace's wiring that serves.
    root = root_for_editor([root]) or root
    with screen.waiting("Starting the server and the hook"):
        data = diagnose(root, Machine.current())
    screen.show(doctor_rows(data))
    report(args, data, "")
    return int(not data["ok"])
