"""What the index holds, without changing it."""

import contextlib
import os
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index import schema
from sg_ide.index.accounting import TrackedFiles, account_for
from sg_ide.index.analyze import SkippedFile
from sg_ide.index.discover import TreeEntry
from sg_ide.index.linking.external import GraphStatus, graph_statuses, listed_graphs
from sg_ide.index.problems import index_problems, is_damage
from sg_ide.index.store import Index, has_damage, open_index
from sg_ide.index.tree_diff import TreeDiff
from sg_ide.repo import local_path


class IndexStatus(NamedTuple):
    state: str
    """`missing`, `unreadable` (damaged, another version, or still being built), `stale` or `current`."""
    files: int
    symbols: int
    languages: dict[str, int]
    stale: list[str]
    """Files added, changed or removed since they were indexed."""
    skipped: list[SkippedFile]
    problems: list[SgError]
    tracked: TrackedFiles | None = None
    graphs: Sequence[GraphStatus] = ()


def index_status(root: str) -> IndexStatus:
    if index := open_index(root):
        try:
            with contextlib.closing(index.db):
                if not has_damage(index.db):
                    return _status_of(index)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
    exists = os.path.exists(local_path(root, schema.FILE_NAME))
    return IndexStatus("unreadable" if exists else "missing", 0, 0, {}, [], [], index_problems(root))


def _status_of(index: Index) -> IndexStatus:
    db = index.db
    diff, stale, refusals = TreeDiff(index.root, db, index.deny_rules), [], []
    leaving: set[str] = set()
    try:
        stale = [entry.path for entry in diff.around().files_to_parse()]
        leaving = diff.removed | (diff.updated.keys() - {entry.path for entry in diff.files_to_read()})
        stale += filter(index.has_file, leaving)
        graphs = listed_graphs(index.root).items() ^ (index.stored("graphs") or {}).items()
        stale += {path for path, _ in graphs}.difference(stale)
    except SgError as error:
        refusals.append(error)
    problems = index_problems(index.root, index)
    problems += [error for error in refusals if not any(error.cause in known.cause for known in problems)]
    is_behind = stale or any(problem.severity == "fault" for problem in problems)
    languages = dict(db.execute("SELECT language, count(*) FROM files GROUP BY 1 ORDER BY 2 DESC, 1"))
    rows = db.execute("SELECT path, kind, stamp, size, skip_reason FROM entries")
    # As the next refresh will have it, so that a new rule shows at once.
    entries = {row[0]: TreeEntry(*row) for row in rows if row[0] not in diff.removed} | diff.updated
    reasons = {path: entry.skip_reason for path, entry in entries.items()}
    return IndexStatus(
        state="stale" if is_behind else "current",
        files=sum(languages.values()),
        symbols=db.execute("SELECT count(*) FROM symbols").fetchone()[0],
        languages=languages,
        stale=sorted(stale),
        skipped=[SkippedFile(path, reason) for path, reason in sorted(reasons.items()) if reason],
        problems=problems,
        tracked=None if refusals else account_for(index.root, set(index.paths()) - leaving, entries),
        graphs=graph_statuses(db),
    )
