"""Vectors and summaries by content hash, apart from the index so that rebuilding it loses neither."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.repo import LOCAL_DIR, local_path

BUSY_SECONDS = 5.0


class Cache(NamedTuple):
    file_name: str
    table: str

    def exists(self, root: str) -> bool:
        return os.path.lexists(os.path.join(root, LOCAL_DIR, self.file_name))

    @contextmanager
    def opened(self, root: str) -> Iterator[sqlite3.Connection]:
        path = local_path(root, self.file_name, create=True)
        fix = f"If that lasts, delete {LOCAL_DIR}/{self.file_name}."
        try:
            with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as db:
                if not _statements(db):
                    db.execute(self.table.replace("TABLE", "TABLE IF NOT EXISTS"))
                # A clone can bring this file, with views or triggers that never end.
                if _statements(db) != [self.table]:
                    raise SgError(f"The cache was not written by this version of sg-ide. {fix}")
                yield db
        except sqlite3.DatabaseError as error:
            raise SgError(f"The cache cannot be used ({error}). {fix}") from error


VECTORS = Cache(
    "vectors.db", "CREATE TABLE vectors(model TEXT, digest TEXT, vector BLOB, PRIMARY KEY(model, digest))"
)
SUMMARIES = Cache("summaries.db", "CREATE TABLE summaries(digest TEXT PRIMARY KEY, model TEXT, summary TEXT)")


def _statements(db: sqlite3.Connection) -> list[str]:
    return [sql for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")]
