"""Every editor that we can wire, and how to tell which of them are in use."""

import os
from collections.abc import Iterable
from pathlib import Path

from sg_ide.editors import continue_dev, roo, zed
from sg_ide.editors.antigravity import files as antigravity
from sg_ide.editors.claude_code import files as claude_code
from sg_ide.editors.cline import files as cline
from sg_ide.editors.codex import files as codex
from sg_ide.editors.copilot import files as copilot
from sg_ide.editors.cursor import files as cursor
from sg_ide.editors.editor import Editor
from sg_ide.editors.gemini import files as gemini
from sg_ide.editors.machine import Machine
from sg_ide.editors.opencode import files as opencode
from sg_ide.editors.windsurf import files as windsurf
from sg_ide.policy.editor_names import editor_name

EDITORS = (
    claude_code.EDITOR,
    cursor.EDITOR,
    codex.EDITOR,
    cline.EDITOR,
    windsurf.EDITOR,
    zed.EDITOR,
    copilot.EDITOR,
    gemini.EDITOR,
    opencode.EDITOR,
    antigravity.EDITOR,
    roo.EDITOR,
    continue_dev.EDITOR,
)
_BY_NAME = {editor.name: editor for editor in EDITORS}


def editor_named(text: str) -> Editor:
    return _BY_NAME[editor_name(text)]


def in_order(editors: Iterable[Editor]) -> list[Editor]:
    """`editors`, each once, in the order of the registry."""
    return sorted(set(editors), key=EDITORS.index)


def installed_evidence(editor: Editor, machine: Machine) -> str | None:
    """The first sign that `editor` is on this machine."""
    folders = [*machine.search_path(), machine.user_bin]
    programs = (machine.find_program(name, folders) for name in editor.programs)
    found = (path for path in (*programs, *editor.traces(machine)) if path and os.path.exists(path))
    return next((f"found {machine.shorten(path)}" for path in found), None)


def detect(root: Path | None, machine: Machine) -> dict[Editor, str]:
    """The editors that are on this machine or have files in `root`, each with its evidence."""
    detected = {}
    for editor in EDITORS:
        here = (name for name in editor.project_traces if root and os.path.exists(root / name))
        evidence = installed_evidence(editor, machine) or next(
            (f"found {name} in this repository" for name in here), None
        )
        if evidence:
            detected[editor] = evidence
    return detected
