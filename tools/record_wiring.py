"""Print what this sg-ide gives each editor, for `templates/releases/RELEASE.json`.

Later releases tell unchanged wiring from drift by that file. Run it at the release, before the wiring
changes again.
"""

import hashlib
import itertools
import json
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sg_ide.assets import read_asset
from sg_ide.editors.editor import Editor
from sg_ide.editors.entries import ConfigEntry, OwnedFile
from sg_ide.editors.machine import Machine
from sg_ide.editors.registry import EDITORS
from sg_ide.editors.site import Site
from sg_ide.editors.team_servers import InexpressibleError

PROGRAM_PLACEHOLDER = "/PROGRAM"
# Files that make an editor choose other entries.
DECIDING_FILES = (".clinerules", "home/.config/devin/config.json", "home/AppData/Roaming/devin/config.json")


def record() -> dict[str, Any]:
    return {
        "rules": {name: read_asset(f"templates/{name}.md") for name in ("rules", "rules-user")},
        "fills_variables": [editor.name for editor in EDITORS if _fills_variables(editor)],
        "forms": sorted({json.dumps(form, sort_keys=True) for form in _forms()}),
    }


def _forms() -> Iterator[dict[str, Any]]:
    for platform, files in itertools.product(("linux", "darwin", "win32"), ((), DECIDING_FILES)):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            for name in files:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).touch()
            machine = Machine(root / "home", {}, platform, root / "state", (PROGRAM_PLACEHOLDER,))
            for editor, scope in itertools.product(EDITORS, ("project", "local", "user")):
                for entry in editor.entries(Site(root, machine, scope)):
                    place = {"editor": editor.name, "scope": scope, "kind": entry.kind}
                    yield {**place, "file": entry.path.name, "fields": _fields(entry)}


def _fields(entry: ConfigEntry) -> dict[str, Any]:
    if isinstance(entry, OwnedFile):
        portable = entry.text
        for quote in ('"', "'", ""):
            portable = portable.replace(f"{quote}{PROGRAM_PLACEHOLDER}{quote}", '"sg-ide"')
        return {"digest": hashlib.sha256(portable.encode()).hexdigest()}
    kept = ("own", "events", "handler", "grouped", "settings")
    return {name: value for name, value in asdict(entry).items() if name in kept}


def _fills_variables(editor: Editor) -> bool:
    try:
        return bool(editor.dialect and editor.dialect({"command": "a", "env": {"A": "${A}"}}))
    except InexpressibleError:
        return False


if __name__ == "__main__":
    recorded = record()
    forms = ",\n".join(recorded.pop("forms"))
    print(f'{json.dumps(recorded)[:-1]}, "forms": [\n{forms}\n]}}')
