"""Read the index."""

import contextlib
import json
import os
import re
import sqlite3
import zlib
from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from sg_ide.index import schema
from sg_ide.index.deny.rules import DenyRules
from sg_ide.index.file_types import caveats_of, read_indexed, typed_path
from sg_ide.index.git_facts import GitFacts, stored_git_facts
from sg_ide.index.parsing.languages import LANGUAGES, QUERY_FOLDER, row_of
from sg_ide.index.problems import is_damage, note_index_failure, note_misread
from sg_ide.index.seal import sealed_id
from sg_ide.index.source import digest_of
from sg_ide.index.terms import whole_term
from sg_ide.masking import mask_secrets
from sg_ide.members import holder_of
from sg_ide.records import NamedTuple
from sg_ide.repo import local_path

if TYPE_CHECKING:
    from sg_ide.index.facts import SymbolKind
    from sg_ide.index.roles import Role

BUSY_SECONDS = 0.5

# These stand for their folder, as `models/__init__.py` stands for `models`.
FOLDER_FILES = {"__init__", "index", "mod", "lib", "main"}

_SELECT_SYMBOLS = """
    SELECT s.id, f.path, s.name, s.qualified, s.kind, s.start_line, s.end_line, s.signature, s.doc, s.digest,
           s.parent_id, iif('test' IN (s.kind, p.kind), 'test', f.role), f.language
    FROM symbols s JOIN files f ON f.id = s.file_id LEFT JOIN symbols p ON p.id = s.parent_id"""


class Symbol(NamedTuple):
    id: int
    """Valid until its file is indexed again."""
    path: str
    name: str
    qualified: str
    kind: "SymbolKind"
    start_line: int
    end_line: int
    signature: str
    doc: str
    digest: str
    parent_id: int | None
    role: "Role"
    language: str

    @property
    def location(self) -> str:
        return f"{self.path}:{self.start_line}-{self.end_line}"

    @property
    def caveats(self) -> list[str]:
        return caveats_of(self.path, self.role)

    @property
    def target(self) -> str:
        """How `get` and `expand` address it."""
        return self.location if self.kind == "block" else f"{self.path}::{self.qualified}"

    def overlaps(self, other: "Symbol") -> bool:
        return (
            self.path == other.path
            and self.start_line <= other.end_line
            and other.start_line <= self.end_line
        )


class Index:
    """One snapshot: a refresh that commits meanwhile does not change what it answers."""

    def __init__(self, root: str, db: sqlite3.Connection) -> None:
        self.root = root
        self.db = db
        self.asked_from = ""
        """The member in which the asker stands. Its files come first for a path, a name or a diff."""
        self.stale_paths: set[str] = set()
        """Indexed files that `lines` found changed or gone."""
        self._lines: dict[str, list[str] | None] = {}
        self._occurrences: dict[tuple[str, str], list[int]] = {}

    def __enter__(self) -> "Index":
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if error and is_damage(error):
            note_index_failure(self.root, error)
        self.close()

    def close(self) -> None:
        self.db.close()
        if self.stale_paths:
            note_misread(self.root, self.stale_paths)

    def stored(self, name: str) -> Any:
        return schema.stored(self.db, name)

    @cached_property
    def deny_rules(self) -> DenyRules:
        """For a path that does not come from the index, such as one in a note or in git's history."""
        return DenyRules(self.root, self.stored("deny"))

    @cached_property
    def members(self) -> list[str]:
        members: list[str] = self.stored("members")
        return members

    @property
    def missing_members(self) -> tuple[str, ...]:
        """A sentence for each that could not be indexed, which no answer may pass over."""
        failed = self.stored("member_failures") if self.members else ()
        return tuple(
            f"The repository {member} is not indexed; `sg-ide status` says why." for member in failed
        )

    def member_of(self, path: str) -> str:
        return holder_of(self.members, path)

    @cached_property
    def git_facts(self) -> GitFacts:
        return stored_git_facts(self.db)

    @property
    def commits(self) -> list[tuple[str, list[str]]]:
        """The terms of each recent subject with its paths, newest first."""
        commits: list[tuple[str, list[str]]] = self.git_facts.get("commits", [])
        return commits

    def paths(self) -> list[str]:
        return [path for (path,) in self.db.execute("SELECT path FROM files ORDER BY path")]

    def has_file(self, path: str) -> bool:
        return self.db.execute("SELECT 1 FROM files WHERE path = ?", (path,)).fetchone() is not None

    def caveats_of(self, path: str) -> list[str]:
        return [note for _, role, _ in self.roles_and_lengths([path]) for note in caveats_of(path, role)]

    def sizes(self, paths: Iterable[str]) -> list[int]:
        """The bytes of each that is known."""
        query = "SELECT size FROM entries WHERE path IN (SELECT value FROM json_each(?))"
        return [size for (size,) in self.db.execute(query, (json.dumps(list(paths)),))]

    def roles_and_lengths(self, paths: Iterable[str]) -> list[tuple[str, str, int]]:
        """The path, role and number of lines of each that is indexed."""
        query = "SELECT path, role, line_count FROM files WHERE path IN (SELECT value FROM json_each(?))"
        return self.db.execute(query, (json.dumps(list(paths)),)).fetchall()

    def whole_file(self, path: str) -> Symbol | None:
        """The file as one block. None as for `lines`."""
        if self.lines(path) is None:
            return None
        query = "SELECT line_count, digest, role, language FROM files WHERE path = ?"
        length, digest, role, language = self.db.execute(query, (path,)).fetchone()
        return Symbol(-1, path, "", "", "block", 1, length, "", "", digest, None, role, language)

    def symbols(self, ids: Iterable[int]) -> list[Symbol]:
        """In the order of `ids`."""
        wanted = list(ids)
        found = {
            s.id: s for s in self._select("s.id IN (SELECT value FROM json_each(?))", json.dumps(wanted))
        }
        return [found[symbol_id] for symbol_id in wanted if symbol_id in found]

    def symbols_in(self, path: str) -> list[Symbol]:
        bits = schema.POSITION_BITS
        in_file = f"f.path = ? AND s.id >= f.id << {bits} AND s.id < (f.id + 1) << {bits}"
        return self._select(f"{in_file} ORDER BY s.start_line, s.id", path)

    def symbols_named(self, name: str) -> list[Symbol]:
        """Those spelled exactly so or, failing that, in any letter case."""
        found = self._select("s.name = ? COLLATE NOCASE ORDER BY f.path, s.id", name)
        return [symbol for symbol in found if symbol.name == name] or found

    def symbol_at(self, path: str, line: int) -> Symbol | None:
        """The innermost symbol that holds the line."""
        holders = [s for s in self.symbols_in(path) if s.start_line <= line <= s.end_line]
        return holders[-1] if holders else None

    def occurrences(self, shelf: str, term: str) -> list[int]:
        """A row id for each time the term occurs, in order. One JSON array is quicker than many rows."""
        if (shelf, term) not in self._occurrences:
            query = f"SELECT json_group_array(doc) FROM {shelf}_occurrences WHERE term = ?"
            self._occurrences[shelf, term] = sorted(json.loads(self.db.execute(query, (term,)).fetchone()[0]))
        return self._occurrences[shelf, term]

    def lines(self, path: str) -> list[str] | None:
        """The masked lines on disk, or None unless they are the ones that were indexed."""
        if path not in self._lines:
            self._lines[path] = self._read_lines(path)
        return self._lines[path]

    def _read_lines(self, path: str) -> list[str] | None:
        row = self.db.execute("SELECT digest, is_masked FROM files WHERE path = ?", (path,)).fetchone()
        if row is None:
            return None
        # A partial scan can miss a new file of rules in a folder above.
        self.deny_rules.look_above(path)
        if self.deny_rules.have_changed and self.deny_rules.reason(path):
            self.stale_paths.add(path)
            return None
        digest, is_masked = row
        text = read_indexed(self.root, path)
        if text is None or digest_of(text) != digest:
            self.stale_paths.add(path)
            return None
        text = mask_secrets(text, typed_path(path, text)) if is_masked else text
        return text.removesuffix("\n").split("\n")

    def _select(self, condition: str, value: str) -> list[Symbol]:
        return list(map(Symbol._make, self.db.execute(f"{_SELECT_SYMBOLS} WHERE {condition}", (value,))))


