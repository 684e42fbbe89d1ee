"""A file's rows in the full-text tables."""

import json
import sqlite3
import zlib
from typing import NamedTuple

from sg_ide.index.schema import SHELF_OF_ROLE, symbol_id


class Documents(NamedTuple):
    """The text that full-text search sees. Kept, since a contentless table forgets a row only by its text."""

    path: str
    unowned: str
    symbols: list[tuple[str, str]]
    """The terms of each symbol's name and of its own lines."""

    def pack(self) -> bytes:
        return zlib.compress(json.dumps(self).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Documents":
        return cls(*json.loads(zlib.decompress(packed)))


def add_documents(db: sqlite3.Connection, file_id: int, role: str, documents: Documents) -> None:
    _write(db, file_id, SHELF_OF_ROLE[role], documents, command=None)


def remove_documents(db: sqlite3.Connection, file_id: int, role: str, documents: Documents) -> None:
    _write(db, file_id, SHELF_OF_ROLE[role], documents, command="delete")


def _write(
    db: sqlite3.Connection, file_id: int, shelf: str, documents: Documents, command: str | None
) -> None:
    db.executemany(
        f"INSERT INTO {shelf}_symbols({shelf}_symbols, rowid, name, body) VALUES (?, ?, ?, ?)",
        (
            (command, symbol_id(file_id, position), name, body)
            for position, (name, body) in enumerate(documents.symbols)
        ),
    )
    names = " ".join(name for name, _ in documents.symbols)
    body = " ".join([documents.unowned, *(body for _, body in documents.symbols)])
    db.execute(
        f"INSERT INTO {shelf}_files({shelf}_files, rowid, path, names, body) VALUES (?, ?, ?, ?, ?)",
        (command, file_id, documents.path, names, body),
    )
