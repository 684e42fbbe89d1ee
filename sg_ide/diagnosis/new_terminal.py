"""Whether a new shell finds `sg-ide`. It is asked, as its start-up files may undo or skip our line."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import replace

from sg_ide.editors.machine import DESKTOP_PATH, Machine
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


def login_path(env: Mapping[str, str], timeout: float) -> str:
    # A file, since a pipe would stay open for as long as anything that the profile starts.
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                [env.get("SHELL") or "/bin/sh", "-l", "-i", "-c", "/usr/bin/env"],
                env={**env, "PATH": os.pathsep.join(DESKTOP_PATH)},
                cwd=env.get("HOME"),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=timeout,
                start_new_session=True,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise SgError(str(error)) from error
        output.seek(0)
        paths = [line[5:] for line in os.fsdecode(output.read()).splitlines() if line.startswith("PATH=")]
    if not paths:
        raise SgError("The login shell did not tell its PATH.")
    return paths[-1]
