"""Where an editor is being wired, and the entries that most editors build alike."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from sg_ide.assets import read_asset
from sg_ide.editors import command_lines
from sg_ide.editors.entries import OWNED_MARK, OwnedFile
from sg_ide.editors.machine import PROGRAM, Machine

Scope = Literal["project", "local", "user"]

HOOK_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Site:
    root: Path
    machine: Machine
    scope: Scope
    # The team's servers, already in this editor's form.
    team: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def place(self, in_repository: str, for_user: Path) -> Path:
        return for_user if self.scope == "user" else Path(in_repository)

    def has(self, name: str) -> bool:
        return os.path.isfile(self.root / name)

    def server(self, *arguments: str, absolute: bool = False) -> dict[str, Any]:
        """`command` and `args` for our server: portable where the file is shared, else by full path."""
        program = self.machine.command if absolute or self.scope != "project" else (PROGRAM,)
        return {"command": program[0], "args": [*program[1:], "serve", *arguments]}

    def handler(self, *, private: bool = False) -> dict[str, Any]:
        """A command hook: the portable one in a shared file, and wherever it will find this installation."""
        machine = self.machine
        # Elsewhere than on Windows, a link in ~/.local/bin lets it find the script.
        is_found = len(machine.command) == 1 and (
            not machine.windows or machine.find_program(PROGRAM, [*machine.editor_path(), machine.user_bin])
        )
        is_portable = (self.scope == "project" and not private) or is_found
        command = command_lines.PORTABLE_HOOK if is_portable else command_lines.hook_by_path(machine.command)
        return {"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS}

    def script(self, path: Path, asset: str, *, private: bool = False, wanted: bool = True) -> OwnedFile:
        text = read_asset(f"hooks/{asset}")
        shared = self.scope == "project" and not private and not path.is_absolute()
        if not shared and len(self.machine.command) == 1:
            text = command_lines.with_program(text, path.suffix, self.machine.command[0])
        is_shell = asset.endswith(".sh")
        return OwnedFile(
            path, text, "hook script", is_shell, from_policy=False, private=private, wanted=wanted
        )

    def is_taken(self, path: Path) -> bool:
        """Whether someone else's script is at `path`."""
        full_path = self.root / path
        if full_path.is_symlink() or not full_path.is_file():
            return os.path.lexists(full_path)
        with full_path.open("rb") as file:
            return OWNED_MARK.encode() not in file.read(1000)
