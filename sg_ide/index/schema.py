"""The index's tables. The index is disposable: a new `store.index_version` rebuilds it."""

import json
from typing import TYPE_CHECKING, Any

# The hook names the index's file before it knows that it will open it.
if TYPE_CHECKING:
    import sqlite3

CODE_VERSION = 17
"""Raise it when the code stores something else. Languages and queries are noticed without it."""
FILE_NAME = "index.db"

# A symbol's id is its file's id followed by its position, so a search hit names its file without a join.
POSITION_BITS = 16
MAX_SYMBOLS_PER_FILE = 20_000
# The full-text row of what belongs to a file and to none of its symbols.
FILE_POSITION = (1 << POSITION_BITS) - 1
# Put before a term that comes from a symbol's name or a file's path.
NAME_MARK = "_"

# Each shelf has its own full-text tables, so a search of the source does not wade through the tests.
SHELF_OF_ROLE = {
    "source": "source",
    "test": "test",
    "example": "other",
    "doc": "other",
    "config": "other",
    "generated": "generated",
}
SHELVES = ("source", "test", "other", "generated")

_TABLES = (
    # JSON values that describe the whole index, such as the rules that it was built under.
    "CREATE TABLE stored(name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID",
    # `discover.py` lists the kinds. Only a `file` or a `folder` may be named to a model.
    """CREATE TABLE entries(
        path TEXT PRIMARY KEY, kind TEXT, stamp INTEGER, size INTEGER, skip_reason TEXT, folder TEXT
    ) WITHOUT ROWID""",
    "CREATE INDEX entries_by_folder ON entries(folder)",
    "CREATE INDEX entries_by_stamp ON entries(stamp) WHERE stamp IS NOT NULL",
    """CREATE TABLE files(
        id INTEGER PRIMARY KEY, path TEXT UNIQUE, stem TEXT, language TEXT, role TEXT, package TEXT,
        digest TEXT, line_count INTEGER, is_masked INTEGER
    )""",
    "CREATE INDEX files_by_stem ON files(stem)",
    "CREATE TABLE documents(file_id INTEGER PRIMARY KEY, packed BLOB)",
    "CREATE TABLE symbol_lengths(file_id INTEGER PRIMARY KEY, lengths TEXT)",
    """CREATE TABLE symbols(
        id INTEGER PRIMARY KEY, file_id INTEGER, parent_id INTEGER, name TEXT, qualified TEXT, kind TEXT,
        start_line INTEGER, end_line INTEGER, signature TEXT, doc TEXT, digest TEXT
    )""",
    "CREATE INDEX symbols_by_name ON symbols(name COLLATE NOCASE)",
    # Symbol ids. `line` is the source's first mention of the target.
    """CREATE TABLE edges(
        source INTEGER, target INTEGER, kind TEXT, stage TEXT, line INTEGER, PRIMARY KEY(source, target, kind)
    ) WITHOUT ROWID""",
    """CREATE TABLE ambiguous_calls(
        source INTEGER, name TEXT, line INTEGER, PRIMARY KEY(source, name)
    ) WITHOUT ROWID""",
    # File ids.
    "CREATE TABLE imports(source INTEGER, target INTEGER, PRIMARY KEY(source, target)) WITHOUT ROWID",
    "CREATE TABLE ranks(symbol INTEGER PRIMARY KEY, rank REAL)",
    """CREATE TABLE routes(
        method TEXT, pattern TEXT, path TEXT, line INTEGER, end_line INTEGER, handler_path TEXT, handler TEXT
    )""",
    "CREATE INDEX routes_by_handler ON routes(handler_path)",
    # The rest is the linker's own.
    "CREATE TABLE route_facts(file_id INTEGER PRIMARY KEY, facts TEXT)",
    "CREATE TABLE outlines(file_id INTEGER PRIMARY KEY, path TEXT UNIQUE, outline TEXT)",
    "CREATE TABLE reference_groups(file_id INTEGER PRIMARY KEY, packed BLOB)",
    """CREATE TABLE declarations(
        key TEXT, path TEXT, name TEXT, kind TEXT, role TEXT, PRIMARY KEY(key, path, name)
    ) WITHOUT ROWID""",
    # Other tools' edges, as their files name them.
    """CREATE TABLE external_edges(
        graph TEXT, source_path TEXT, source_name TEXT, source_line INTEGER,
        target_path TEXT, target_name TEXT, target_line INTEGER, kind TEXT, line INTEGER
    )""",
    "CREATE INDEX external_edges_by_source ON external_edges(source_path)",
    "CREATE INDEX external_edges_by_target ON external_edges(target_path)",
    # For each file, the keys of the lookups that linked it.
    "CREATE VIRTUAL TABLE lookups USING fts5(keys, detail=none, columnsize=0, tokenize=ascii)",
)
# A full build makes these once the rows are in, which is quicker than keeping them up.
GRAPH_INDEXES = (
    "CREATE INDEX edges_by_target ON edges(target)",
    "CREATE INDEX ambiguous_calls_by_name ON ambiguous_calls(name)",
    "CREATE INDEX imports_by_target ON imports(target)",
    "CREATE INDEX ranks_by_rank ON ranks(rank)",
)
_SHELF_TABLES = (
    """CREATE VIRTUAL TABLE {shelf}_text
        USING fts5(terms, content='', columnsize=0, tokenize="ascii tokenchars '_'")""",
    "CREATE VIRTUAL TABLE {shelf}_terms USING fts5vocab({shelf}_text, row)",
    "CREATE VIRTUAL TABLE {shelf}_occurrences USING fts5vocab({shelf}_text, instance)",
    """CREATE TABLE {shelf}_sizes(
        file_id INTEGER PRIMARY KEY, length INTEGER, symbols INTEGER, branches INTEGER
    )""",
)
STATEMENTS = (*_TABLES, *(table.format(shelf=shelf) for shelf in SHELVES for table in _SHELF_TABLES))


def stored(db: "sqlite3.Connection", name: str) -> Any:
    row = db.execute("SELECT value FROM stored WHERE name = ?", (name,)).fetchone()
    try:
        return json.loads(row[0]) if row else None
    except (ValueError, TypeError) as error:
        raise db.DatabaseError(f"its record of {name} is damaged") from error


def store(db: "sqlite3.Connection", values: dict[str, Any]) -> None:
    rows = ((name, json.dumps(value)) for name, value in values.items())
    db.executemany("INSERT OR REPLACE INTO stored VALUES (?, ?)", rows)


def symbol_id(file_id: int, position: int) -> int:
    return file_id << POSITION_BITS | position


def file_id_of(symbol: int) -> int:
    return symbol >> POSITION_BITS


def symbol_ids_of(file_id: int) -> tuple[int, int]:
    """The first and last id that a file's symbols can have."""
    return symbol_id(file_id, 0), symbol_id(file_id + 1, 0) - 1


def paths_below(folder: str) -> tuple[str, tuple[str, ...]]:
    """A condition on `path` with its values, for everything below the folder, which may be the root."""
    # "0" follows "/".
    return ("path > ? AND path < ?", (f"{folder}/", f"{folder}0")) if folder else ("true", ())
