"""The machine as an editor finds it once the line that `wire` added to the shell's start-up files has run."""

import os
import subprocess
from dataclasses import replace

from sg_ide.editors.machine import Machine

TIMEOUT_SECONDS = 15


def in_new_terminal(machine: Machine) -> Machine:
    """The shell itself is asked, because the rest of those files may undo the line or never reach it."""
    try:
        printed = subprocess.run(
            [machine.env.get("SHELL") or "/bin/sh", "-l", "-c", "/usr/bin/env"],
            env=machine.editor_environment(),
            cwd=machine.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        # The probes then run with this shell's PATH, and report what is not found.
        return machine
    paths = [line[5:] for line in os.fsdecode(printed).splitlines() if line.startswith("PATH=")]
    return replace(machine, env={**machine.env, "PATH": paths[-1]}) if paths else machine
