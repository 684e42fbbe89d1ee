"""The index's tables. The index is disposable: a new `VERSION` rebuilds it."""

VERSION = 1
FILE_NAME = "index.db"

# A symbol's id is its file's id followed by its position, so a search hit names its file without a join.
POSITION_BITS = 16
MAX_SYMBOLS_PER_FILE = 20_000

# Each shelf has its own full-text tables, so a search of the source does not wade through the tests.
SHELF_OF_ROLE = {"source": "source", "test": "test", "example": "other", "doc": "other", "config": "other"}
SHELVES = ("source", "test", "other")

_TABLES = (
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
    """CREATE TABLE symbols(
        id INTEGER PRIMARY KEY, file_id INTEGER, parent_id INTEGER, name TEXT, qualified TEXT, kind TEXT,
        start_line INTEGER, end_line INTEGER, signature TEXT, doc TEXT, digest TEXT
    )""",
    "CREATE INDEX symbols_by_name ON symbols(name COLLATE NOCASE)",
)
_SHELF_TABLES = (
    "CREATE VIRTUAL TABLE {shelf}_symbols USING fts5(name, body, content='', tokenize=ascii)",
    "CREATE VIRTUAL TABLE {shelf}_files USING fts5(path, names, body, content='', tokenize=ascii)",
    "CREATE VIRTUAL TABLE {shelf}_terms USING fts5vocab({shelf}_files, row)",
)
STATEMENTS = (*_TABLES, *(table.format(shelf=shelf) for shelf in SHELVES for table in _SHELF_TABLES))


def symbol_id(file_id: int, position: int) -> int:
    return file_id << POSITION_BITS | position


def file_id_of(symbol: int) -> int:
    return symbol >> POSITION_BITS


def symbol_ids_of(file_id: int) -> tuple[int, int]:
    """The first and last id that a file's symbols can have."""
    return symbol_id(file_id, 0), symbol_id(file_id + 1, 0) - 1
