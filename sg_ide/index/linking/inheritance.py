"""Members that a type has from its bases."""

from typing import NamedTuple

from sg_ide.index.linking.catalog import UNDECIDED, Catalog, Entity
from sg_ide.index.linking.name_lookup import NameLookup

MAX_ANCESTORS = 64

_EMPTY_BASES = frozenset({"object", "ABC", "abc.ABC", "Generic", "typing.Generic", "Protocol", "Object"})


class Ancestry(NamedTuple):
    ancestors: tuple[Entity, ...]
    """In the order in which they are searched for a member."""
    is_complete: bool
    """False if some base is outside the repository, and so may have any member."""


class Inheritance:
    def __init__(self, catalog: Catalog, names: NameLookup) -> None:
        self._catalog = catalog
        self._names = names
        self._parents = catalog.remembered(self._direct_bases)
        self.ancestry = catalog.remembered(self._ancestry)
        self.inherited = catalog.remembered(self._inherited)

    def member(self, holder: Entity, name: str) -> Entity | None:
        return self._names.member(holder, name) or self.inherited(holder, name)

    def _inherited(self, holder: Entity, name: str) -> Entity | None:
        members = (self._names.member(ancestor, name) for ancestor in self.ancestry(holder).ancestors)
        return next(filter(None, members), None)

    def _ancestry(self, entity: Entity) -> Ancestry:
        """Left to right, each type before its bases, which for the usual diamonds is Python's order."""
        finished: list[Entity] = []
        self._visit(entity, {entity}, finished)
        is_complete = all(self._parents(each).is_complete for each in finished)
        return Ancestry(tuple(reversed(finished[:-1])), is_complete)

    def _visit(self, entity: Entity, seen: set[Entity], finished: list[Entity]) -> None:
        for parent in reversed(self._parents(entity).ancestors):
            if parent not in seen and len(seen) <= MAX_ANCESTORS:
                seen.add(parent)
                self._visit(parent, seen, finished)
        finished.append(entity)

    def _direct_bases(self, entity: Entity) -> Ancestry:
        file = self._catalog.outline_of(entity)
        spelled = [base for base in self._catalog.bases(entity) if base not in _EMPTY_BASES]
        # Ruby searches the modules that a class includes, the last first, before its superclass.
        if file.language == "ruby":
            spelled.reverse()
        parents = []
        for base in spelled:
            found = self._names.find_base(file, entity.name, base.split("."))
            meaning = found.meaning if found and not found.rest else None
            if isinstance(meaning, Entity) and meaning is not UNDECIDED:
                parents.append(meaning)
        is_known = len(parents) == len(spelled) and all(parent.kind != "constant" for parent in parents)
        return Ancestry(tuple(parents), is_known)
