"""The index for a command. The parser and the linker are loaded only if something has changed."""

import contextlib
import sqlite3
from collections.abc import Callable

from sg_ide.errors import SgError
from sg_ide.index.scan import changed_paths, watched_stamps
from sg_ide.index.store import Index, open_index


def current_index(root: str, progress: Callable[[int, int], None] | None = None) -> Index:
    """The index, built or refreshed first if the tree has changed."""
    index = open_index(root)
    if index is not None:
        with contextlib.suppress(sqlite3.DatabaseError):
            if not changed_paths(index.root, watched_stamps(index.db)):
                return index
        index.close()
    from sg_ide.index.refresh import refresh

    refresh(root, progress=progress)
    index = open_index(root)
    if index is None:
        raise SgError("The index could not be opened.", "Run `sg-ide index --force`.")
    return index
