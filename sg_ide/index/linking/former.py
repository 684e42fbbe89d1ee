"""Who still refers to symbols that are gone: link again, with those symbols put back for the moment."""

import sqlite3
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sg_ide.index.facts import ParsedFile, Relation
from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import Catalog, Entity, Module, Namespace, files_that_asked
from sg_ide.index.linking.import_lookup import OUTSIDE
from sg_ide.index.linking.inheritance import Inheritance
from sg_ide.index.linking.outline import Outline, full_names, outline_of
from sg_ide.index.linking.reference_groups import ReferenceGroup, stored_groups
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import IMPORT, UNIQUE, Stage
from sg_ide.index.parsing.languages import row_of
from sg_ide.index.schema import symbol_id


class FormerEdge(NamedTuple):
    source: int
    target: str
    """`path::Symbol`, as it was."""
    kind: Relation
    stage: Stage
    line: int


class FormerUses(NamedTuple):
    edges: list[FormerEdge]
    importers: list[str]
    catalog: Catalog
    """With the lost symbols put back."""
    lost: dict[tuple[str, str], str]


class BrokenUse(NamedTuple):
    home: str
    """The changed file that it led to."""
    name: str
    """Empty for the file itself."""
    path: str
    line: int
    """0 for an import, whose line the index does not keep."""
    imported: tuple[str, str] = ("", "")


class _RestoredCatalog(Catalog):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self.changed_keys: set[str] = set()
        self.deleted_paths: set[str] = set()
        self._outlines: dict[str, Outline] = {}
        self._extra: dict[str, list[keys.Declaration]] = {}

    def restore(self, old: Outline) -> set[str]:
        """Add to the file what it has lost, and return the names of those members."""
        stored = super()._file(old.path)
        now = stored[1] if stored else None
        merged = old
        if now:
            merged = now._replace(
                default_export=now.default_export or old.default_export,
                members=old.members | now.members,
                bases=old.bases | now.bases,
                bindings=old.bindings | now.bindings,
            )
            # A name that the file now imports has moved, and its users lose nothing.
            for name in now.bindings.keys() - now.members.keys():
                merged.members.pop(name, None)
        else:
            self.deleted_paths.add(old.path)
        self._outlines[old.path] = merged
        self.changed_keys |= keys.changed_keys_in_file(now, merged)
        for key, declaration in keys.declarations_of(merged) - keys.declarations_of(now):
            self._extra.setdefault(key, []).append(declaration)
            self.changed_keys.add(key)
        return merged.members.keys() - (now.members if now else ())

    def _file(self, path: str) -> tuple[int, Outline] | None:
        return (0, self._outlines[path]) if path in self._outlines else super()._file(path)

    def _declared(self, family: str, category: str, name: str, under: str) -> list[keys.Declaration]:
        stored = super()._declared(family, category, name, under)
        extra = self._extra.get(keys.declaration_key(family, category, name), [])
        # So has one that another file declares under the same shared name.
        has_moved = category == keys.SHARED and stored
        inside = [each for each in extra if not under or each.path.startswith(f"{under}/")]
        return stored if has_moved else sorted(stored + inside)


def former_uses(db: sqlite3.Connection, old_files: Mapping[str, ParsedFile]) -> FormerUses:
    """The references and imports in today's code that would lead to something which `old_files` have lost."""
    catalog, lost = _restored(db, old_files)
    resolver = Resolver(catalog)
    uses = FormerUses([], [], catalog, lost)
    for file_id in sorted(files_that_asked(db, keys.tokens_of(catalog.changed_keys))):
        path, groups = stored_groups(db, file_id)
        file = catalog.start_file(path)
        for group in groups:
            if resolution := resolver.resolve(file, group):
                uses.edges.extend(
                    FormerEdge(symbol_id(file_id, position), lost[target[:2]], how, resolution.stage, line)
                    for target, how in resolver.with_constructor(resolution.target, group.kind)
                    if target[:2] in lost
                    for position, line in group.sites
                )
        if any(
            place.path in catalog.deleted_paths or (isinstance(place, Entity) and place[:2] in lost)
            for place in resolver.names.imported_places(file)
        ):
            uses.importers.append(path)
    return uses


