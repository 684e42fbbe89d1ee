"""Decide, stage by stage, which definition a reference means."""

from collections.abc import Sequence
from typing import NamedTuple

from sg_ide.index.facts import CALLABLE_KINDS, TYPE_KINDS, Relation
from sg_ide.index.linking import keys
from sg_ide.index.linking.catalog import UNDECIDED, Catalog, Entity, Module, Namespace, only
from sg_ide.index.linking.import_lookup import OUTSIDE
from sg_ide.index.linking.inheritance import Inheritance
from sg_ide.index.linking.name_lookup import Found, NameLookup
from sg_ide.index.linking.outline import Outline
from sg_ide.index.linking.paths import folder_of, outward
from sg_ide.index.linking.reference_groups import ReferenceGroup
from sg_ide.index.linking.tables import CALL, FILE, INHERIT, NEW, QUALIFIER, UNIQUE, USE, WORKSPACE, Stage

MAX_NAME_PARTS = 12


class Resolution(NamedTuple):
    target: Entity
    """`UNDECIDED` if the reference is ambiguous."""
    stage: Stage


class Resolver:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.names = NameLookup(catalog)
        self.inheritance = Inheritance(catalog, self.names)
        self._candidates = catalog.remembered(self._split_candidates)
        self.target_ids = catalog.remembered(self._target_ids)

    def resolve(self, file: Outline, reference: ReferenceGroup) -> Resolution | None:
        """None if the reference is to nothing in the repository, as far as can be told."""
        found = self._resolve(file, reference)
        if found and self.catalog.members and found.target is not UNDECIDED:
            return Resolution(found.target, self.stage_towards(file, found.target.path, found.stage))
        return found

    def stage_towards(self, file: Outline, path: str, stage: Stage) -> Stage:
        """A sure edge into another repository has a grade of its own."""
        member_of = self.catalog.member_of
        is_across = self.catalog.members and stage != UNIQUE and member_of(path) != member_of(file.path)
        return WORKSPACE if is_across else stage

    def _resolve(self, file: Outline, reference: ReferenceGroup) -> Resolution | None:
        scope, kind, qualifier, name, _ = reference
        parts = [*qualifier.split("."), name] if qualifier else [name]
        if parts[0] == "?" or len(parts) > MAX_NAME_PARTS:
            return self._guess_method(file, name)
        if kind == USE:
            found = self.names.find(file, scope, parts)
            return self._conclude(file, found, parts) if found and not found.rest else None
        if kind == INHERIT:
            return self._conclude(file, self.names.find_base(file, scope, parts), parts)
        is_module_path = file.language == "rust" and parts[0] == "super"
        if qualifier and parts[0] in ("self", "super") and not is_module_path:
            return self._on_own_type(file, scope, parts)
        found = self.names.in_file(file, scope, parts)
        if found is None and not qualifier and kind == CALL and file.row.implicit_self:
            return self._implicitly_on_own_type(file, scope, name)
        return self._conclude(file, found or self.names.beyond_file(file, scope, parts), parts)

    def may_be_ours(self, file: Outline, reference: ReferenceGroup) -> bool:
        """For a reference that `resolve` gave up on: whether some definition here could still be meant."""
        scope, _, qualifier, name, _ = reference
        row = file.row
        is_method = qualifier and (row.is_standard_method(name) or qualifier in ("self", "super"))
        categories = (
            (keys.METHOD,) if is_method else (keys.METHOD, keys.TOP_LEVEL) if qualifier else (keys.TOP_LEVEL,)
        )
        if not any(self.catalog.declared(row.family, category, name, "") for category in categories):
            return False
        first = qualifier.partition(".")[0] or name
        if first in ("?", "self", "super"):
            return qualifier != "super" and name != row.constructor
        if found := self.names.find(file, scope, [first]):
            return found.meaning is not OUTSIDE and not isinstance(found.meaning, Namespace)
        return not (_is_type_or_library(file, first) if qualifier else row.is_standard_global(name))

    def _conclude(self, file: Outline, found: Found | None, parts: Sequence[str]) -> Resolution | None:
        if found and found.meaning is OUTSIDE:
            found = self._guess_import(file, parts) or found
        found = found or self._guess_top_level(file, parts)
        if found is None:
            is_variable = len(parts) > 1 and not _is_type_or_library(file, parts[0])
            return self._guess_method(file, parts[-1]) if is_variable else None
        meaning, rest, stage = found
        if isinstance(meaning, Module) and not rest and file.row.exports_value:
            meaning = self.names.imports.exported(meaning, "default") or OUTSIDE
        if not isinstance(meaning, Entity):
            return None
        if stage == FILE and len(parts) > 1:
            stage = QUALIFIER
        if not rest or meaning is UNDECIDED:
            return Resolution(meaning, stage)
        if len(rest) > 1 and meaning.kind == "module":
            return None
        if len(rest) > 1 or meaning.kind not in TYPE_KINDS:
            return self._guess_method(file, rest[-1])
        if member := self.inheritance.inherited(meaning, rest[0]):
            return Resolution(member, stage)
        is_variant = meaning.kind == "enum" and rest[0][0].isupper()
        return Resolution(meaning, stage) if is_variant else None

    def _on_own_type(self, file: Outline, scope: str, parts: Sequence[str]) -> Resolution | None:
        receiver, name = parts[0], parts[-1]
        if len(parts) > 2:
            return self._guess_method(file, name)
        holders = self.enclosing_types(file, scope)
        if receiver == "self":
            for prefix in outward(scope, "."):
                member = self.catalog.entity(file, f"{prefix}.{name}")
                if member and member.kind != "function":
                    return Resolution(member, QUALIFIER)
                if holders and prefix == holders[0].name:
                    break
        if not holders:
            return self._guess_method(file, name) if receiver == "self" else None
        find = self.inheritance.member if receiver == "self" else self.inheritance.inherited
        if member := find(holders[0], name):
            return Resolution(member, QUALIFIER)
        return self._guess_from_mixin(file, holders[0], name) if receiver == "self" else None

    def _implicitly_on_own_type(self, file: Outline, scope: str, name: str) -> Resolution | None:
        holders = self.enclosing_types(file, scope)
        # In these an outer module lends its constants to the inner ones, but not its functions.
        is_inner_only = file.language in ("ruby", "elixir")
        for holder in holders[:1] if is_inner_only else holders:
            if member := self.inheritance.member(holder, name):
                return Resolution(member, QUALIFIER)
        if found := self.names.beyond_file(file, "" if is_inner_only else scope, [name]):
            return self._conclude(file, found, [name])
        return self._guess_from_mixin(file, holders[0], name) if holders else None

    def enclosing_types(self, file: Outline, scope: str) -> list[Entity]:
        """Innermost first. A method can be written away from its type, which is then found by name."""
        holders: list[Entity] = []
        for prefix in outward(scope, "."):
            entity = self.catalog.entity(file, prefix)
            if entity is None and prefix and not holders and file.row.open_types:
                outer, _, name = prefix.rpartition(".")
                found = self.names.find(file, outer, [name])
                if found and isinstance(found.meaning, Entity) and found.meaning.kind in TYPE_KINDS:
                    entity = found.meaning
            if entity and entity.kind not in CALLABLE_KINDS:
                holders.append(entity)
        return holders

    def _target_ids(self, target: Entity, kind: Relation) -> list[tuple[int, Relation, str]]:
        """With the path of each, as a constructor may be inherited."""
        targets = self.with_constructor(target, kind)
        return [(each, how, to.path) for to, how in targets for each in self.catalog.symbol_ids(to)]

    def with_constructor(self, target: Entity, kind: Relation) -> list[tuple[Entity, Relation]]:
        """A reference's targets: calling a type makes an instance and calls its constructor."""
        if kind in (INHERIT, USE) or target.kind not in TYPE_KINDS:
            return [(target, kind)]
        name = self.catalog.outline_of(target).row.constructor
        constructor = self.inheritance.member(target, name) if name else None
        is_known = constructor is not UNDECIDED
        return [(target, NEW), (constructor, CALL)] if constructor and is_known else [(target, NEW)]

    def _guess_from_mixin(self, file: Outline, holder: Entity, name: str) -> Resolution | None:
        """A type can call what its subtypes have, unless a base outside the repository may explain it."""
        has_mixins = file.row.guesses_globals or file.language == "php"
        may_guess = has_mixins and self.inheritance.ancestry(holder).is_complete
        is_standard = file.row.is_standard_global(name)
        return self._guess_method(file, name) if may_guess and not is_standard else None

    def _guess_method(self, file: Outline, name: str) -> Resolution | None:
        if file.row.is_standard_method(name) or name == file.row.constructor:
            return None
        target = self._guess(file, keys.METHOD, name)
        if target and target.path.endswith(".d.ts"):
            # The typings only describe it: the code is a function that is put on an object.
            target = self._guess(file, keys.INNER, name) or self._guess(file, keys.TOP_LEVEL, name) or target
        # Ruby reads attributes by calling them, so one plain word is mostly some library's attribute.
        is_weak = file.language == "ruby" and name.rstrip("?!").isalpha()
        if target and is_weak and folder_of(target.path) != folder_of(file.path):
            target = UNDECIDED
        return target and Resolution(target, UNIQUE)

    def _guess_top_level(self, file: Outline, parts: Sequence[str]) -> Found | None:
        name, row = parts[0], file.row
        if not row.guesses_globals or row.is_standard_global(name):
            return None
        if row.is_standard_method(name) or (len(parts) > 1 and not name[0].isupper()):
            return None
        if row.namespace == "file" and OUTSIDE in self.names.imports.opened(file):
            return None
        target = self._guess(file, keys.TOP_LEVEL, name)
        return target and self.names.follow(file, target, parts[1:], UNIQUE)

    def _guess_import(self, file: Outline, parts: Sequence[str]) -> Found | None:
        source = self.names.imports.unfollowed(file, parts[0])
        if source is None:
            return None
        module, member = source
        name, *rest = (
            parts[1:]
            if not member and parts[1:]
            else parts
            if member in ("", "default")
            else (member, *parts[1:])
        )
        candidates = self._in_reach(file, self._candidates(file.row.family, keys.TOP_LEVEL, name, "")[0])
        stem = module.rpartition("/")[2].lstrip("$~#@").partition(".")[0]
        target = only([each for each in candidates if f"/{stem}." in f"/{each.path}"] or candidates)
        return target and self.names.follow(file, target, rest, UNIQUE)

    def _guess(self, file: Outline, category: str, name: str) -> Entity | None:
        family, folder = file.row.family, folder_of(file.path)
        if family == "go" and not name[0].isupper():
            in_reach = self.catalog.declared(family, category, name, folder)
            beside = [each for each in in_reach if folder_of(each.path) == folder]
            return only([each for each in beside if _is_plausible(each, file)])
        project = self.catalog.project_folder(family, file.path)
        sources, others = self._candidates(family, category, name, project)
        sources = sources or self._candidates(family, category, name, "")[0]
        if file.role != "source" and (len(sources) < 2 or self.catalog.members):
            own = self.catalog.split_by_member(sources, file.path, lambda each: each.path)[0]
            sources = sources + [each for each in others if len(own) < 2 and _is_plausible(each, file)]
        return only(self._in_reach(file, sources))

    def _in_reach(self, file: Outline, candidates: list[keys.Declaration]) -> list[keys.Declaration]:
        """A guess leaves the file's repository only for one that the file imports from."""
        own, others = self.catalog.split_by_member(candidates, file.path, lambda each: each.path)
        imported = self.names.members_imported(file.path) if others and not own else ()
        return own or [each for each in others if self.catalog.member_of(each.path) in imported]

    def _split_candidates(
        self, family: str, category: str, name: str, under: str
    ) -> tuple[list[keys.Declaration], list[keys.Declaration]]:
        """Those in source, and the others."""
        found = self.catalog.declared(family, category, name, under)
        sources = [each for each in found if each.role == "source"]
        return sources, [each for each in found if each.role != "source"]


def _is_plausible(candidate: keys.Declaration, file: Outline) -> bool:
    """Source can be meant from anywhere; a test or an example only by its like, from its folder down."""
    folder = folder_of(candidate.path)
    is_above = not folder or file.path.startswith(f"{folder}/")
    return candidate.role == "source" or (candidate.role == file.role and is_above)


def _is_type_or_library(file: Outline, name: str) -> bool:
    """Whether an unknown name before a dot is better taken for something outside than for a variable."""
    is_capitalised = name[0].isupper() and not name.isupper()
    return is_capitalised or file.row.is_standard_global(name)
