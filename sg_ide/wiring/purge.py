"""`unwire --purge`: delete `.sg/`, and the indexes that its workspace put into members."""

import os
import shutil
from pathlib import Path

from sg_ide.editors.editor import Editor
from sg_ide.editors.registry import in_order
from sg_ide.editors.site import Scope
from sg_ide.errors import SgError
from sg_ide.members import members_of
from sg_ide.repo import LOCAL_DIR, LOCAL_OWN_FILES, STATE_DIR
from sg_ide.wiring.plan import WiringRequest

# The starts of the names in `.sg/local/` that are made again on demand.
_REBUILT = (*LOCAL_OWN_FILES, "index.", "members", "packages", "constraints", "decisions", "memory.lock")


def purged_folder(
    request: WiringRequest, wiring: dict[Scope, list[Editor]], scopes: list[Scope]
) -> Path | None:
    if request.scope == "user":
        raise SgError("--purge deletes a repository's .sg/ folder, so it does not go with --scope user.")
    leaving = set(request.editors) - set(request.skipped)
    staying = [
        each for scope in wiring for each in wiring[scope] if scope not in scopes or each not in leaving
    ]
    if staying:
        names = ", ".join(editor.name for editor in in_order(staying))
        raise SgError(f"--purge deletes .sg/, which these would still need: {names}.")
    folder = request.root / STATE_DIR
    return folder if os.path.lexists(folder) else None


def purge(folder: Path) -> None:
    members = [folder.parent / member for member in members_of(str(folder.parent))]
    os.unlink(folder) if folder.is_symlink() else shutil.rmtree(folder)
    for member in filter(_has_only_an_index, members):
        shutil.rmtree(member / LOCAL_DIR)
        if not any((member / STATE_DIR).iterdir()):
            (member / STATE_DIR).rmdir()


def _has_only_an_index(member: Path) -> bool:
    """Whether it is not wired, and has no log or anything else of this machine's that would be lost."""
    local = member / LOCAL_DIR
    if not local.is_dir() or local.resolve() != local or (member / STATE_DIR / "config.toml").exists():
        return False
    return all(path.name.startswith(_REBUILT) for path in local.iterdir())
