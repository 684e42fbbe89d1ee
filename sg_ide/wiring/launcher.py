"""How editors and shells find `sg-ide`: a link in ~/.local/bin, and that folder on the PATH."""

import os
import shlex
from pathlib import Path

from sg_ide.editors.command_lines import hook_finds_program
from sg_ide.editors.machine import PROGRAM, Machine
from sg_ide.wiring import shell_path
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.plan import Change, PlanNote
from sg_ide.wiring.record_store import RecordStore


def plan_link(drafts: Drafts, store: RecordStore) -> list[Change]:
    machine = drafts.machine
    link = machine.user_bin / PROGRAM
    is_ours = link.is_symlink() and bool(store.user.holders.get(str(link)))
    is_needed = machine.can_link and not hook_finds_program(machine)
    if not is_ours and (not is_needed or os.path.lexists(link)):
        return []
    store.hold(str(link))
    # The installation that it leads to may be too old for the entries that this one writes.
    if machine.can_link and not drafts.request.accepts_earlier:
        is_needed |= os.path.realpath(link) != os.path.realpath(machine.command[0])
    return [_change(machine, link, os.fsencode(machine.command[0]))] if is_needed else []


def plan_unlink(drafts: Drafts, store: RecordStore, *, was_wired: bool) -> list[Change]:
    """A repository that has moved holds its claims under a path that is gone, and those lapse."""
    link = drafts.machine.user_bin / PROGRAM
    if not (was_wired or any(map(store.holds, store.user.holders))):
        return []
    is_ours = bool(store.user.holders.get(str(link)))
    others = store.release(str(link))
    shell_path.restore(drafts, store, others)
    return [_change(drafts.machine, link, None)] if is_ours and not others and link.is_symlink() else []


def path_note(machine: Machine) -> PlanNote | None:
    """What the user must do where an editor would not find the portable `sg-ide serve`."""
    if not shell_path.is_missing(machine):
        return None
    if len(machine.command) > 1:
        fix = "Install it with `uv tool install` or `pipx install`, or wire with `--scope local`."
    elif machine.windows:
        fix = f"Add {Path(machine.command[0]).parent} to your PATH, then restart them."
    else:
        fix = (
            "Add ~/.local/bin to the PATH in your shell's start-up file, as `sg-ide wire` offers where it "
            f"can, or run `sudo ln -s {shlex.quote(machine.command[0])} /usr/local/bin/{PROGRAM}`."
        )
    return PlanNote(
        f"Editors that are not started from this shell will not find `{PROGRAM}` on their PATH.", fix
    )


def _change(machine: Machine, link: Path, target: bytes | None) -> Change:
    before = os.fsencode(os.readlink(link)) if link.is_symlink() else None
    holds = [f"link to {machine.shorten(Path(os.fsdecode(target or before or b'')))}"]
    return Change(link, machine.shorten(link), before, target, "link", holds, outside=True)
