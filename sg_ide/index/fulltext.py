"""A file's rows in the full-text tables: one per symbol, and one for its path and unowned lines."""

import json
import sqlite3
import zlib
from typing import NamedTuple

from sg_ide.index.schema import FILE_POSITION, NAME_MARK, SHELF_OF_ROLE, symbol_id
from sg_ide.index.terms import terms_of


class Documents(NamedTuple):
    """Stored too, because a contentless table before SQLite 3.43 forgets a row only by its text."""

    file: str
    symbols: list[str]
    branches: int

    def pack(self) -> bytes:
        return zlib.compress(json.dumps(self).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Documents":
        return cls(*json.loads(zlib.decompress(packed)))


def document(name: str, body_terms: str) -> str:
    return "".join(f"{NAME_MARK}{term} " for term in dict.fromkeys(terms_of(name))) + body_terms


def add_documents(db: sqlite3.Connection, file_id: int, role: str, documents: Documents) -> None:
    shelf = SHELF_OF_ROLE[role]
    _write(db, file_id, shelf, documents, command=None)
    lengths = [text.count(" ") + 1 for text in documents.symbols]
    length = sum(lengths) + documents.file.count(" ") + 1
    db.execute(
        f"INSERT INTO {shelf}_sizes VALUES (?, ?, ?, ?)", (file_id, length, len(lengths), documents.branches)
    )
    db.execute(
        "INSERT INTO symbol_lengths VALUES (?, ?)", (file_id, json.dumps(lengths, separators=(",", ":")))
    )


def remove_documents(db: sqlite3.Connection, file_id: int, role: str, documents: Documents) -> None:
    shelf = SHELF_OF_ROLE[role]
    _write(db, file_id, shelf, documents, command="delete")
    for table in (f"{shelf}_sizes", "symbol_lengths"):
        db.execute(f"DELETE FROM {table} WHERE file_id = ?", (file_id,))


def _write(
    db: sqlite3.Connection, file_id: int, shelf: str, documents: Documents, command: str | None
) -> None:
    rows = [*enumerate(documents.symbols), (FILE_POSITION, documents.file)]
    db.executemany(
        f"INSERT INTO {shelf}_text({shelf}_text, rowid, terms) VALUES (?, ?, ?)",
        ((command, symbol_id(file_id, position), text) for position, text in rows),
    )
