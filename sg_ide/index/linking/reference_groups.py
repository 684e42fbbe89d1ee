"""A file's references, grouped so that each distinct one is resolved once."""

import json
import sqlite3
import zlib
from bisect import bisect_right
from typing import NamedTuple

from sg_ide.index.facts import CALLABLE_KINDS, NO_OWNER, ParsedFile, Relation
from sg_ide.index.linking.tables import INHERIT, NEW


class ReferenceGroup(NamedTuple):
    scope: str
    """The full name of the definition from which names are looked up."""
    kind: Relation
    qualifier: str
    name: str
    sites: list[list[int]]
    """The position of each symbol that has this reference, with the first line on which it does."""


def pack_groups(parsed: ParsedFile, names: list[str], language: str) -> bytes:
    """`names` are the full names of the definitions."""
    scopes = _scopes(parsed, names)
    blocks = [(d.start_line, d.end_line, at) for at, d in enumerate(parsed.definitions) if d.kind == "block"]
    groups: dict[tuple[str, Relation, str, str], dict[int, int]] = {}
    for kind, name, qualifier, line, owner in parsed.references:
        scope = "" if owner == NO_OWNER else names[owner] if kind == INHERIT else scopes[owner]
        if owner == NO_OWNER:
            at = bisect_right(blocks, (line + 1,)) - 1
            if at < 0 or line > blocks[at][1]:
                continue
            owner = blocks[at][2]
        if language == "ruby" and name == "new" and qualifier[:1].isupper():
            kind, (qualifier, _, name) = NEW, qualifier.rpartition(".")
        groups.setdefault((scope, kind, qualifier, name), {}).setdefault(owner, line)
    rows = [(*reference, list(sites.items())) for reference, sites in groups.items()]
    return zlib.compress(json.dumps(rows, separators=(",", ":")).encode(), 1)


def stored_groups(db: sqlite3.Connection, file_id: int) -> tuple[str, list[ReferenceGroup]]:
    """The file's path and its groups."""
    query = "SELECT path, packed FROM outlines JOIN reference_groups USING (file_id) WHERE file_id = ?"
    path, packed = db.execute(query, (file_id,)).fetchone()
    return path, list(map(ReferenceGroup._make, json.loads(zlib.decompress(packed))))


def _scopes(parsed: ParsedFile, names: list[str]) -> list[str]:
    """A function that defines nothing sees what its neighbours see, and shares their scope."""
    holders = {name.rpartition(".")[0] for name in names}
    scopes: list[str] = []
    for definition, name in zip(parsed.definitions, names, strict=True):
        if name in holders or definition.kind not in CALLABLE_KINDS:
            scopes.append(name)
        elif definition.kind == "test" and definition.qualified == definition.name:
            # Its name is a title, in which a dot means nothing.
            scopes.append("" if definition.parent == NO_OWNER else scopes[definition.parent])
        else:
            scopes.append(name.rpartition(".")[0])
    return scopes
