"""The index for a command. The parser and the linker are loaded only if something has changed."""

import contextlib
import sqlite3
from collections.abc import Callable

from sg_ide.errors import SgError
from sg_ide.index.problems import last_failure, misread_paths
from sg_ide.index.scan import changed_graphs, changed_paths, have_ignore_rules_changed, watched_stamps
from sg_ide.index.store import Index, open_index
from sg_ide.standpoint import Standpoint


def index_seen_from(standpoint: Standpoint, progress: Callable[[int, int], None] | None = None) -> Index:
    index = current_index(standpoint.root, progress)
    index.asked_from = index.member_of(standpoint.place)
    return index


def current_index(root: str, progress: Callable[[int, int], None] | None = None) -> Index:
    """The index, built or refreshed first if the tree or a rule has changed."""
    index = open_index(root)
    has_same_files = False
    if index is not None:
        with contextlib.suppress(sqlite3.DatabaseError):
            has_same_files = not (changed_paths(index.root, watched_stamps(index.db)) or misread_paths(root))
            has_same_rules = not (
                index.deny_rules.have_changed
                or changed_graphs(index)
                or have_ignore_rules_changed(index.root, index.stored("ignore"))
            )
            if has_same_files and has_same_rules and not last_failure(root):
                return index
        index.close()
    from sg_ide.index.refresh import refresh
    from sg_ide.index.withheld import without_withheld

    try:
        refresh(root, progress=progress)
    except OSError:
        # An index that cannot be written still serves an unchanged tree.
        if not has_same_files:
            raise
    index = open_index(root)
    if index and index.deny_rules.have_changed:
        index = without_withheld(index)
    if index is None:
        raise SgError("The index could not be opened.", "Run `sg-ide index --force`.")
    return index
