"""One step along the graph: callers, callees, tests and central symbols. Cheap enough for the hook."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sg_ide.index import schema
from sg_ide.index.linking.tables import AMBIGUOUS, GUESSED_STAGES, INHERIT, STAGES, UNIQUE
from sg_ide.index.store import Index, Symbol, stem_of
from sg_ide.index.terms import terms_of, whole_term, words_of

ALL = -1
MAX_TEST_CANDIDATES = 400
MAX_TEST_FILES = 6
MAX_USING_FILES = 200
MIN_NAME_IN_TEST = 3

REQUEST = "request"
"""The relation of a line that asks for a handler's URL."""
OVERRIDE, NAME = "override", "name"
GRADES = (*STAGES, OVERRIDE, AMBIGUOUS, NAME)
"""From the most to the least certain."""
GUESSES = frozenset(GRADES[GRADES.index(UNIQUE) :])

IS_TEST = "(s.kind = 'test' OR f.role = 'test')"
_TEST_STEMS = ("test_{}", "{}_test", "{}_tests", "{}_spec", "{}")


class Link(NamedTuple):
    symbol: Symbol
    kind: str
    """`call`, `new`, `inherit` or `use`."""
    stage: str
    """One of `tables.STAGES`, or `ambiguous` from `possible_callers`."""
    line: int
    """Where the caller first mentions the callee."""


def callers(index: Index, symbol: Symbol, limit: int = ALL) -> list[Link]:
    """What calls, instantiates or extends it: source before tests, certain before guessed, then by path."""
    return _links(
        index,
        f"""SELECT s.id, e.kind, e.stage, e.line
        FROM edges e JOIN symbols s ON s.id = e.source JOIN files f ON f.id = s.file_id WHERE e.target = ?
        ORDER BY {IS_TEST}, f.role != 'source', e.stage IN {GUESSED_STAGES}, f.path, e.line, s.id, e.kind
        LIMIT ?""",
        (symbol.id, limit),
    )


def callees(index: Index, symbol: Symbol, limit: int = ALL) -> list[Link]:
    """What it calls, instantiates or extends, in the order of its own lines. Overloads appear once."""
    return _links(
        index,
        """SELECT min(s.id), e.kind, e.stage, e.line
        FROM edges e JOIN symbols s ON s.id = e.target JOIN files f ON f.id = s.file_id WHERE e.source = ?
        GROUP BY f.path, s.qualified, e.kind ORDER BY e.line, f.path, s.qualified, e.kind LIMIT ?""",
        (symbol.id, limit),
    )


def possible_callers(index: Index, symbol: Symbol, limit: int = ALL) -> list[Link]:
    """Calls of its name that were linked to no symbol."""
    from sg_ide.index.parsing.languages import relatives_of

    languages = relatives_of(symbol.language)
    return _links(
        index,
        f"""SELECT s.id, 'call', '{AMBIGUOUS}', a.line
        FROM ambiguous_calls a JOIN symbols s ON s.id = a.source JOIN files f ON f.id = s.file_id
        WHERE a.name = ? AND s.id != ? AND ({IS_TEST} OR ? != 'test')
            AND f.language IN ({", ".join("?" * len(languages))})
        ORDER BY {IS_TEST}, f.path, a.line, s.id LIMIT ?""",
        (symbol.name, symbol.id, symbol.role, *languages, limit),
    )


def imports_from_member(index: Index, user: str, used: str) -> bool:
    """Whether any file of the member `user` imports one of the member `used`."""
    rows = index.db.execute(
        """SELECT s.path, t.path FROM files s CROSS JOIN imports i ON i.source = s.id
            CROSS JOIN files t ON t.id = i.target
        WHERE substr(s.path, 1, length(?1)) = ?1 AND substr(t.path, 1, length(?2)) = ?2""",
        (user, used),
    )
    return any((index.member_of(source), index.member_of(target)) == (user, used) for source, target in rows)


def rows_with_name(index: Index, name: str, limit: int = ALL) -> list[int] | None:
    """The ids of the symbols, and files' own rows, that may hold the name. None for one that is no term."""
    terms = terms_of(name)
    query = " UNION ALL ".join(f"SELECT rowid FROM {shelf}_text(?1)" for shelf in schema.SHELVES)
    return (
        [row for (row,) in index.db.execute(f"{query} LIMIT ?2", (f'"{terms[0]}"', limit))] if terms else None
    )


def files_with_name(index: Index, name: str) -> list[str]:
    """At least those that hold it, source first."""
    rows = rows_with_name(index, name)
    wanted = None if rows is None else json.dumps(list(set(map(schema.file_id_of, rows))))
    among = "?1 IS NULL" if wanted is None else "id IN (SELECT value FROM json_each(?1))"
    query = f"SELECT path FROM files WHERE {among} ORDER BY role != 'source', path"
    return [path for (path,) in index.db.execute(query, (wanted,))]


def lines_using(index: Index, symbol: Symbol) -> list[tuple[str, int, str]]:
    """The lines of code with its name, but for its own definition. Its certain callers' files come first."""
    term = '"' + whole_term(symbol.name).replace('"', "") + '"'
    rows = index.db.execute(
        f"""SELECT path FROM files WHERE id IN (
            SELECT rowid >> {schema.POSITION_BITS} FROM source_text(?1)
            UNION SELECT rowid >> {schema.POSITION_BITS} FROM test_text(?1)
            UNION SELECT rowid >> {schema.POSITION_BITS} FROM generated_text(?1)
        ) ORDER BY role = 'generated', role = 'test', path LIMIT {MAX_USING_FILES}""",
        (term,),
    )
    calling = [link.symbol.path for link in callers(index, symbol) if link.symbol.role != "test"]
    paths = dict.fromkeys([*calling[:MAX_USING_FILES], *(path for (path,) in rows)])
    found = [
        (path, number, line)
        for path in paths
        for number, line in enumerate(index.lines(path) or (), start=1)
        if symbol.name in line and symbol.name in words_of(line)
    ]
    own = next(
        (p for p in found if p[0] == symbol.path and symbol.start_line <= p[1] <= symbol.end_line), None
    )
    return [place for place in found if place is not own]


