"""What git knew when the index was last refreshed. It is stored because the hook cannot wait for git."""

import json
import os
import sqlite3
from typing import Any

from sg_ide.index.schema import stored

MAX_UNCOMMITTED = 12

GitFacts = dict[str, Any]
"""`commits`: the terms of each subject with its paths, newest first, and `times`: when each was made.
`uncommitted`: paths. `newest`: the highest stamp at that time. `head`: the stamps of the files that change
when a HEAD moves. `members`: those that all this covers."""


def stored_git_facts(db: sqlite3.Connection) -> GitFacts:
    facts: GitFacts = stored(db, "git") or {}
    return facts


def head_stamps(paths: list[str]) -> dict[str, int]:
    return {path: os.stat(path).st_mtime_ns if os.path.exists(path) else 0 for path in paths}


def has_head_moved(facts: GitFacts) -> bool:
    return bool(facts) and head_stamps(list(facts["head"])) != facts["head"]


def lacks_git_facts(db: sqlite3.Connection) -> bool:
    facts = stored_git_facts(db)
    return facts.get("members") != stored(db, "members") or has_head_moved(facts)


def uncommitted_paths(db: sqlite3.Connection, facts: GitFacts) -> list[str]:
    """The most recently changed first. None are known once HEAD has moved."""
    if not facts or has_head_moved(facts):
        return []
    rows = db.execute(
        """SELECT path FROM (
               SELECT path, stamp FROM entries WHERE stamp > ?
               UNION SELECT e.path, stamp FROM json_each(?) j CROSS JOIN entries e ON e.path = j.value
           ) JOIN files USING (path) ORDER BY stamp DESC LIMIT ?""",
        (facts["newest"], json.dumps(facts["uncommitted"]), MAX_UNCOMMITTED),
    )
    return [path for (path,) in rows]
