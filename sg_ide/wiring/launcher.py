"""The link in ~/.local/bin through which editors find an `sg-ide` that is installed somewhere else."""

import os
import shlex
from pathlib import Path

from sg_ide.editors.command_lines import hook_finds_program
from sg_ide.editors.machine import PROGRAM, Machine
from sg_ide.wiring.plan import Change, PlanNote
from sg_ide.wiring.record_store import RecordStore


def plan_link(machine: Machine, store: RecordStore) -> list[Change]:
    link = machine.user_bin / PROGRAM
    is_ours = link.is_symlink() and bool(store.user.holders.get(str(link)))
    is_needed = not machine.windows and len(machine.command) == 1 and not hook_finds_program(machine)
    if not is_ours and (not is_needed or os.path.lexists(link)):
        return []
    store.hold(str(link))
    return [_change(machine, link, os.fsencode(machine.command[0]))] if is_needed else []


def plan_unlink(machine: Machine, store: RecordStore) -> list[Change]:
    link = machine.user_bin / PROGRAM
    if not store.holds(str(link)) or store.release(str(link)):
        return []
    return [_change(machine, link, None)] if link.is_symlink() else []


def path_note(machine: Machine) -> PlanNote | None:
    """What the user must do where an editor would not find the portable `sg-ide serve`."""
    folders = machine.editor_environment()["PATH"].split(";" if machine.windows else ":")
    if len(machine.command) > 1:
        fix = "Install it with `uv tool install` or `pipx install`, or wire with `--scope local`."
    elif machine.windows:
        fix = f"Add {Path(machine.command[0]).parent} to your PATH, then restart them."
    else:
        fix = (
            'Add `export PATH="$HOME/.local/bin:$PATH"` to ~/.profile and log in again, or run '
            f"`sudo ln -s {shlex.quote(machine.command[0])} /usr/local/bin/{PROGRAM}`."
        )
    will_be_linked = len(machine.command) == 1 and not machine.windows and str(machine.user_bin) in folders
    if will_be_linked or machine.find_program(PROGRAM, filter(None, folders)):
        return None
    return PlanNote(
        f"Editors that are not started from this shell will not find `{PROGRAM}` on their PATH.", fix
    )


def _change(machine: Machine, link: Path, target: bytes | None) -> Change:
    before = os.fsencode(os.readlink(link)) if link.is_symlink() else None
    holds = [f"link to {machine.shorten(Path(os.fsdecode(target or before or b'')))}"]
    return Change(link, machine.shorten(link), before, target, "link", holds, outside=True)
