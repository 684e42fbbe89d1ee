"""The graph's tables, and the words that its edges are labelled with."""

CALL, NEW, INHERIT = "call", "new", "inherit"

FILE, QUALIFIER, IMPORT, PACKAGE, UNIQUE = STAGES = ("file", "qualifier", "import", "package", "unique")
"""How an edge's target was found. Only `unique` is a guess."""
AMBIGUOUS = "ambiguous"

TABLES = (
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
    # The rest is the linker's own. A range of reversed paths is all the paths with one ending.
    """CREATE TABLE outlines(
        file_id INTEGER PRIMARY KEY, reversed_path TEXT UNIQUE, published_as TEXT, outline TEXT
    )""",
    "CREATE INDEX outlines_by_published_name ON outlines(published_as) WHERE published_as IS NOT NULL",
    "CREATE TABLE mentions(file_id INTEGER PRIMARY KEY, packed BLOB)",
    # For each file, the keys of the lookups that linked it.
    "CREATE VIRTUAL TABLE lookups USING fts5(keys, detail=none, columnsize=0, tokenize=ascii)",
)

# A full build makes these once the rows are in, which is quicker than keeping them up.
INDEXES_FOR_LINKING = ("CREATE INDEX IF NOT EXISTS symbols_by_qualified ON symbols(qualified)",)
INDEXES_FOR_READING = (
    "CREATE INDEX IF NOT EXISTS edges_by_target ON edges(target)",
    "CREATE INDEX IF NOT EXISTS ambiguous_calls_by_name ON ambiguous_calls(name)",
    "CREATE INDEX IF NOT EXISTS imports_by_target ON imports(target)",
    "CREATE INDEX IF NOT EXISTS ranks_by_rank ON ranks(rank)",
)
