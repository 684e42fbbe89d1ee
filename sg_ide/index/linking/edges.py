"""The rows that one file's references and imports come to."""

from collections.abc import Iterator
from typing import NamedTuple

from sg_ide.index.linking.catalog import Catalog, Entity
from sg_ide.index.linking.keys import tokens_of
from sg_ide.index.linking.mentions import Mention
from sg_ide.index.linking.modules.places import Module, Namespace
from sg_ide.index.linking.names import RIVALS
from sg_ide.index.linking.outline import Outline
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import IMPORT, STAGES
from sg_ide.index.schema import symbol_id


class LinkedFile(NamedTuple):
    edges: list[tuple[int, int, str, str, int]]
    ambiguous_calls: list[tuple[int, str, int]]
    imported_files: list[int]
    lookups: str


def link_file(catalog: Catalog, resolver: Resolver, path: str, mentions: list[Mention]) -> LinkedFile:
    file = catalog.start_file(path)
    first_id = symbol_id(catalog.file_id(path), 0)
    imported = {meaning.path for meaning in imported_places(resolver, file) if meaning.path}
    edges: dict[tuple[int, int, str], tuple[int, int]] = {}
    ambiguous: dict[tuple[int, str], int] = {}
    for scope, kind, qualifier, name, sites in mentions:
        resolution = resolver.resolve(file, scope, kind, qualifier, name)
        if resolution is None:
            continue
        target, stage = resolution
        if target is RIVALS:
            for position, line in sites:
                ambiguous[first_id + position, name] = min(
                    line, ambiguous.get((first_id + position, name), line)
                )
            continue
        # An import of a package names no file, so it counts as one of each file that it is used for.
        if stage == IMPORT and file.row.namespace != "file":
            imported.add(target.path)
        grade = STAGES.index(stage)
        for target_id, edge_kind in resolver.target_ids(target, kind):
            for position, line in sites:
                edge = first_id + position, target_id, edge_kind
                edges[edge] = min(edges.get(edge, (grade, line)), (grade, line))
    return LinkedFile(
        [(*edge, STAGES[grade], line) for edge, (grade, line) in edges.items() if edge[0] != edge[1]],
        [(*call, line) for call, line in ambiguous.items()],
        [catalog.file_id(each) for each in imported - {path}],
        " ".join(tokens_of(catalog.asked)),
    )


def imported_places(resolver: Resolver, file: Outline) -> Iterator[Module | Entity]:
    """The modules that the imports name, and the definitions that are taken from them."""
    names = resolver.names
    for module, name in file.imports:
        member = names.imports.imported(file, module, name)
        if isinstance(member, Namespace):
            member = names.follow(file, member, [], IMPORT).meaning
        holder = member if isinstance(member, Module) else names.imports.imported(file, module, "")
        yield from (meaning for meaning in (member, holder) if isinstance(meaning, Module | Entity))
