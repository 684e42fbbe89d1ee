"""Find the symbols and files that a prompt names."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sg_ide.index.schema import SHELF_OF_ROLE
from sg_ide.index.store import Index, Symbol, stem_of
from sg_ide.index.terms import whole_term
from sg_ide.records import NamedTuple
from sg_ide.retrieval.query import AS_CODE, Name, PathMention, Query

# A name with more definitions than this says nothing without its qualifier.
MAX_NAMESAKES = 40
OTHER_CASE = 0.6
# Not zero, because the class that is named may inherit the member.
OTHER_OWNER = 0.5


class NamedSymbol(NamedTuple):
    id: int
    name: Name
    strength: float
    """The spelling's certainty, shared among the symbols that have the name."""
    is_qualified: bool


class NamedFile(NamedTuple):
    id: int
    path: str
    mention: PathMention
    strength: float


def named_symbols(index: Index, shelf: str, query: Query) -> list[NamedSymbol]:
    roles = [role for role, its_shelf in SHELF_OF_ROLE.items() if its_shelf == shelf]
    rows = index.db.execute(
        """SELECT s.id, s.name, s.qualified, f.stem FROM json_each(?) wanted
           CROSS JOIN symbols s ON s.name = wanted.value COLLATE NOCASE CROSS JOIN files f ON f.id = s.file_id
           WHERE f.role IN (SELECT value FROM json_each(?))""",
        (json.dumps(sorted({name.text.lower() for name in query.names})), json.dumps(roles)),
    )
    by_name: dict[str, list[tuple[int, str, str, str]]] = defaultdict(list)
    for row in rows:
        by_name[row[1].lower()].append(row)
    found = [named for name in query.names for named in _best_namesakes(name, by_name[name.text.lower()])]
    return list(_favour_owners(query, found))


def _favour_owners(query: Query, found: list[NamedSymbol]) -> Iterator[NamedSymbol]:
    """In "add Cart.clear()" the member does not exist yet, so its class stands for it."""
    owners = {name.qualifier for name in query.names if name.in_headline and name.qualifier[:1].isupper()}
    owners &= {named.name.text for named in found}
    owners -= {named.name.qualifier for named in found if named.is_qualified}
    for named in found:
        if named.name.text in owners:
            yield named._replace(is_qualified=True)
        elif named.name.qualifier in owners:
            yield named._replace(strength=named.strength * OTHER_OWNER)
        else:
            yield named


def _best_namesakes(name: Name, namesakes: list[tuple[int, str, str, str]]) -> list[NamedSymbol]:
    qualified = []
    if name.qualifier:
        ending = f".{name.qualifier.replace('_', '')}.{name.text}".lower()
        stem = whole_term(name.qualifier)
        qualified = [row for row in namesakes if f".{row[2]}".lower().endswith(ending)]
        qualified = qualified or [row for row in namesakes if row[3] == stem and "." not in row[2]]
    rows = qualified or namesakes
    if len(rows) > MAX_NAMESAKES:
        return []
    exact = [row for row in rows if row[1] == name.text]
    if name.spelling == AS_CODE:
        rows = exact or rows
    # Constructors that bear their class's name are no rivals to it.
    rivals = sum(not f".{full_name}".endswith(f".{own}.{own}") for _, own, full_name, _ in rows)
    share = name.spelling / max(rivals, 1) ** 0.5
    return [
        NamedSymbol(row[0], name, share * (1 if row[1] == name.text else OTHER_CASE), bool(qualified))
        for row in rows
    ]


def files_with_stems(index: Index, shelf: str, stems: set[str]) -> list[tuple[int, str, str]]:
    """The id, path and stem of each file."""
    rows = index.db.execute(
        "SELECT id, path, stem, role FROM files WHERE stem IN (SELECT value FROM json_each(?)) ORDER BY path",
        (json.dumps(sorted(stems)),),
    )
    return [(file_id, path, stem) for file_id, path, stem, role in rows if SHELF_OF_ROLE[role] == shelf]


def named_files(index: Index, shelf: str, query: Query) -> list[NamedFile]:
    """Each mention's files: those whose path ends with the most of it."""
    readings = [(mention, parts) for mention in query.paths for parts in _readings(mention)]
    stems = {stem_of("/".join(parts)) for _, parts in readings}
    by_stem: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for file_id, path, stem in files_with_stems(index, shelf, stems):
        by_stem[stem].append((file_id, path))

    found: dict[PathMention, list[NamedFile]] = {}
    for mention, parts in readings:
        if mention in found:
            continue
        files = dict(by_stem[stem_of("/".join(parts))])
        overlaps = {file_id: _overlap(path, parts, mention.is_module) for file_id, path in files.items()}
        best = max(overlaps.values(), default=0)
        winners = [file_id for file_id, overlap in overlaps.items() if overlap == best]
        is_whole_path = best > 0 and best == files[winners[0]].count("/") + 1
        if best >= 2 or (best == 1 and not mention.is_module and (len(parts) == 1 or is_whole_path)):
            found[mention] = [
                NamedFile(winner, files[winner], mention, 1 / len(winners)) for winner in winners
            ]
    return [file for files_of_mention in found.values() for file in files_of_mention]


def _readings(mention: PathMention) -> list[tuple[str, ...]]:
    """`a.b.Class.method` may name the file `a/b/Class`, or `a/b`."""
    if not mention.is_module:
        return [mention.parts]
    return [mention.parts[:end] for end in range(len(mention.parts), max(1, len(mention.parts) - 3), -1)]


def _overlap(path: str, parts: tuple[str, ...], is_module: bool) -> int:
    own = path.lower().split("/")
    if is_module:
        own[-1] = own[-1].partition(".")[0]
        if own[-1] != parts[-1].lower():
            own.pop()
    return shared_ending(own, parts)


def shared_ending(own: Sequence[str], other: Sequence[str]) -> int:
    """How many of their last parts two paths share, in any letter case."""
    count = 0
    for mine, theirs in zip(reversed(own), reversed(other), strict=False):
        if mine.lower() != theirs.lower():
            break
        count += 1
    return count


def symbol_of_frame(symbols: list[Symbol], line: int, function: str) -> Symbol | None:
    """Among a file's symbols. The trace may come from another version, so its function outranks its line."""
    named = [symbol for symbol in symbols if symbol.name == function]
    holders = [symbol for symbol in named or symbols if symbol.start_line <= line <= symbol.end_line]
    return holders[-1] if holders else min(named, key=lambda s: abs(s.start_line - line), default=None)
