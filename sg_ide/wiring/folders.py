"""Remember the empty folders that we fill, because unwiring removes the folders that it leaves empty."""

import os
from pathlib import Path

from sg_ide.wiring.ledger import Ledger
from sg_ide.wiring.plan import Change, Request


def keep_empty_folders(request: Request, ledger: Ledger, changes: list[Change], *, in_use: bool) -> set[Path]:
    """Record those that `changes` fill, and return the folders that must stay."""
    root = request.root
    kept = {root, request.machine.home.resolve()}
    for change in changes:
        records = ledger.user if change.outside else ledger.local
        kept.update(root / name for name in records.folders)
        folder = next(parent for parent in change.path.parents if parent.exists())
        if change.before is None and folder not in kept and not any(folder.iterdir()):
            records.folders.append(str(folder) if change.outside else os.path.relpath(folder, root))
            kept.add(folder)
    if not in_use:
        if request.scope != "user":
            ledger.local.folders.clear()
        if not any(ledger.user.holders.values()):
            ledger.user.folders.clear()
    return kept
