"""Vectors and summaries by content hash, apart from the index so that rebuilding it loses neither."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from sg_ide.errors import SgError
from sg_ide.repo import LOCAL_DIR, local_path

BUSY_SECONDS = 5.0


class Cache(NamedTuple):
    name: str
    columns: str

    def exists(self, root: str) -> bool:
        return os.path.lexists(os.path.join(root, LOCAL_DIR, f"{self.name}.db"))

    def save(self, db: sqlite3.Connection, rows: Iterable[tuple[str, str, str | bytes]]) -> None:
        with db:
            db.executemany(f"INSERT OR REPLACE INTO {self.name} VALUES (?, ?, ?)", rows)

    @contextmanager
    def opened(self, root: str) -> Iterator[sqlite3.Connection]:
        path = local_path(root, f"{self.name}.db", create=True)
        fix = f"If that lasts, delete {LOCAL_DIR}/{self.name}.db."
        try:
            with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as db:
                if not _statements(db):
                    db.execute(f"CREATE TABLE IF NOT EXISTS {self.name}({self.columns})")
                # A clone can bring this file, with views or triggers that never end.
                if _statements(db) != [f"CREATE TABLE {self.name}({self.columns})"]:
                    raise SgError(f"The cache was not written by this version of sg-ide. {fix}")
                yield db
        except sqlite3.DatabaseError as error:
            raise SgError(f"The cache cannot be used ({error}). {fix}") from error


VECTORS = Cache("vectors", "model TEXT, digest TEXT, vector BLOB, PRIMARY KEY(model, digest)")
SUMMARIES = Cache("summaries", "digest TEXT PRIMARY KEY, model TEXT, summary TEXT")


def read_vectors(db: sqlite3.Connection, model: str) -> dict[str, bytes]:
    query = "SELECT digest, vector FROM vectors WHERE model = ? AND typeof(vector) = 'blob'"
    return dict(db.execute(query, (model,)))


def delete_vectors(db: sqlite3.Connection, model: str, digests: Iterable[str]) -> None:
    statement = "DELETE FROM vectors WHERE model = ? AND digest IN (SELECT value FROM json_each(?))"
    with db:
        db.execute(statement, (model, json.dumps(list(digests))))


def newest_summaries(db: sqlite3.Connection, characters: int, limit: int) -> Iterable[tuple[str, str]]:
    return db.execute(
        "SELECT digest, substr(summary, 1, ?) FROM summaries "
        "WHERE typeof(digest) = 'text' AND typeof(summary) = 'text' ORDER BY rowid DESC LIMIT ?",
        (characters, limit),
    )


def _statements(db: sqlite3.Connection) -> list[str]:
    return [sql for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")]
