"""What the index holds, without changing it."""

import contextlib
import os
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.index import schema
from sg_ide.index.accounting import TrackedFiles, account_for
from sg_ide.index.analyze import SkippedFile
from sg_ide.index.discover import FOLDER, IGNORED, WITHHELD, TreeEntry
from sg_ide.index.exclusions import AGENT_FILE
from sg_ide.index.linking.external import GraphStatus, graph_statuses, listed_graphs
from sg_ide.index.problems import index_problems, is_damage
from sg_ide.index.scan import with_folders
from sg_ide.index.store import Index, has_damage, open_index
from sg_ide.index.tree_diff import TreeDiff
from sg_ide.members import below
from sg_ide.multi_root import on_disk
from sg_ide.repo import local_path

MAX_NAMED_CAUSES = 4
IGNORED_CLONE = "a repository that is ignored or excluded; `include` under [index] overrules git"
_IGNORED = "ignored by git, or under `exclude` in the policy"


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
    members: Sequence[tuple[str, int]] = ()
    """Each with its number of files."""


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


def why_empty(root: str, status: IndexStatus) -> str:
    """For an index that holds no file. Editors' own files, which `wire` has just written, explain nothing."""
    examples = (
        {reason: paths[0] for reason, paths in status.tracked.left_out.items()} if status.tracked else {}
    )
    examples |= {reason: path for path, reason in reversed(status.skipped)}
    if index := open_index(root):
        with index:
            query = "SELECT path FROM entries WHERE kind IN (?, ?) ORDER BY kind DESC, path"
            ignored = [path for (path,) in index.db.execute(query, (*IGNORED.values(),))]
        named = {*examples.values(), *(path for path, _ in status.skipped)}
        if unnamed := [path for path in ignored if path not in named and path[0] != "."]:
            examples[_IGNORED] = unnamed[0]
    causes = [
        f"{path} ({reason})" for reason, path in examples.items() if path[0] != "." and reason != AGENT_FILE
    ]
    more = f", and {len(causes) - MAX_NAMED_CAUSES} more" * (len(causes) > MAX_NAMED_CAUSES)
    if not causes:
        return "There is no file of code or text here, outside hidden folders."
    return f"Left out: {', '.join(causes[:MAX_NAMED_CAUSES])}{more}. `sg-ide status` has more."


def _ignored_clone(root: str, entry: TreeEntry) -> str | None:
    is_clone = entry.kind == IGNORED[FOLDER] and os.path.exists(on_disk(root, f"{entry.path}/.git"))
    return IGNORED_CLONE if is_clone else None


def _stale_in_member(index: Index, member: str) -> set[str]:
    """What its own index lacks, and what it has taken in without the root."""
    folder, query = on_disk(index.root, member), "SELECT path, digest FROM files"
    own = open_index(folder)
    if own is None:
        return {member}
    with own:
        theirs = {(below(member, path), digest) for path, digest in own.db.execute(query)}
    inside, bounds = schema.paths_below(member)
    ours = set(index.db.execute(f"{query} WHERE {inside}", bounds))
    closed = "SELECT path FROM entries WHERE kind IN (?, ?, ?)"
    left_out = {path for (path,) in index.db.execute(closed, (WITHHELD, *IGNORED.values()))}
    differing = {path for path, _ in ours ^ theirs if left_out.isdisjoint(with_folders([path]))}
    return differing | {below(member, path) for path in index_status(folder).stale}


def _status_of(index: Index) -> IndexStatus:
    db = index.db
    diff, stale, refusals = TreeDiff(index.root, db, index.deny_rules), [], []
    leaving: set[str] = set()
    try:
        stale = [entry.path for entry in diff.around().files_to_parse()]
        leaving = diff.removed | (diff.updated.keys() - {entry.path for entry in diff.files_to_read()})
        stale += filter(index.has_file, leaving)
        for member in diff.due_members:
            if member not in index.stored("member_failures"):
                stale += _stale_in_member(index, member)
        graphs = listed_graphs(index.root, index.members).items() ^ (index.stored("graphs") or {}).items()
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
    reasons = {
        path: entry.skip_reason or _ignored_clone(index.root, entry) for path, entry in entries.items()
    }
    holders = {path: index.member_of(path) for path in index.paths()}
    own = {path for path, member in holders.items() if not member}
    files_in = Counter(holders.values())
    return IndexStatus(
        state="stale" if is_behind else "current",
        files=sum(languages.values()),
        symbols=db.execute("SELECT count(*) FROM symbols").fetchone()[0],
        languages=languages,
        stale=sorted(stale),
        skipped=[SkippedFile(path, reason) for path, reason in sorted(reasons.items()) if reason],
        problems=problems,
        tracked=None if refusals else account_for(index.root, own - leaving, entries),
        graphs=graph_statuses(db),
        members=[(member, files_in[member]) for member in index.members],
    )