@cache
def index_version() -> int:
    """A checksum of the rows and queries. It is of their content, so two installs of one release agree."""
    checksum = zlib.crc32(repr(LANGUAGES).encode(), schema.CODE_VERSION)
    for name in sorted(os.listdir(QUERY_FOLDER)):
        if name.endswith(".scm"):
            with open(f"{QUERY_FOLDER}/{name}", "rb", buffering=0) as query:
                checksum = zlib.crc32(query.read(), checksum)
    return checksum >> 1 or 1  # SQLite keeps a signed 32-bit number, and a new file has 0.


def open_index(root: str) -> Index | None:
    """The last complete index, or None if there is none that this version can read.

    It may hold files that were withheld since. What answers a user is `current_index` or `index_for_prompt`.
    """
    path = local_path(root, schema.FILE_NAME)
    seal = sealed_id(path)
    if seal is None:
        return None
    # Reading a write-ahead log needs a scratch file beside it, which a read-only folder cannot have.
    mode = "mode=rw" if os.access(os.path.dirname(path), os.W_OK) else "immutable=1"
    quoted = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    try:
        db = sqlite3.connect(f"file:{quoted}?{mode}", uri=True, timeout=BUSY_SECONDS, isolation_level=None)
    except sqlite3.DatabaseError:
        return None
    try:
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        marks = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
        if marks == [seal, index_version()]:
            return Index(os.path.realpath(root), db)
    except sqlite3.DatabaseError:
        pass
    db.close()
    return None


def stored_deny_rules(root: str) -> DenyRules:
    """The rules against reading, for a caller that needs no index. It adds those seen from another home."""
    with contextlib.suppress(sqlite3.DatabaseError):
        if index := open_index(root):
            with index:
                return index.deny_rules
    return DenyRules(os.path.realpath(root), None)


def has_damage(db: sqlite3.Connection) -> bool:
    """It reads the whole file."""
    try:
        verdicts = [verdict for (verdict,) in db.execute("PRAGMA quick_check")]
        names = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        for shelf in schema.SHELVES:
            db.execute(f"SELECT count(*) FROM {shelf}_terms").fetchone()
    except sqlite3.DatabaseError:
        return True
    wanted = set(re.findall(r"TABLE (\w+)", " ".join(schema.STATEMENTS)))
    # SQLite 3.44 cannot check a full-text table without write access, and says so.
    return not wanted <= names or any(verdict != "ok" and "readonly" not in verdict for verdict in verdicts)


def stem_of(path: str) -> str:
    """The term by which people name a file: `handleRequest.js` is `handle request` or `handle_request`."""
    *folders, name = path.split("/")
    stem = name.lstrip(".").partition(".")[0]
    is_folder_file = stem in FOLDER_FILES or (stem and stem == row_of(path).folder_file)
    return whole_term(folders[-1] if is_folder_file and folders and folders[-1] != "src" else stem)
