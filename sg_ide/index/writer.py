"""Write files into the index, inside the caller's transaction."""

import itertools
import json
import sqlite3
from collections.abc import Iterable

from sg_ide.index import schema
from sg_ide.index.analyze import Documents
from sg_ide.index.discover import TreeEntry
from sg_ide.index.file_rows import FileRows
from sg_ide.index.linking.linker import Linker
from sg_ide.index.routes.table import store_routes
from sg_ide.index.store import index_version, stem_of


class Writer:
    def __init__(self, db: sqlite3.Connection, *, rebuilding: bool) -> None:
        self._db = db
        if rebuilding:
            self._recreate_tables()
        self._linker = Linker(db, rebuilding=rebuilding)
        # A file that comes back gets its old id, so that the edges into it stay valid.
        self._freed_ids: dict[str, int] = {}
        self._route_facts_changed: set[tuple[int, str]] = set()
        self._new_ids = itertools.count(db.execute("SELECT ifnull(max(id), 0) + 1 FROM files").fetchone()[0])

    def put_entries(self, entries: Iterable[TreeEntry]) -> None:
        rows = ((*entry, entry.path.rpartition("/")[0]) for entry in entries)
        self._db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)

    def remove_entries(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM entries WHERE path = ?", ((path,) for path in paths))

    def add_file(self, file: FileRows) -> None:
        file_id = self._freed_ids.pop(file.path, None) or next(self._new_ids)
        identity = file_id, file.path, stem_of(file.path), file.language, file.role
        self._db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*identity, *file.content))
        self._db.execute("INSERT INTO documents VALUES (?, ?)", (file_id, file.packed_documents))
        first = schema.symbol_id(file_id, 0)
        self._db.executemany(
            "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (first + position, file_id, None if parent is None else first + parent, *columns)
                for position, (parent, *columns) in enumerate(file.symbols)
            ),
        )
        self._add_documents(file_id, schema.SHELF_OF_ROLE[file.role], file.documents)
        if file.links:
            self._linker.add_file(file_id, *file.links)
        if file.routes:
            self._db.execute("INSERT INTO route_facts VALUES (?, ?)", (file_id, file.routes))
            self._route_facts_changed ^= {(file_id, file.routes)}

    def remove_file(self, path: str) -> bool:
        """Whether the file was in the index."""
        row = self._db.execute(
            "SELECT id, role, packed FROM files JOIN documents ON file_id = id WHERE path = ?", (path,)
        ).fetchone()
        if row is None:
            return False
        file_id, role, packed = row
        shelf = schema.SHELF_OF_ROLE[role]
        self._write_text(file_id, shelf, Documents.unpack(packed), command="delete")
        self._route_facts_changed ^= set(
            self._db.execute("SELECT * FROM route_facts WHERE file_id = ?", (file_id,))
        )
        for table in (f"{shelf}_sizes", "symbol_lengths", "documents", "route_facts"):
            self._db.execute(f"DELETE FROM {table} WHERE file_id = ?", (file_id,))
        self._db.execute("DELETE FROM symbols WHERE id BETWEEN ? AND ?", schema.symbol_ids_of(file_id))
        self._db.execute("DELETE FROM files WHERE id = ?", (file_id,))
        self._linker.remove_file(file_id)
        self._freed_ids[path] = file_id
        return True

    def finish(self) -> None:
        self._linker.finish()
        looked_up = schema.stored(self._db, "route_lookups") or ()
        if self._route_facts_changed or not self._linker.changed_tokens.isdisjoint(looked_up):
            store_routes(self._db)
        self._db.execute(f"PRAGMA user_version = {index_version()}")

    def _add_documents(self, file_id: int, shelf: str, documents: Documents) -> None:
        self._write_text(file_id, shelf, documents, command=None)
        lengths = [text.count(" ") + 1 for text in documents.symbols]
        sizes = sum(lengths) + documents.file.count(" ") + 1, len(lengths), documents.branches
        self._db.execute(f"INSERT INTO {shelf}_sizes VALUES (?, ?, ?, ?)", (file_id, *sizes))
        packed_lengths = json.dumps(lengths, separators=(",", ":"))
        self._db.execute("INSERT INTO symbol_lengths VALUES (?, ?)", (file_id, packed_lengths))

    def _write_text(self, file_id: int, shelf: str, documents: Documents, command: str | None) -> None:
        rows = [*enumerate(documents.symbols), (schema.FILE_POSITION, documents.file)]
        self._db.executemany(
            f"INSERT INTO {shelf}_text({shelf}_text, rowid, terms) VALUES (?, ?, ?)",
            ((command, schema.symbol_id(file_id, position), text) for position, text in rows),
        )

    def _recreate_tables(self) -> None:
        # Virtual tables go first and take their own storage tables with them.
        objects = self._db.execute(
            "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view') "
            "AND name NOT LIKE 'sqlite_%' ORDER BY rootpage"
        ).fetchall()
        for kind, name in objects:
            quoted = name.replace('"', '""')
            self._db.execute(f'DROP {kind} IF EXISTS "{quoted}"')
        for statement in schema.STATEMENTS:
            self._db.execute(statement)
