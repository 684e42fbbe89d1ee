"""Write files into the index, inside the caller's transaction."""

import sqlite3
from collections.abc import Iterable

from sg_ide.index import schema
from sg_ide.index.analyze import AnalyzedFile
from sg_ide.index.discover import Entry
from sg_ide.index.facts import NO_OWNER
from sg_ide.index.fulltext import Documents, add_documents, remove_documents
from sg_ide.index.linking import tables
from sg_ide.index.linking.linker import Linker
from sg_ide.index.store import index_version, stem_of


class Writer:
    def __init__(self, db: sqlite3.Connection, root: str, *, rebuilding: bool) -> None:
        self._db = db
        if rebuilding:
            self._recreate_tables()
        self._linker = Linker(db, root, rebuilding=rebuilding)
        # A file that comes back gets its old id, so that the edges into it stay valid.
        self._freed_ids: dict[str, int] = {}
        self._last_id: int = db.execute("SELECT ifnull(max(id), 0) FROM files").fetchone()[0]

    def put_entries(self, entries: Iterable[Entry]) -> None:
        rows = ((*entry, entry.path.rpartition("/")[0]) for entry in entries)
        self._db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)

    def remove_entries(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM entries WHERE path = ?", ((path,) for path in paths))

    def add_file(self, file: AnalyzedFile) -> None:
        file_id = self._freed_ids.pop(file.path, None) or self._new_id()
        self._db.execute(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(file_id, file.path, stem_of(file.path), file.language, file.role, file.parsed.package),
                *(file.digest, file.line_count, file.is_masked),
            ),
        )
        self._db.execute("INSERT INTO documents VALUES (?, ?)", (file_id, file.packed_documents))
        self._db.executemany(
            "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    schema.symbol_id(file_id, position),
                    file_id,
                    None if d.parent == NO_OWNER else schema.symbol_id(file_id, d.parent),
                    *(d.name, d.qualified, d.kind, d.start_line, d.end_line, d.signature, d.doc),
                    file.symbol_digests[position],
                )
                for position, d in enumerate(file.parsed.definitions)
            ),
        )
        add_documents(self._db, file_id, file.role, file.documents)
        self._linker.add_file(file_id, file)

    def remove_file(self, path: str) -> bool:
        """Whether the file was in the index."""
        row = self._db.execute(
            "SELECT id, role, packed FROM files JOIN documents ON file_id = id WHERE path = ?", (path,)
        ).fetchone()
        if row is None:
            return False
        file_id, role, packed = row
        remove_documents(self._db, file_id, role, Documents.unpack(packed))
        self._db.execute("DELETE FROM symbols WHERE id BETWEEN ? AND ?", schema.symbol_ids_of(file_id))
        self._db.execute("DELETE FROM documents WHERE file_id = ?", (file_id,))
        self._db.execute("DELETE FROM files WHERE id = ?", (file_id,))
        self._linker.remove_file(file_id)
        self._freed_ids[path] = file_id
        return True

    def finish(self) -> None:
        self._linker.finish()
        self._db.execute(f"PRAGMA user_version = {index_version()}")

    def _new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def _recreate_tables(self) -> None:
        # Virtual tables go first and take their own storage tables with them.
        objects = self._db.execute(
            "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view') "
            "AND name NOT LIKE 'sqlite_%' ORDER BY rootpage"
        ).fetchall()
        for kind, name in objects:
            quoted = name.replace('"', '""')
            self._db.execute(f'DROP {kind} IF EXISTS "{quoted}"')
        for statement in (*schema.STATEMENTS, *tables.TABLES):
            self._db.execute(statement)
