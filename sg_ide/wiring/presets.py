"""Keep each preset's tracked copy in `.sg/presets/`, with its commit. Nothing here fetches."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sg_ide.layers import PRESETS_DIR, preset_name
from sg_ide.policy.load import Policy
from sg_ide.policy.skills import Files, SourceFile
from sg_ide.repo import STATE_DIR
from sg_ide.wiring.drafts import Drafts
from sg_ide.wiring.formatting import fingerprint, says_the_same
from sg_ide.wiring.plan import Change
from sg_ide.wiring.sources import Sources

PIN_FILE = "pin.json"


class Origin(NamedTuple):
    git: str
    ref: str
    path: str


class Fetch(NamedTuple):
    folder: str
    origin: Origin
    reason: str
    pinned: str = ""
    """The commit that the copy is from, if it is from this origin."""
    keeps_pin: bool = False


def due_fetches(drafts: Drafts, policy: Policy, *, update: bool = False) -> Iterator[Fetch]:
    """The presets whose copy is missing, from another origin or edited; with `update`, all."""
    for source in policy.presets:
        folder = _folder_of(source)
        origin = Origin(source["git"], source.get("ref", "HEAD"), source.get("path", STATE_DIR))
        files = dict(Sources(drafts, (), {}).files(folder))
        pin = _read_pin(files.pop(PIN_FILE, None))
        if [pin.get(key) for key in Origin._fields] != list(origin):
            yield Fetch(folder, origin, "is from another place or ref" if pin else "has not been fetched")
        elif update:
            yield Fetch(folder, origin, "may be out of date", str(pin.get("commit")))
        elif pin.get("digest") != _digest(files):
            yield Fetch(folder, origin, "was edited by hand", str(pin.get("commit")), keeps_pin=True)


def with_pin(origin: Origin, commit: str, files: Files) -> Files:
    pin = {**origin._asdict(), "commit": commit, "digest": _digest(files)}
    return {**files, PIN_FILE: SourceFile(f"{json.dumps(pin, indent=2)}\n".encode())}


def preset_changes(drafts: Drafts, policy: Policy) -> Iterator[Change]:
    """Write what was fetched, and remove the copies that nothing extends any more."""
    top = drafts.root / PRESETS_DIR
    present = (f"{PRESETS_DIR}/{name}" for name in (sorted(os.listdir(top)) if top.is_dir() else ()))
    unused = {each for each in present if drafts.has(f"{each}/{PIN_FILE}")} - set(
        map(_folder_of, policy.presets)
    )
    nothing: Files = {}
    for folder, files in (dict.fromkeys(unused, nothing) | dict(drafts.request.fetched)).items():
        before = Sources(drafts, (), {}).files(folder)
        for name in sorted({*before, *files}):
            old, new = before.get(name), files.get(name)
            if not (old and new and says_the_same(name, old.content, new.content)):
                path = f"{folder}/{name}"
                change = Change(
                    drafts.root / Path(path), path, old.content if old else None, holds=["preset"]
                )
                if new:
                    change.after, change.kind = new.content, "executable" if new.executable else "file"
                yield change


def _folder_of(source: Mapping[str, Any]) -> str:
    return f"{PRESETS_DIR}/{preset_name(source)}"


def _read_pin(file: SourceFile | None) -> dict[str, Any]:
    try:
        pin = json.loads(file.content) if file else {}
    except (ValueError, RecursionError):
        return {}
    return pin if isinstance(pin, dict) else {}


def _digest(files: Files) -> str:
    lines = (f"{name} {fingerprint(name, file.content)}" for name, file in sorted(files.items()))
    return fingerprint("", "\n".join(lines).encode("utf-8", "surrogateescape"))
