"""The user's Documents folder, which OneDrive moves and a Linux desktop translates."""

import functools
import os
import subprocess
from pathlib import Path

from sg_ide.editors.machine import Machine

TIMEOUT_SECONDS = 20
_ON_WINDOWS = (
    "$path=[Text.Encoding]::UTF8.GetBytes([Environment]::GetFolderPath('MyDocuments')); "
    "[Console]::OpenStandardOutput().Write($path, 0, $path.Length)"
)


def documents_folder(machine: Machine) -> Path:
    """As Cline's extension finds it: by asking the system, and without an answer in the usual place."""
    questions = {
        "win32": ("powershell", "-NoProfile", "-Command", _ON_WINDOWS),
        "linux": ("xdg-user-dir", "DOCUMENTS"),
    }
    question = questions.get(machine.platform)
    program = question and machine.find_program(question[0], machine.search_path())
    answer = (
        _output((str(program), *question[1:]), tuple(machine.env.items())) if question and program else ""
    )
    return Path(answer) if os.path.isabs(answer) else machine.home / "Documents"


@functools.cache
def _output(command: tuple[str, ...], env: tuple[tuple[str, str], ...]) -> str:
    try:
        output = subprocess.check_output(
            command,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=dict(env),
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(output).strip()
