"""Keep the graph's tables in step with the files, inside the writer's transaction."""

import gc
import sqlite3

from sg_ide.index.facts import Relation
from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import UNDECIDED, Catalog, files_that_asked
from sg_ide.index.linking.external import rejoin_files
from sg_ide.index.linking.keys import tokens_of
from sg_ide.index.linking.outline import Outline
from sg_ide.index.linking.ranks import rank_symbols
from sg_ide.index.linking.reference_groups import ReferenceGroup, stored_groups
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import IMPORT, STAGES, UNIQUE, WORKSPACE
from sg_ide.index.schema import GRAPH_INDEXES, symbol_id, symbol_ids_of

# Ranking reads the whole graph, so it waits for an update that is large beside the repository.
RERANK_FROM_SHARE = 0.02


class Linker:
    """A file that is added again must keep its id. Edges into it then follow the symbols that moved."""

    def __init__(self, db: sqlite3.Connection, *, rebuilding: bool) -> None:
        self._db = db
        self._rebuilding = rebuilding
        self._added: set[int] = set()
        self._removed: set[int] = set()
        self.changed_tokens: set[str] = set()
        """Of the lookups that may now give another answer."""

    def add_file(self, file_id: int, outline: Outline, groups: bytes) -> None:
        self._replace_outline(file_id, outline)
        self._db.execute("INSERT OR REPLACE INTO reference_groups VALUES (?, ?)", (file_id, groups))
        self._added.add(file_id)

    def remove_file(self, file_id: int) -> None:
        self._unlink(file_id)
        self._removed.add(file_id)

    def finish(self) -> None:
        for file_id in self._removed - self._added:
            self._replace_outline(file_id, None)
            for table in ("outlines", "reference_groups", "lookups"):
                self._db.execute(f"DELETE FROM {table} WHERE rowid = ?", (file_id,))
        affected = files_that_asked(self._db, self.changed_tokens)
        for file_id in affected - self._added:
            self._unlink(file_id)
        self._link(affected | self._added)
        rejoin_files(self._db, affected | self._added | self._removed)
        touched = len(self._added | self._removed)
        (total,) = self._db.execute("SELECT count(path) FROM outlines").fetchone()
        if touched >= total * RERANK_FROM_SHARE:
            rank_symbols(self._db)
        for statement in GRAPH_INDEXES if self._rebuilding else ():
            self._db.execute(statement)

    def _replace_outline(self, file_id: int, after: Outline | None) -> None:
        row = self._db.execute("SELECT outline FROM outlines WHERE file_id = ?", (file_id,)).fetchone()
        before = Outline.unpack(row[0]) if row else None
        if before == after:
            return
        old, new = keys.declarations_of(before), keys.declarations_of(after)
        self._db.executemany(
            "DELETE FROM declarations WHERE key = ? AND path = ? AND name = ?",
            ((key, each.path, each.name) for key, each in old - new),
        )
        self._db.executemany(
            "INSERT INTO declarations VALUES (?, ?, ?, ?, ?)", ((key, *each) for key, each in new - old)
        )
        if after:
            self._db.execute("REPLACE INTO outlines VALUES (?, ?, ?)", (file_id, after.path, after.pack()))
        if not self._rebuilding:
            changed = keys.changed_keys_in_file(before, after) | {key for key, _ in old ^ new}
            self.changed_tokens.update(keys.tokens_of(changed))
        if before:
            self._follow_moves(file_id, before, after)

    def _follow_moves(self, file_id: int, before: Outline, after: Outline | None) -> None:
        """Point edges and ranks at the symbols' new ids, and drop those of symbols that are gone."""
        now = after.members if after else {}
        moves = {
            symbol_id(file_id, old): symbol_id(file_id, new)
            for name, member in before.members.items()
            if name in now
            for old, new in zip(member.positions, now[name].positions, strict=False)
        }
        for table, column, others in (
            ("edges", "target", "source, kind, stage, line"),
            ("ranks", "symbol", "rank"),
        ):
            query = f"SELECT {column}, {others} FROM {table} WHERE {column} BETWEEN ? AND ?"
            rows = [
                row for row in self._db.execute(query, symbol_ids_of(file_id)) if moves.get(row[0]) != row[0]
            ]
            self._db.executemany(f"DELETE FROM {table} WHERE {column} = ?", {row[:1] for row in rows})
            self._db.executemany(
                f"INSERT INTO {table}({column}, {others}) VALUES (?, ?{', ?' * others.count(',')})",
                ((moves[row[0]], *row[1:]) for row in rows if row[0] in moves),
            )

    def _unlink(self, file_id: int) -> None:
        for table in ("edges", "ambiguous_calls"):
            self._db.execute(f"DELETE FROM {table} WHERE source BETWEEN ? AND ?", symbol_ids_of(file_id))
        self._db.execute("DELETE FROM imports WHERE source = ?", (file_id,))

    def _link(self, file_ids: set[int]) -> None:
        """One file at a time, so that memory holds only the catalog's bounded caches."""
        resolver = Resolver(Catalog(self._db))
        # The caches are many small objects in no cycle. Scanning them took an eighth of the time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            for file_id in sorted(file_ids):
                link_file(self._db, resolver, *stored_groups(self._db, file_id))
        finally:
            if was_collecting:
                gc.enable()


def link_file(db: sqlite3.Connection, resolver: Resolver, path: str, groups: list[ReferenceGroup]) -> None:
    catalog = resolver.catalog
    file, file_id = catalog.start_file(path), catalog.file_id(path)
    imported = {meaning.path for meaning in resolver.names.imported_places(file) if meaning.path}
    edges: dict[tuple[int, int, Relation], tuple[int, int]] = {}
    ambiguous: dict[tuple[int, str], int] = {}
    for group in groups:
        resolution = resolver.resolve(file, group)
        if resolution is None and not resolver.may_be_ours(file, group):
            continue
        target, stage = resolution or (UNDECIDED, UNIQUE)
        if target is UNDECIDED:
            for position, line in group.sites:
                call = symbol_id(file_id, position), group.name
                ambiguous[call] = min(line, ambiguous.get(call, line))
            continue
        # An import of a package names no file, so it counts as one of each file that it is used for.
        if stage in (IMPORT, WORKSPACE) and file.row.namespace != "file":
            imported.add(target.path)
        for target_id, edge_kind, home in resolver.target_ids(target, group.kind):
            grade = STAGES.index(resolver.stage_towards(file, home, stage))
            for position, line in group.sites:
                edge = symbol_id(file_id, position), target_id, edge_kind
                edges[edge] = min(edges.get(edge, (grade, line)), (grade, line))
    rows = ((*edge, STAGES[grade], line) for edge, (grade, line) in edges.items() if edge[0] != edge[1])
    db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?)", rows)
    db.executemany("INSERT INTO ambiguous_calls VALUES (?, ?, ?)", ((*c, at) for c, at in ambiguous.items()))
    imports = [(file_id, catalog.file_id(each)) for each in imported - {path}]
    db.executemany("INSERT INTO imports VALUES (?, ?)", imports)
    lookups = " ".join(tokens_of(catalog.asked))
    if db.execute("SELECT keys FROM lookups WHERE rowid = ?", (file_id,)).fetchone() != (lookups,):
        db.execute("REPLACE INTO lookups(rowid, keys) VALUES (?, ?)", (file_id, lookups))