def broken_uses(db: sqlite3.Connection, old_files: Mapping[str, ParsedFile]) -> Iterator[BrokenUse]:
    """The imports and sure references that led into `old_files`, and now lead nowhere."""
    catalog, lost = _restored(db, old_files)
    then, now = Resolver(catalog), Resolver(Catalog(db))
    for file_id in sorted(files_that_asked(db, keys.tokens_of(catalog.changed_keys))):
        path, groups = stored_groups(db, file_id)
        file = now.catalog.start_file(path)
        for module, name in file.imports:
            was, holder = _imported(then, file, module, name), _imported(then, file, module, "")
            if was is None or _imported(now, file, module, name):
                continue
            place = holder if holder and holder.path in old_files else was
            if place.path in catalog.deleted_paths:
                # Another file may have taken its place, with names that we cannot see.
                if place is was or not _imported(now, file, module, ""):
                    yield BrokenUse(place.path, "", path, 0, (module, name))
            elif place.path in old_files and name and not _may_still_have(now, place.path, name):
                yield BrokenUse(place.path, name, path, 0, (module, name))
        for group in groups:
            found = then.resolve(file, group)
            if (
                found
                and found.stage != UNIQUE
                and found.target[:2] in lost
                and _is_unanswered(now, file, group)
            ):
                home, name, _ = found.target
                if not _may_still_have(now, home, name):
                    name = "" if home in catalog.deleted_paths and file.row.namespace == "file" else name
                    yield from (BrokenUse(home, name, path, line) for _, line in group.sites)


def _restored(
    db: sqlite3.Connection, old_files: Mapping[str, ParsedFile]
) -> tuple[_RestoredCatalog, dict[tuple[str, str], str]]:
    """The catalog with what `old_files` have lost, and the `path::Symbol` of each such member."""
    catalog = _RestoredCatalog(db)
    lost: dict[tuple[str, str], str] = {}
    for path, parsed in old_files.items():
        if (row := row_of(path)).family:
            old = outline_of(path, row.name, parsed, full_names(parsed.definitions, row.name))
            for name in catalog.restore(old):
                lost[path, name] = f"{path}::{parsed.definitions[old.members[name].positions[0]].qualified}"
    return catalog, lost


def _imported(resolver: Resolver, file: Outline, module: str, name: str) -> Entity | None:
    """What an import names in the repository. A module is an entity without a name."""
    meaning = resolver.names.imports.imported(file, module, name)
    if isinstance(meaning, Namespace):
        meaning = resolver.names.follow(file, meaning, [], IMPORT).meaning
    if isinstance(meaning, Module):
        return Entity(meaning.path, "") if meaning.path else None
    return meaning if isinstance(meaning, Entity) else None


def _is_unanswered(resolver: Resolver, file: Outline, group: ReferenceGroup) -> bool:
    """Whether nothing takes the call now: no other definition, no library and no built-in."""
    is_built_in = not group.qualifier and file.row.is_standard_global(group.name)
    found = resolver.resolve(file, group)
    is_in_reach = found and (found.stage != UNIQUE or file.row.namespace != "file")
    return not (is_built_in or is_in_reach)


def _may_still_have(resolver: Resolver, path: str, name: str) -> bool:
    """Whether a lost name may now come from where we cannot see: a library, a base or the language."""
    holder, _, member = name.rpartition(".")
    file = resolver.catalog.outline(path)
    if file is None:
        return False
    if not holder:
        return file.row.namespace == "file" and OUTSIDE in resolver.names.imports.opened(file)
    owner = resolver.catalog.entity(file, holder)
    has_unseen_base = owner and not Inheritance(resolver.catalog, resolver.names).ancestry(owner).is_complete
    return bool(has_unseen_base) or file.row.is_standard_method(member)
