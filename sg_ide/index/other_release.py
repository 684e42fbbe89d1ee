"""Tell the index that an upgrade leaves behind from a damaged one."""

import contextlib
import sqlite3
from pathlib import Path

from sg_ide.index import schema
from sg_ide.index.store import index_version
from sg_ide.repo import local_path


def is_of_another_release(root: str) -> bool:
    address = f"{Path(local_path(root, schema.FILE_NAME)).as_uri()}?mode=ro"
    try:
        with contextlib.closing(sqlite3.connect(address, uri=True)) as db:
            return db.execute("PRAGMA user_version").fetchone()[0] not in (0, index_version())
    except sqlite3.DatabaseError:
        return False
