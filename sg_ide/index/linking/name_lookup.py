"""Follow a dotted name through scopes, imports and namespaces. Nothing here guesses or inherits."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sg_ide.index.facts import TYPE_KINDS
from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import UNDECIDED, Catalog, Entity, Module, Namespace, only
from sg_ide.index.linking.import_lookup import OUTSIDE, ImportLookup, Meaning
from sg_ide.index.linking.outline import Outline
from sg_ide.index.linking.paths import dotted, folder_of, nearest, outward
from sg_ide.index.linking.tables import FILE, IMPORT, PACKAGE, QUALIFIER, Stage

_INNER_NAMESPACES = ("detail", "details", "impl", "internal")


class Found(NamedTuple):
    meaning: Meaning
    rest: Sequence[str]
    """The parts of the name that are not members of `meaning`."""
    stage: Stage


class NameLookup:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.imports = ImportLookup(catalog)
        self.members_imported = catalog.remembered(self._members_imported)

    def find(self, file: Outline, scope: str, parts: Sequence[str]) -> Found | None:
        """None if nothing in reach has the name's first part."""
        return self.in_file(file, scope, parts) or self.beyond_file(file, scope, parts)

    def find_base(self, file: Outline, subtype: str, parts: Sequence[str]) -> Found | None:
        """A base type, which may have the name of its subtype: `class Form(Form)` after an import."""
        scope = subtype if file.language == "ruby" else subtype.rpartition(".")[0]
        found = self.find(file, scope, parts)
        is_subtype = found and isinstance(found.meaning, Entity) and found.meaning[:2] == (file.path, subtype)
        return self.beyond_file(file, scope.rpartition(".")[0], parts) if is_subtype else found

    def in_file(self, file: Outline, scope: str, parts: Sequence[str]) -> Found | None:
        row = file.row
        for prefix in outward(scope, "."):
            entity = self._catalog.entity(file, dotted(prefix, parts[0]))
            if entity is None or (entity.kind == "method" and not (row.implicit_self and len(parts) == 1)):
                continue
            # `const cart = require("./cart")` is a constant and an import.
            if entity.kind == "constant" and self._catalog.bindings(file, parts[0]):
                return None
            found = self.follow(file, entity, parts[1:], FILE)
            is_fragment = entity.kind == "module" and row.namespace != "file" and len(found.rest) > 1
            return None if is_fragment else found
        return None

    def beyond_file(self, file: Outline, scope: str, parts: Sequence[str]) -> Found | None:
        if (imported := self.imports.bound(file, parts[0])) is not None:
            return self.follow(file, imported, parts[1:], IMPORT)
        if file.row.namespace == "file":
            return None
        is_standard = file.row.is_standard_global(parts[0])
        for prefix, stage in self._namespaces_in_reach(file, scope):
            entity, rest = self._declared_under(file, prefix, parts, may_be_test=stage == IMPORT)
            # What a project adds to `String` is its own, but `String` is not.
            if entity and (prefix or not is_standard or (len(parts) > 1 and not rest)):
                return self.follow(file, entity, rest, stage)
        return self._past_cpp_namespace(file, parts) if file.row.family == "c" and not is_standard else None

    def follow(self, file: Outline, meaning: Meaning, parts: Sequence[str], stage: Stage) -> Found:
        """Go from `meaning` through as many of `parts` as are members."""
        if isinstance(meaning, Namespace):
            # An import may itself name a type or a member of one, so all of it is open to matching.
            whole = [meaning.prefix] if meaning.prefix.endswith("/") else meaning.prefix.split(".")
            entity, rest = self._declared_under(file, "", [*whole, *parts], may_be_test=True)
            if entity and len(rest) <= max(len(parts), 1):
                meaning, parts = entity, rest
        while parts and meaning is not OUTSIDE:
            if isinstance(meaning, Module):
                step = self.imports.path_member if len(parts) > 1 else self.imports.exported
                member = step(meaning, parts[0])
            else:
                member = self.member(meaning, parts[0]) if isinstance(meaning, Entity) else None
            if member is None:
                break
            meaning, parts = member, parts[1:]
        return Found(meaning, parts, stage)

    def member(self, holder: Entity, name: str) -> Entity | None:
        """A member that the holder has itself, in its own file or, where types are open, in another."""
        if holder is UNDECIDED:
            return None
        file, full_name = self._catalog.outline_of(holder), f"{holder.name}.{name}"
        entity = self._catalog.entity(file, full_name)
        if entity or not file.row.open_types or holder.kind not in TYPE_KINDS:
            return entity
        return self._shared(file, dotted(file.namespace, full_name), may_be_test=False)

    def imported_places(self, file: Outline) -> Iterator[Module | Entity]:
        """The modules that the imports name, and the definitions that are taken from them."""
        for module, name in file.imports:
            member = self.imports.imported(file, module, name)
            if isinstance(member, Namespace):
                member = self.follow(file, member, [], IMPORT).meaning
            holder = member if isinstance(member, Module) else self.imports.imported(file, module, "")
            yield from (meaning for meaning in (member, holder) if isinstance(meaning, Module | Entity))

    def _declared_under(
        self, file: Outline, prefix: str, parts: Sequence[str], *, may_be_test: bool
    ) -> tuple[Entity | None, Sequence[str]]:
        """The declaration whose name takes the most parts after `prefix`, and the parts that are left."""
        for length in range(len(parts), 0, -1):
            name = dotted(prefix, ".".join(parts[:length]))
            if entity := self._shared(file, name, may_be_test=may_be_test):
                return entity, parts[length:]
        return None, parts

    def _past_cpp_namespace(self, file: Outline, parts: Sequence[str]) -> Found | None:
        """`a::f()` and `a.f()` are recorded alike, so the target has to show that `a` is a namespace."""
        for start in range(1, len(parts)):
            entity, rest = self._declared_under(file, "", parts[start:], may_be_test=False)
            if entity and entity is not UNDECIDED:
                home = self._catalog.outline_of(entity)
                namespaces = {*home.package.split("."), *re.split(r"[/.]", home.path), *_INNER_NAMESPACES}
                return self.follow(file, entity, rest, QUALIFIER) if parts[start - 1] in namespaces else None
        return None

    def _shared(self, origin: Outline, name: str, *, may_be_test: bool) -> Entity | None:
        """Of the files that declare the name, the one closest to `origin`."""
        everywhere = self._catalog.declared(origin.row.family, keys.SHARED, name, "")
        if everywhere and self._catalog.members:
            own, others = self._catalog.split_by_member(everywhere, origin.path, lambda each: each.path)
            everywhere = own or [each for each in others if self._is_offered(origin, name, each.path)]
        if not everywhere:
            return None
        here = folder_of(origin.path)
        usable = [
            each
            for each in everywhere
            if each.role in ("source", origin.role)
            or (each.role == "example" and origin.row.family == "c")
            or (each.role != "test" and folder_of(each.path) == here)
        ]
        closest = nearest(usable or (everywhere if may_be_test else []), origin.path, lambda each: each.path)
        if len(closest) > 1:
            closest = [each for each in closest if folder_of(each.path) == here] or closest
        if len(closest) > 1 and origin.row.open_types and all(c.kind in TYPE_KINDS for c in closest):
            closest = [min(closest, key=_fragment_order)]
        return only(closest)

    def _is_offered(self, origin: Outline, name: str, path: str) -> bool:
        """Whether a name in another repository is reached by its package, and is not just a namesake."""
        catalog, (first, dot, _) = self._catalog, name.partition(".")
        same = catalog.declared(origin.row.family, keys.SHARED, first, "")
        if dot and not catalog.split_by_member(same, origin.path, lambda each: each.path)[0]:
            return True
        # Swift imports a module by the name of its folder.
        return any(
            f"/{module}/" in f"/{path}"
            or (
                isinstance(place := self.imports.imported(origin, module, ""), Module)
                and catalog.member_of(place.path or "") == catalog.member_of(path)
            )
            for module, _ in origin.imports
        )

    def _members_imported(self, path: str) -> frozenset[str]:
        file = self._catalog.outline_of(Entity(path, keys.WHOLE_FILE))
        paths = [place.path for place in self.imported_places(file) if place.path]
        if file.row.namespace == "folder":
            packages = (self.imports.imported(file, module, "") for module, _ in file.imports)
            paths += [package.prefix for package in packages if isinstance(package, Namespace)]
        return frozenset(map(self._catalog.member_of, paths))

    def _namespaces_in_reach(self, file: Outline, scope: str) -> Iterator[tuple[str, Stage]]:
        # To Elixir, `Shop.Cart` is one name, and is not inside `Shop`.
        for prefix in outward("" if file.language == "elixir" else scope, "."):
            if prefix or file.namespace:
                yield dotted(file.namespace, prefix), PACKAGE
        for place in self.imports.opened(file):
            if isinstance(place, Namespace):
                yield place.prefix, IMPORT
        if file.row.sees_outer_packages:
            yield from ((outer, PACKAGE) for outer in outward(file.namespace.rpartition(".")[0], "."))
        elif file.row.namespace != "folder":
            yield "", PACKAGE


def _fragment_order(fragment: keys.Declaration) -> tuple[bool, int]:
    """Of the files that open one type, its home is the one named after it."""
    stem = fragment.path.rpartition("/")[2].partition(".")[0]
    return stem.replace("_", "").lower() != fragment.name.rpartition(".")[2].lower(), len(fragment.path)
