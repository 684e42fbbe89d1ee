"""Whole lists from the index, for what reads all of it: exports, the viewer, embeddings and benchmarks."""

import json
from collections.abc import Iterable

from sg_ide.index.roles import Role
from sg_ide.index.store import Index, Symbol


def all_files(index: Index) -> list[tuple[str, str, Role, int]]:
    """Each file's path, language, role and number of lines, by path."""
    return index.db.execute("SELECT path, language, role, line_count FROM files ORDER BY path").fetchall()


def all_edges(index: Index) -> list[tuple[int, int, str, str, int]]:
    return index.db.execute("SELECT source, target, kind, stage, line FROM edges").fetchall()


def ambiguous_calls(index: Index, source: Symbol | None = None) -> list[tuple[int, str, int]]:
    """The caller's id, the name and the line, of one caller or of all."""
    where = f"WHERE source = {source.id}" if source else ""
    query = f"SELECT source, name, line FROM ambiguous_calls {where} ORDER BY line, name"
    return index.db.execute(query).fetchall()


def count_rows(index: Index, table: str) -> int:
    return int(index.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def count_edges_by(index: Index, column: str) -> dict[str, int]:
    return dict(index.db.execute(f"SELECT {column}, count(*) FROM edges GROUP BY 1"))


def source_symbols(index: Index) -> Iterable[tuple[int, str, str, str]]:
    """The id, path, qualified name and digest of each symbol that is neither a test nor in one."""
    return index.db.execute(
        """SELECT s.id, f.path, s.qualified, s.digest
        FROM symbols s JOIN files f ON f.id = s.file_id LEFT JOIN symbols p ON p.id = s.parent_id
        WHERE f.role = 'source' AND s.kind != 'test' AND p.kind IS NOT 'test' ORDER BY s.id"""
    )


def symbols_with_digests(index: Index, digests: Iterable[str]) -> list[Symbol]:
    query = "SELECT id FROM symbols WHERE digest IN (SELECT value FROM json_each(?))"
    return index.symbols(row[0] for row in index.db.execute(query, (json.dumps(list(digests)),)))
