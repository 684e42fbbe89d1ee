"""Whether a new shell finds `sg-ide`. It is asked, as its start-up files may undo or skip our line."""

import os
from dataclasses import replace

from sg_ide.diagnosis.shells import login_path
from sg_ide.editors.machine import Machine
from sg_ide.errors import SgError
from sg_ide.wiring import shell_path

TIMEOUT_SECONDS = 15


def login_finds_program(machine: Machine) -> bool | None:
    """None where the shell does not tell."""
    try:
        path = login_path(machine.editor_environment(), TIMEOUT_SECONDS)
    except SgError:
        return None
    return not shell_path.is_missing(_with_path(machine, path))


def in_new_terminal(machine: Machine) -> Machine:
    if not login_finds_program(machine):
        return machine
    return _with_path(machine, os.pathsep.join(map(str, [*machine.search_path(), machine.user_bin])))


def _with_path(machine: Machine, path: str) -> Machine:
    return replace(machine, env={**machine.env, "PATH": path})