def overrides(index: Index, method: Symbol, limit: int) -> Iterator[tuple[Symbol, bool]]:
    """Its namesakes in base types, each with True, and then those in subtypes."""
    for near, far in (("source", "target"), ("target", "source")) if method.kind == "method" else ():
        rows = index.db.execute(
            f"""WITH RECURSIVE family(id) AS (
                SELECT :holder UNION SELECT e.{far} FROM family JOIN edges e ON e.{near} = family.id
                    AND e.kind = '{INHERIT}' LIMIT 300
            )
            SELECT s.id FROM symbols s JOIN files f ON f.id = s.file_id
            WHERE s.name = :name COLLATE NOCASE AND s.parent_id IN family AND s.parent_id != :holder
                AND NOT {IS_TEST} ORDER BY f.path, s.id LIMIT :limit""",
            {"holder": method.parent_id, "name": method.name, "limit": limit},
        )
        yield from ((symbol, near == "source") for symbol in index.symbols(row[0] for row in rows))


def likely_tests(index: Index, symbol: Symbol, limit: int | None) -> list[Symbol]:
    """The tests that call it or its members, then those in files named after its file."""
    if symbol.role == "test":
        return []
    candidates = _test_ids(index, symbol, ALL if limit is None else MAX_TEST_CANDIDATES)
    return index.symbols(islice(_without_repeats(candidates), limit))


def namesake_tests(index: Index, symbol: Symbol) -> Iterator[tuple[int, int]]:
    """The id and line of tests named after it, in files such as `test_cart.py` for `cart.py`."""
    name = _folded(symbol.name)
    if symbol.kind == "block" or len(name) < MIN_NAME_IN_TEST:
        return
    *folders, file_name = symbol.path.split("/")
    base = file_name.partition(".")[0]
    stems = [stem_of(symbol.path), *(whole_term(pattern.format(base)) for pattern in _TEST_STEMS)]
    files = index.db.execute(
        f"SELECT id, path FROM files WHERE role = 'test' AND stem IN ({', '.join('?' * len(stems))})", stems
    ).fetchall()
    files.sort(key=lambda file: (-len(set(folders).intersection(file[1].split("/"))), file[1]))
    for file_id, _ in files[:MAX_TEST_FILES]:
        tests = index.db.execute(
            "SELECT id, start_line, qualified, kind FROM symbols "
            "WHERE id BETWEEN ? AND ? AND kind IN ('test', 'function', 'method')",
            schema.symbol_ids_of(file_id),
        )
        for test_id, line, qualified, kind in tests:
            if name in _folded(qualified) and not _is_helper(qualified, kind):
                yield test_id, line


def central_symbols(index: Index, limit: int) -> list[Symbol]:
    """Source symbols by PageRank, which may lag behind small edits."""
    rows = index.db.execute("SELECT symbol FROM ranks ORDER BY rank DESC LIMIT ?", (limit,))
    return index.symbols(symbol for (symbol,) in rows)


def _links(index: Index, query: str, values: tuple[object, ...]) -> list[Link]:
    rows = index.db.execute(query, values).fetchall()
    symbols = index.symbols(row[0] for row in rows)
    return [Link(symbol, *row[1:]) for symbol, row in zip(symbols, rows, strict=True)]


def _test_ids(index: Index, symbol: Symbol, most: int) -> Iterator[int]:
    """Lazy, so that the search by name is spared when there are callers enough."""
    name, stem = _folded(symbol.name), stem_of(symbol.path)
    calling = index.db.execute(
        f"""SELECT s.id, s.qualified, f.path, s.kind, e.stage
        FROM symbols t JOIN edges e ON e.target = t.id
            JOIN symbols s ON s.id = e.source JOIN files f ON f.id = s.file_id
        WHERE t.id BETWEEN :id AND :last AND :id IN (t.id, t.parent_id) AND {IS_TEST} AND s.kind != 'block'
        LIMIT :most""",
        {"most": most, "id": symbol.id, "last": schema.symbol_ids_of(schema.file_id_of(symbol.id))[1]},
    ).fetchall()

    def distance(row: tuple[int, str, str, str, str]) -> tuple[object, ...]:
        test_id, qualified, path, kind, stage = row
        return (
            _is_helper(qualified, kind),
            name not in _folded(qualified),
            stem not in _folded(path),
            stage in GUESSED_STAGES,
            path,
            test_id,
        )

    yield from (row[0] for row in sorted(calling, key=distance))
    yield from (test_id for test_id, _ in namesake_tests(index, symbol))


def _is_helper(qualified: str, kind: str) -> bool:
    return kind != "test" and not qualified.rpartition(".")[2].lower().startswith("test")


def _folded(text: str) -> str:
    return text.lower().replace("_", "").replace(" ", "").replace("-", "")


def _without_repeats(ids: Iterator[int]) -> Iterator[int]:
    seen: set[int] = set()
    for symbol_id in ids:
        if symbol_id not in seen:
            seen.add(symbol_id)
            yield symbol_id
