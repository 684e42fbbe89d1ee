"""The rows that one file's references and imports come to."""

import sqlite3
from collections.abc import Iterator

from sg_ide.index.facts import Relation
from sg_ide.index.linking.catalog import UNDECIDED, Entity, Module, Namespace
from sg_ide.index.linking.keys import tokens_of
from sg_ide.index.linking.outline import Outline
from sg_ide.index.linking.reference_groups import ReferenceGroup
from sg_ide.index.linking.resolver import Resolver
from sg_ide.index.linking.tables import IMPORT, STAGES
from sg_ide.index.schema import symbol_id


def link_file(db: sqlite3.Connection, resolver: Resolver, path: str, groups: list[ReferenceGroup]) -> None:
    catalog = resolver.catalog
    file, file_id = catalog.start_file(path), catalog.file_id(path)
    imported = {meaning.path for meaning in imported_places(resolver, file) if meaning.path}
    edges: dict[tuple[int, int, Relation], tuple[int, int]] = {}
    ambiguous: dict[tuple[int, str], int] = {}
    for group in groups:
        resolution = resolver.resolve(file, group)
        if resolution is None:
            continue
        target, stage = resolution
        if target is UNDECIDED:
            for position, line in group.sites:
                call = symbol_id(file_id, position), group.name
                ambiguous[call] = min(line, ambiguous.get(call, line))
            continue
        # An import of a package names no file, so it counts as one of each file that it is used for.
        if stage == IMPORT and file.row.namespace != "file":
            imported.add(target.path)
        grade = STAGES.index(stage)
        for target_id, edge_kind in resolver.target_ids(target, group.kind):
            for position, line in group.sites:
                edge = symbol_id(file_id, position), target_id, edge_kind
                edges[edge] = min(edges.get(edge, (grade, line)), (grade, line))
    rows = ((*edge, STAGES[grade], line) for edge, (grade, line) in edges.items() if edge[0] != edge[1])
    db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?)", rows)
    db.executemany("INSERT INTO ambiguous_calls VALUES (?, ?, ?)", ((*c, at) for c, at in ambiguous.items()))
    imports = [(file_id, catalog.file_id(each)) for each in imported - {path}]
    db.executemany("INSERT INTO imports VALUES (?, ?)", imports)
    lookups = " ".join(tokens_of(catalog.asked))
    if db.execute("SELECT keys FROM lookups WHERE rowid = ?", (file_id,)).fetchone() != (lookups,):
        db.execute("REPLACE INTO lookups(rowid, keys) VALUES (?, ?)", (file_id, lookups))


def imported_places(resolver: Resolver, file: Outline) -> Iterator[Module | Entity]:
    """The modules that the imports name, and the definitions that are taken from them."""
    names = resolver.names
    for module, name in file.imports:
        member = names.imports.walk().imported(file, module, name)
        if isinstance(member, Namespace):
            member = names.follow(file, member, [], IMPORT).meaning
        holder = member if isinstance(member, Module) else names.imports.walk().imported(file, module, "")
        yield from (meaning for meaning in (member, holder) if isinstance(meaning, Module | Entity))
