"""What an editor's approvals are read from. Nothing is granted here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from sg_ide.editors.entries import ConfigEntry
from sg_ide.editors.site import Scope, Site
from sg_ide.findings import Finding

_Kind = TypeVar("_Kind", bound=ConfigEntry)


@dataclass(frozen=True)
class EditorSettings:
    site: Site
    entries: Callable[[Site], list[ConfigEntry]]
    # The value at some keys of a JSON or TOML file; None where it is missing or cannot be read.
    value: Callable[[Path, tuple[str, ...]], Any]
    # What the user does to approve.
    approval: str

    def wanted(self, kind: type[_Kind], *scopes: Scope) -> list[_Kind]:
        entries = (entry for scope in scopes for entry in self.entries(replace(self.site, scope=scope)))
        return [entry for entry in entries if isinstance(entry, kind) and entry.wanted]

    def switched_off(self, subject: str, path: Path, setting: str) -> Finding:
        detail = f"{subject} is switched off in {self.site.machine.shorten(path)}."
        return Finding("approval", "fault", detail, f"Remove {setting} there.")
