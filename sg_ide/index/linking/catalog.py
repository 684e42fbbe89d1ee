"""The linker's one view of other files. It notes the key of everything that it is asked."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar, TypeVarTuple

from sg_ide.index.facts import SymbolKind
from sg_ide.index.linking import keys
from sg_ide.index.linking.keys import Declaration
from sg_ide.index.linking.outline import Outline
from sg_ide.index.linking.paths import Located, folder_of, outward
from sg_ide.index.schema import paths_below, stored, symbol_id
from sg_ide.members import holder_of

MAX_CACHED_OUTLINES = 4_000
MAX_CACHED_ANSWERS = 150_000
_TOKENS_PER_QUERY = 200

Remembered = TypeVar("Remembered")
Arguments = TypeVarTuple("Arguments")


class Entity(NamedTuple):
    """A member of a file's outline."""

    path: str
    name: str
    kind: SymbolKind | None = None


UNDECIDED = Entity("", "")
"""Stands for several definitions with an equal claim."""


class Module(NamedTuple):
    family: str
    path: str | None
    """The file that has its members. A Python namespace package has none."""
    folder: str | None = None
    """Where its submodules are, in languages that have them."""


class Namespace(NamedTuple):
    """A prefix of names that files share. Nothing need be declared under it."""

    family: str
    prefix: str


def only(candidates: list[Declaration]) -> Entity | None:
    if len(candidates) > 1:
        return UNDECIDED
    return Entity(*candidates[0][:3]) if candidates else None


def files_that_asked(db: sqlite3.Connection, tokens: Iterable[str]) -> set[int]:
    """The files whose linking looked up any of the keys that the tokens stand for."""
    wanted = list(tokens)
    found: set[int] = set()
    for start in range(0, len(wanted), _TOKENS_PER_QUERY):
        any_token = " OR ".join(wanted[start : start + _TOKENS_PER_QUERY])
        rows = db.execute("SELECT rowid FROM lookups WHERE lookups MATCH ?", (any_token,))
        found.update(file_id for (file_id,) in rows)
    return found


class Catalog:
    """Read an outline's `members`, `bindings` and `bases` only through this, or updates will miss the use."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.asked: set[str] = set()
        self._db = db
        self._files: dict[str, tuple[int, Outline] | None] = {}
        self._answers: dict[Hashable, tuple[object, tuple[str, ...]]] = {}
        self.project_of = self.remembered(self._project_of)
        self.declared = self.remembered(self._declared)

    @cached_property
    def members(self) -> list[str]:
        return stored(self._db, "members") or []

    def start_file(self, path: str) -> Outline:
        """The outline of the next file to link. Its lookups are noted from here on."""
        self.asked = set()
        if len(self._files) > MAX_CACHED_OUTLINES or len(self._answers) > MAX_CACHED_ANSWERS:
            self._files.clear()
            self._answers.clear()
        return self.outline_of(Entity(path, keys.WHOLE_FILE))

    def remembered(self, question: Callable[[*Arguments], Remembered]) -> Callable[[*Arguments], Remembered]:
        """Cache `question` along with the keys that it asks for, which each later caller inherits."""
        answers = self._answers

        def ask(*arguments: *Arguments) -> Remembered:
            known = answers.get((ask, arguments))
            if known is None:
                outer, self.asked = self.asked, set()
                known = answers[ask, arguments] = question(*arguments), tuple(self.asked)
                self.asked = outer
            self.asked.update(known[1])
            return known[0]  # type: ignore[return-value]

        return ask

    def member_of(self, path: str) -> str:
        return holder_of(self.members, path)

    def split_by_member(
        self, items: list[Located], origin: str, path_of: Callable[[Located], str]
    ) -> tuple[list[Located], list[Located]]:
        """Those in the same repository as the path `origin`, and the others."""
        if not self.members:
            return items, []
        home = self.member_of(origin)
        own = [item for item in items if self.member_of(path_of(item)) == home]
        return own, [item for item in items if self.member_of(path_of(item)) != home]

    def outline(self, path: str) -> Outline | None:
        self.asked.add(keys.key_in_file(path, keys.WHOLE_FILE))
        file = self._file(path)
        return file and file[1]

    def outline_of(self, entity: Entity) -> Outline:
        outline = self.outline(entity.path)
        assert outline is not None
        return outline

    def file_id(self, path: str) -> int:
        file = self._file(path)
        assert file is not None
        return file[0]

    def first_file(self, *paths: str) -> str | None:
        return next((path for path in paths if self.outline(path)), None)

    def entity(self, outline: Outline, name: str) -> Entity | None:
        self.asked.add(keys.key_in_file(outline.path, name))
        member = outline.members.get(name)
        return member and Entity(outline.path, name, member.kind)

    def bindings(self, outline: Outline, name: str) -> list[list[str]]:
        self.asked.add(keys.key_in_file(outline.path, name))
        return outline.bindings.get(name, [])

    def bases(self, entity: Entity) -> list[str]:
        self.asked.add(keys.key_in_file(entity.path, entity.name))
        return self.outline_of(entity).bases.get(entity.name, [])

    def symbol_ids(self, entity: Entity) -> list[int]:
        self.asked.add(keys.key_in_file(entity.path, entity.name))
        member = self.outline_of(entity).members.get(entity.name)
        file_id = self.file_id(entity.path)
        return [symbol_id(file_id, position) for position in member.positions] if member else []

    def _declared(self, family: str, category: str, name: str, under: str) -> list[Declaration]:
        """In order of path, from the folder `under`, which may be the root."""
        key = keys.declaration_key(family, category, name)
        self.asked.add(key)
        below, bounds = paths_below(under)
        query = (
            f"SELECT path, name, kind, role FROM declarations WHERE key = ? AND {below} ORDER BY path, name"
        )
        return list(map(Declaration._make, self._db.execute(query, (key, *bounds))))

    def _project_of(self, family: str, folder: str) -> Declaration | None:
        """The nearest build file at or above the folder."""
        for outer in outward(folder, "/"):
            if manifests := self.declared(family, keys.PROJECT, outer, ""):
                return manifests[0]
            if outer in self.members:
                break
        return None

    def project_folder(self, family: str, path: str) -> str:
        manifest = self.project_of(family, folder_of(path))
        return folder_of(manifest.path) if manifest else self.member_of(path)

    def _file(self, path: str) -> tuple[int, Outline] | None:
        if path not in self._files:
            row = self._db.execute("SELECT file_id, outline FROM outlines WHERE path = ?", (path,)).fetchone()
            self._files[path] = row and (row[0], Outline.unpack(row[1]))
        return self._files[path]
