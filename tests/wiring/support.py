"""Helpers for running `wire` and `unwire` and comparing whole trees."""

import os
import stat
from pathlib import Path

from sg_ide.editors.command_lines import PORTABLE_HOOK
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import editor_named
from sg_ide.wiring import transaction
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.plan import WiringRequest
from sg_ide.wiring.planner import plan_wire
from tests.support.sandbox import Repo

BEGIN, END = "<!-- sg-ide:begin -->", "<!-- sg-ide:end -->"
HOOK = PORTABLE_HOOK


def snapshot(folder, *, state=False):
    """Every file's bytes and mode, every link's target and every folder; `state` includes `.sg/`."""
    found = {}
    for path in Path(folder).rglob("*"):
        name = path.relative_to(folder).as_posix()
        top = name.partition("/")[0]
        if (top == ".git" and name != ".git/info/exclude") or (top == ".sg" and not state):
            continue
        if path.is_symlink():
            found[name] = os.readlink(path)
        elif path.is_file():
            found[name] = (path.read_bytes(), stat.S_IMODE(path.stat().st_mode))
        else:
            found[name] = None
    return found


def files_in(folder):
    return {name: entry for name, entry in snapshot(folder).items() if entry is not None}


def clone(repo, name="clone"):
    repo.commit()
    repo.git("clone", "-q", "-c", "core.autocrlf=false", ".", str(repo.path.parent / name))
    return Repo(repo.path.parent / name)


def only_inserts(before, after):
    remaining = iter(after)
    return all(character in remaining for character in before)


def machine_at(home, platform="linux", command=("/opt/tools/sg-ide",), **env):
    return Machine(home, env, platform, home / "state", command)


def request_for(repo, machine, *names, **options):
    return WiringRequest(repo.path, machine, editors=tuple(map(editor_named, names)), **options)


def drafts_of(repo):
    return Drafts(request_for(repo, Machine.current()))


def wire_on(repo, machine, *names, **options):
    return transaction.apply(plan_wire(request_for(repo, machine, *names, **options)))
