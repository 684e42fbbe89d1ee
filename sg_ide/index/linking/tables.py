"""The graph's tables, and the words that its edges are labelled with."""

from typing import Literal, get_args

from sg_ide.index.facts import Relation

_RELATIONS: tuple[Relation, ...] = get_args(Relation)
CALL, NEW, INHERIT = _RELATIONS

Stage = Literal["file", "qualifier", "import", "package", "unique"]
"""How an edge's target was found. Only `unique` is a guess."""
STAGES: tuple[Stage, ...] = get_args(Stage)
FILE, QUALIFIER, IMPORT, PACKAGE, UNIQUE = STAGES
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
    # The rest is the linker's own.
    "CREATE TABLE outlines(file_id INTEGER PRIMARY KEY, path TEXT UNIQUE, outline TEXT)",
    "CREATE TABLE reference_groups(file_id INTEGER PRIMARY KEY, packed BLOB)",
    """CREATE TABLE declarations(
        key TEXT, path TEXT, name TEXT, kind TEXT, role TEXT, PRIMARY KEY(key, path, name)
    ) WITHOUT ROWID""",
    # For each file, the keys of the lookups that linked it.
    "CREATE VIRTUAL TABLE lookups USING fts5(keys, detail=none, columnsize=0, tokenize=ascii)",
)

# A full build makes these once the rows are in, which is quicker than keeping them up.
INDEXES = (
    "CREATE INDEX edges_by_target ON edges(target)",
    "CREATE INDEX ambiguous_calls_by_name ON ambiguous_calls(name)",
    "CREATE INDEX imports_by_target ON imports(target)",
    "CREATE INDEX ranks_by_rank ON ranks(rank)",
)
